"""Prose, dates, terms, similarity and escaping."""
