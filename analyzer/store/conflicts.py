"""Pairs of advice that contradict each other, found without comparing all pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from analyzer.store.identity import kinship
from analyzer.store.model import Learning
from analyzer.text.search_text import search_terms

_NEIGHBOURS = 6


def conflicts(learnings: Sequence[Learning]) -> Iterator[tuple[int, int]]:
    """Positions, the earlier first. Each meets only a few that share its key or rare words."""
    words = [search_terms(each.text) for each in learnings]
    counts = Counter(word for each in words for word in each)
    buckets: defaultdict[object, list[int]] = defaultdict(list)
    for at, each in enumerate(learnings):
        shared = sorted(
            (word for word in words[at] if counts[word] > 1), key=lambda w: (counts[w], w)
        )
        names = [*shared[:3], *([(each.kind, each.key)] if each.key else [])]
        for earlier in sorted({other for name in names for other in buckets[name][-_NEIGHBOURS:]}):
            other = learnings[earlier]
            same_key = each.key and (each.kind, each.key) == (other.kind, other.key)
            if same_key or kinship(each, other) == "contradicts":
                yield earlier, at
        for name in names:
            buckets[name].append(at)
