"""What became of one item of an answer."""

from typing import Any, NamedTuple

Item = dict[str, Any]
PARTS = ("edits", "guards", "rules", "repeats")


class Verdict(NamedTuple):
    item: str
    """Its place in the answer, such as edits[2]."""
    status: str
    """applied or refused."""
    reason: str
    name: str = ""
    id: str = ""


def in_order(verdicts: list[Verdict]) -> list[Verdict]:
    def place(verdict: Verdict) -> tuple[int, int]:
        part, _, at = verdict.item.rstrip("]").partition("[")
        return PARTS.index(part), int(at)

    return sorted(verdicts, key=place)
