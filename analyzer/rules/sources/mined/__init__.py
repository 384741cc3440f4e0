"""Candidates from the replacements that a campaign's commits made."""
