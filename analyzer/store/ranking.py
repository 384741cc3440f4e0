"""Which learnings come first in a search, and which are loaded for a task."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from analyzer.jsregex.matching import matcher
from analyzer.rules.model import Hazard
from analyzer.store.model import Learning, stamp
from analyzer.text.search_text import FILLER, search_terms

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


def built_in(hazards: Iterable[Hazard], task: str) -> Iterator[Learning]:
    lower, words = task.lower(), set(search_terms(task))
    for hazard in hazards:
        name = set(hazard.id.split("-")[1:]) - FILLER
        named = (len(name) > 1 and name <= words) or any(each in lower for each in hazard.phrases)
        code = (word.strip("`,.;") + "(" for word in task.split() if "." in word[1:-1])
        if named or (
            hazard.hint in lower and any(map(matcher(hazard.pattern).test, (task, *code)))
        ):
            tags = (hazard.language,)
            yield Learning(
                f"L-{hazard.id}",
                "antipattern",
                hazard.message,
                8,
                hazard.id,
                tags=tags,
                layer="built-in",
            )


def select(
    relevant: Sequence[Learning], fill: Sequence[Learning], skills: Sequence[str], now: datetime
) -> list[Learning]:
    """The best of the most relevant, most relevant first. `fill` only takes places left over."""
    since = stamp(now - _RECENT)

    def score(learning: Learning) -> int:
        # The specification's 3 points for "global or this project" go to every row that got here.
        recent = (learning.validated or "") >= since
        return 2 * learning.confidence + 2 * recent + 2 * (learning.namespace in skills)

    chosen: list[Learning] = []
    for pool in (relevant, fill):
        considered = pool[:CONSIDERED]
        best = sorted(considered, key=score, reverse=True)[: MOST_LOADED - len(chosen)]
        chosen += (each for each in considered if each in best)
    return chosen
