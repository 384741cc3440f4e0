"""Findings from parsed sources. Pure."""
