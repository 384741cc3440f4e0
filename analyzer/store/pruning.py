"""Which learnings a person should look at again, and why."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from analyzer.store.conflicts import conflicts
from analyzer.store.model import Learning, stamp

_STALE_AFTER = timedelta(days=90)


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
    rivals: defaultdict[str, list[Learning]] = defaultdict(list)
    for a, b in conflicts(learnings):
        rivals[learnings[a].id].append(learnings[b])
        rivals[learnings[b].id].append(learnings[a])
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
