"""Finding write-ups, reading them, and the history round them."""
