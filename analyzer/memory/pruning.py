"""Which learnings a person should look at again, and why."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from analyzer.memory.kinship import kinship
from analyzer.model.learning import Learning, stamp
from analyzer.parse.search_text import search_terms

_STALE_AFTER = timedelta(days=90)
_NEIGHBOURS = 10


class Doubt(NamedTuple):
    learning: Learning
    reasons: list[str]


def doubts(
    learnings: Sequence[Learning],
    last_read: Mapping[str, str],
    is_gone: Callable[[str], bool],
    now: datetime,
) -> Iterator[Doubt]:
    cutoff = stamp(now - _STALE_AFTER)
    rivals = _rivals(learnings)
    for each in learnings:
        reasons = [each.status] if each.status != "active" else []
        kept = each.reviewed or ""
        reasons += (
            f"conflicting with {other.id}" for other in rivals[each.id] if other.created >= kept
        )
        if kept < cutoff:
            if max(each.created, each.validated or "", last_read.get(each.id, "")) < cutoff:
                reasons.append("stale")
            if each.band == "hypothesis":
                reasons.append("hypothesis")
            reasons += (f"orphaned: {path} is gone" for path in each.artifacts if is_gone(path))
        if reasons:
            yield Doubt(each, reasons)


def _rivals(learnings: Sequence[Learning]) -> Mapping[str, list[Learning]]:
    """Each learning is compared only with a few that share its key or its rarest words."""
    words = {each.id: search_terms(each.text) for each in learnings}
    counts = Counter(word for each in words.values() for word in each)
    buckets: defaultdict[object, list[Learning]] = defaultdict(list)
    rivals: defaultdict[str, list[Learning]] = defaultdict(list)
    for each in learnings:
        shared = sorted(
            (word for word in words[each.id] if counts[word] > 1), key=lambda w: (counts[w], w)
        )
        names = [*shared[:3], *([(each.kind, each.key)] if each.key else [])]
        near = {other.id: other for name in names for other in buckets[name][-_NEIGHBOURS:]}
        for other in near.values():
            same_key = each.key and (each.kind, each.key) == (other.kind, other.key)
            if same_key or kinship(each, other) == "contradicts":
                rivals[each.id].append(other)
                rivals[other.id].append(each)
        for name in names:
            buckets[name].append(each)
    return rivals
