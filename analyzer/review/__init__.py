"""A model edits the draft, and the program checks each edit against the sources."""
