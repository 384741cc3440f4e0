"""A write-up's text, taken apart into notes."""
