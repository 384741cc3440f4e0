"""Find, for each sighting, the earlier ones that tell the same thing, without comparing all pairs.

Sightings are taken in order. Unless all are known beforehand, a word's weight comes only from
those before it, so what a campaign is said to repeat does not change when later campaigns arrive.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from analyzer.repeats.model import Sighting
from analyzer.text.terms import code_tokens, stems

Profile = dict[str, float]

_TITLE, _CODE, _ADVICE = 2.0, 1.5, 0.5
# As if this many unrelated sightings had come first, so that a young project's words still weigh.
_PRIOR = 30
_PROBES, _RECENT, _COMPARED = 16, 16, 16
SAME = 0.33
# Two stories in one area share many words. If their titles share none, they must share more.
_UNTITLED = 0.7
_SHARED_WORDS, _SHARED_TITLE_WORDS = 3, 2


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


def cosine(a: Profile, b: Profile) -> float:
    product = math.fsum(a[term] * b[term] for term in a.keys() & b.keys())
    return product and product / (math.hypot(*a.values()) * math.hypot(*b.values()))


class Resemblance:
    def __init__(self, known: Sequence[Profile] = ()) -> None:
        """`known`: all that will be added, if words are to weigh the same throughout."""
        self.profiles: list[Profile] = []
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        self._known = len(known)
        self._counts = Counter(term for each in known for term in each)
        self._fixed = {id(each): (each, self._weigh(each)) for each in known}

    def add(self, new: Profile) -> None:
        for term in new:
            self._holders[term].append(len(self.profiles))
        self.profiles.append(new)
        if not self._known:
            self._counts.update(new.keys())

    def matches(self, new: Profile, least: float = SAME) -> Iterator[tuple[float, int]]:
        """The likeness and position of each added profile that tells the same, best first."""
        weighted = self._weighted(new)
        known = (term for term in weighted if term in self._holders)
        votes: Counter[int] = Counter()
        for term in heapq.nlargest(_PROBES, known, key=lambda term: (weighted[term], term)):
            votes.update(self._holders[term][-_RECENT:])
        voted = (at for at, count in votes.most_common(_COMPARED) if count > 1)
        scored = sorted(
            ((self._likeness(new, weighted, self.profiles[at]), at) for at in voted), reverse=True
        )
        return (pair for pair in scored if pair[0] >= least)

    def likeness(self, a: Profile, b: Profile) -> float:
        return self._likeness(a, self._weighted(a), b)

    def centre(self, several: Iterable[Profile]) -> Profile:
        """What they tell together, for `cosine`. The words that each has alone fade."""
        summed: defaultdict[str, float] = defaultdict(float)
        for weighted in map(self._weighted, several):
            length = math.hypot(*weighted.values())
            for term, weight in weighted.items():
                summed[term] += weight / length
        return summed

    def _weighted(self, terms: Profile) -> Profile:
        return self._fixed[id(terms)][1] if id(terms) in self._fixed else self._weigh(terms)

    def _weigh(self, terms: Profile) -> Profile:
        total, counts = (self._known or len(self.profiles)) + _PRIOR, self._counts
        return {t: w * math.log(total / (1 + counts.get(t, 0))) for t, w in terms.items()}

    def _likeness(self, own: Profile, weighted: Profile, other: Profile) -> float:
        shared = own.keys() & other.keys()
        if len(shared) < _SHARED_WORDS:
            return 0
        theirs = self._weighted(other)
        whole = cosine(weighted, theirs)
        in_titles = sum(min(own[term], other[term]) >= _TITLE for term in shared)
        if in_titles < _SHARED_TITLE_WORDS:
            return whole if in_titles else whole * _UNTITLED
        # A long story drowns its title, though the title is the author's own name for the failure.
        titles = cosine(
            {term: weighted[term] for term in own if own[term] >= _TITLE},
            {term: theirs[term] for term in other if other[term] >= _TITLE},
        )
        return max(whole, (whole + titles) / 2)
