"""Which learnings a person should look at again, and why."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from analyzer.repeats.pairs import related_pairs
from analyzer.store.claims import claim, kept_apart
from analyzer.store.model import Learning, stamp

_STALE_AFTER = timedelta(days=90)


class Reason(NamedTuple):
    cause: str
    text: str
    prevails: bool = False
    """Of two lessons that conflict or are twins, it is the one to keep."""


class Doubt(NamedTuple):
    learning: Learning
    reasons: list[Reason]

    @property
    def text(self) -> str:
        return "; ".join(each.text for each in self.reasons)


def doubts(
    learnings: Sequence[Learning],
    last_read: Mapping[str, str],
    is_gone: Callable[[str, bool], bool],
    now: datetime,
) -> Iterator[Doubt]:
    """`is_gone` takes a path, and whether the lesson merely names it in its text."""
    cutoff, paired = stamp(now - _STALE_AFTER), _paired(learnings)
    listed = []
    for at, each in enumerate(learnings):
        reasons = [Reason(each.status, each.status)] if each.status != "active" else []
        reasons += (reason for reason, _ in paired[at])
        if (each.reviewed or "") < cutoff:
            touched = (each.created, each.validated, each.imported, last_read.get(each.id))
            if max(time or "" for time in touched) < cutoff:
                reasons.append(Reason("stale", "stale"))
            if each.band == "hypothesis":
                reasons.append(Reason("hypothesis", "hypothesis"))
            gone = (
                path
                for path in each.artifacts
                if is_gone(path, path in each.wording or bool(each.campaigns))
            )
            reasons += (Reason("orphaned", f"orphaned: {path} is gone") for path in gone)
        if reasons:
            # Lessons that are at odds stand together, the newest first.
            first = min([at, *(other for _, other in paired[at])])
            listed.append((-first, each.age, Doubt(each, reasons)))
    return (doubt for *_, doubt in sorted(listed, key=lambda each: each[:2], reverse=True))


def _paired(learnings: Sequence[Learning]) -> defaultdict[int, list[tuple[Reason, int]]]:
    pairs = {(a, b): relation for a, b, relation in related_pairs(list(map(claim, learnings)))}
    holders: dict[tuple[str, str], int] = {}
    for at, each in enumerate(learnings):
        if each.key and (first := holders.setdefault((each.kind, each.key), at)) != at:
            pairs.setdefault((first, at), "opposite")
    reasons: defaultdict[int, list[tuple[Reason, int]]] = defaultdict(list)
    for pair, relation in pairs.items():
        for at, other in (pair, pair[::-1]):
            ours, theirs = learnings[at], learnings[other]
            if theirs.created < (ours.reviewed or ""):
                continue  # A person kept it, knowing of the other.
            if relation == "same" and kept_apart(ours, theirs):
                continue
            if relation == "opposite":
                reason = Reason(
                    "conflicting", f"conflicting with {theirs.id}", ours.age > theirs.age
                )
            else:
                surer = (ours.confidence, ours.age) > (theirs.confidence, theirs.age)
                reason = Reason("duplicate", f"duplicate of {theirs.id}", surer)
            reasons[at].append((reason, other))
    return reasons
