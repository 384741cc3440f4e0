"""Advice that other advice contradicts."""

from collections.abc import Sequence

from analyzer.repeats.identity import Claim
from analyzer.repeats.incidents import when
from analyzer.repeats.model import Sighting
from analyzer.repeats.pairs import related_pairs
from analyzer.report.model import Conflict, Repeat


def conflicts(
    advice: Sequence[tuple[Sighting, Claim]], repeats: Sequence[Repeat]
) -> list[Conflict]:
    """The cures that a later failure disproved come first."""
    found = [Conflict(each.advised, each.failed) for r in repeats for each in r.superseded]
    advice = sorted(advice, key=lambda each: when(each[0]))
    for a, b, relation in related_pairs([claim for _, claim in advice]):
        (older, ours), (newer, theirs) = advice[a], advice[b]
        # A campaign that took a decision back agrees with itself, in whichever of its files.
        retold = older.episode == newer.episode and (ours.reverted or theirs.reverted)
        if relation == "opposite" and older.evidence.path != newer.evidence.path and not retold:
            found.append(Conflict(older, newer))
    return list(dict.fromkeys(found))
