"""Find, for each sighting, the earlier ones that tell the same thing, without comparing all pairs.

Sightings are taken in order, and a word's weight comes only from those before it. So what a
campaign is said to repeat does not change when later campaigns arrive.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from analyzer.repeats.model import Sighting
from analyzer.text.terms import code_tokens, stems

Profile = dict[str, float]

_TITLE, _CODE, _ADVICE = 2.0, 1.5, 0.5
# As if this many unrelated sightings had come first, so that a young project's words still weigh.
_PRIOR = 30
_PROBES, _RECENT, _COMPARED = 8, 12, 6
SAME = 0.33
# Two stories in one area share many words. If their titles share none, they must share more.
_UNTITLED = 0.7
_SHARED_WORDS = 3


def profile(sighting: Sighting) -> Profile:
    """Shared code links failures better than titles do, and common words link nothing."""
    weights: Profile = {}
    for text, weight in (
        (sighting.advice or "", _ADVICE),
        (sighting.story, 1),
        (sighting.title, _TITLE),
    ):
        weights |= dict.fromkeys(stems(text), weight)
        weights |= dict.fromkeys((f"`{token}" for token in code_tokens(text)), weight * _CODE)
    return weights


class Resemblance:
    def __init__(self) -> None:
        self.profiles: list[Profile] = []
        self._holders: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, new: Profile) -> None:
        for term in new:
            self._holders[term].append(len(self.profiles))
        self.profiles.append(new)

    def matches(self, new: Profile) -> Iterator[tuple[float, int]]:
        """The likeness and position of each added profile that tells the same, best first."""
        weighted = self._weighted(new)
        known = (term for term in weighted if term in self._holders)
        votes: Counter[int] = Counter()
        for term in heapq.nlargest(_PROBES, known, key=lambda term: (weighted[term], term)):
            votes.update(self._holders[term][-_RECENT:])
        voted = (at for at, count in votes.most_common(_COMPARED) if count > 1)
        scored = sorted(
            ((self._cosine(new, weighted, self.profiles[at]), at) for at in voted), reverse=True
        )
        return (pair for pair in scored if pair[0] >= SAME)

    def likeness(self, a: Profile, b: Profile) -> float:
        return self._cosine(a, self._weighted(a), b)

    def _weighted(self, terms: Profile) -> Profile:
        total, holders = len(self.profiles) + _PRIOR, self._holders
        return {t: w * math.log(total / (1 + len(holders.get(t, ())))) for t, w in terms.items()}

    def _cosine(self, own: Profile, weighted: Profile, other: Profile) -> float:
        shared = weighted.keys() & other.keys()
        if len(shared) < _SHARED_WORDS:
            return 0
        theirs = self._weighted(other)
        length = math.hypot(*weighted.values()) * math.hypot(*theirs.values())
        cosine = math.fsum(weighted[term] * theirs[term] for term in shared) / length
        return (
            cosine
            if any(min(own[term], other[term]) >= _TITLE for term in shared)
            else cosine * _UNTITLED
        )
