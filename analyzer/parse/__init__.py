"""Text in, structure out. Pure."""
