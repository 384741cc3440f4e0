"""Which commits of its days tell of a write-up's work. Few name their campaign, so words decide."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from analyzer.base.commit import Commit
from analyzer.repeats.resemblance import Profile, Resemblance, cosine
from analyzer.review.fixes import is_fix, is_record
from analyzer.text.terms import stems

# The model passes over a stranger, but cannot ask for a commit that it was not shown.
_ALIKE = 0.2
# A commit that wrote in the write-up, or went on with the work's files, needs fewer of its words.
_IF_TIED = 2.5
# One commit may hold two campaigns' work. But not if it fits the other this much better.
_OUTCLASSED = 1.5


class Work(NamedTuple):
    """A write-up, and the commits that may tell of it."""

    text: str
    own: Collection[Commit]
    """They are its own for sure."""
    wrote: Collection[Commit]
    """They edited the write-up."""
    near: Collection[Commit]
    """They are from its days."""


class CommitChoice:
    def __init__(
        self, works: Sequence[Work], usual: Sequence[Commit], files: Mapping[str, Sequence[str]]
    ) -> None:
        """`usual` shows which words are common here. `files` has those of each candidate."""
        self._works, self._files = works, files
        self._usual = Resemblance([dict.fromkeys(stems(each.message), 1.0) for each in usual])
        self._profile, self._best_fit = cache(self._weighed), cache(self._fit_of_any)

    def of(self, work: Work) -> list[Commit]:
        """Fixes first, as a write-up tells the rest itself. Then the likest."""
        # One that only keeps the records says nothing that they do not.
        candidates = {*work.own, *filter(self._code, (*work.wrote, *work.near))}
        likeness = {each: self._likeness(work, each) for each in sorted(candidates)}
        left = [
            each
            for each, fit in likeness.items()
            if each in work.own or each in work.wrote or fit * _OUTCLASSED >= self._best_fit(each)
        ]
        bar = max(_ALIKE, max(likeness.values(), default=0) / _OUTCLASSED)
        core = [each for each in left if each in work.own or likeness[each] >= bar]
        tied = {c for c in left if c in core or c in work.wrote or self._goes_on(c, core)}
        scores = {each: likeness[each] * (_IF_TIED if each in tied else 1) for each in left}
        kept = (each for each in left if each in work.own or scores[each] >= _ALIKE)
        return sorted(kept, key=lambda c: (c in tied and is_fix(c), scores[c]), reverse=True)

    def _goes_on(self, commit: Commit, core: Iterable[Commit]) -> bool:
        """Whether it mends what the work has built, or changes nothing else."""
        built = set[str]().union(*(self._code(each) for each in core if each.time <= commit.time))
        changed = self._code(commit)
        return bool(changed & built) if is_fix(commit) else changed <= built

    def _fit_of_any(self, commit: Commit) -> float:
        return max(self._likeness(each, commit) for each in self._works if commit in each.near)

    def _likeness(self, work: Work, commit: Commit) -> float:
        said = " ".join((commit.subject, commit.message, *sorted(self._code(commit))))
        return cosine(self._profile(work.text), self._profile(said))

    def _code(self, commit: Commit) -> set[str]:
        return {path for path in self._files[commit.hash] if path and not is_record(path)}

    def _weighed(self, text: str) -> Profile:
        counts = Counter(stems(text))
        return self._usual.centre([{root: 1 + math.log(count) for root, count in counts.items()}])
