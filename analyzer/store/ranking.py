"""Which learnings come first in a search, and which are loaded for a task."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from analyzer.base.lazy_regex import lazy_regex
from analyzer.store.model import USER_STATED, Learning, stamp

if TYPE_CHECKING:
    from analyzer.rules.model import Hazard

_NO_ADVICE = lazy_regex(
    r"(?i)^\W*(?:defer|postpon)|\b(?:deferred|postponed)\b(?! (?:import|load|execution|evaluation))"
    r"|^\W*(?:all )?(?:phases?|waves?|steps?|sessions?|streams?) \S+ (?:\S+ )?"
    r"(?:complete|done|shipped|started|closed|verified|passed)"
    r"|^\W*(?:all|\d+/\d+) .{0,30}\bpass(?:ed|ing)?\W*$"
)
CONSIDERED = 20
MOST_LOADED = 15
_RECENT = timedelta(days=30)
_FUSION_DAMPING = 60


def fuse(*rankings: Sequence[Learning]) -> list[Learning]:
    """Reciprocal rank fusion, which needs no common scale between BM25 and cosine."""
    scores: dict[str, float] = {}
    by_id = {}
    for ranking in rankings:
        for rank, learning in enumerate(ranking):
            by_id[learning.id] = learning
            scores[learning.id] = scores.get(learning.id, 0) + 1 / (_FUSION_DAMPING + rank)
    return sorted(by_id.values(), key=lambda learning: -scores[learning.id])


def built_in(hazard: "Hazard") -> Learning:
    tags = (hazard.language,)
    return Learning(
        f"L-{hazard.id}", "antipattern", hazard.message, 8, hazard.id, tags=tags, layer="built-in"
    )


def is_advice(learning: Learning) -> bool:
    """Not a deferral or a note of progress, which tell the next task nothing."""
    if learning.source == USER_STATED or learning.kind not in ("decision", "pattern"):
        return True
    return learning.outcome != "deferred" and not _NO_ADVICE.search(learning.title or learning.text)


def failures_first(learnings: Iterable[Learning]) -> list[Learning]:
    """Those with a cure, and decisions last. Otherwise the order stays."""
    return sorted(
        learnings,
        key=lambda e: (not (e.kind == "antipattern" and e.solution), e.kind == "decision"),
    )


def select(relevant: Sequence[Learning], skills: Sequence[str], now: datetime) -> list[Learning]:
    """The best of the most relevant. Doubtful ones only take the places that are left."""
    since = stamp(now - _RECENT)

    def score(learning: Learning) -> int:
        # The specification's 3 points for "global or this project" go to every row that got here.
        recent = (learning.validated or "") >= since
        return 2 * learning.confidence + 2 * recent + 2 * (learning.namespace in skills)

    doubtful = [e for e in relevant if e.band == "hypothesis" or e.status != "active"]
    doubtful.sort(key=lambda each: each.status != "active")
    chosen: list[Learning] = []
    for pool in ([each for each in relevant if each not in doubtful], doubtful):
        considered = failures_first(pool[:CONSIDERED])
        best = sorted(considered, key=score, reverse=True)[: MOST_LOADED - len(chosen)]
        chosen += (each for each in considered if each in best)
    return chosen


def within_limit(groups: Iterable[list[Learning]]) -> list[list[Learning]]:
    kept, room = [], MOST_LOADED
    for group in groups:
        kept += [group[:room]] if room else []
        room -= len(group[:room])
    return kept
