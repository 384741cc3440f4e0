"""Findings from notes, one module a kind."""
