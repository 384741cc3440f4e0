"""Results as markdown, terminal text and JSON. Pure."""
