"""Lessons: what gets in, how it is indexed, recalled and curated."""
