"""How much two sets of words have in common."""

from collections.abc import Set


def overlap(a: Set[str], b: Set[str]) -> float:
    """The share of the smaller set that the other has too."""
    return len(a & b) / (min(len(a), len(b)) or 1)


def likeness(a: Set[str], b: Set[str]) -> float:
    """The share of all their words that both have."""
    return len(a & b) / (len(a | b) or 1)
