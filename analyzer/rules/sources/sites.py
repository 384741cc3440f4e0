"""The places where a campaign's commits took a piece of code out."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from analyzer.base.commit import Commit
from analyzer.base.evidence import Evidence
from analyzer.jsregex.matching import matcher
from analyzer.rules.languages import is_comment
from analyzer.rules.model import Example
from analyzer.text.prose import collapse, shorten
from analyzer.text.similarity import likeness

_LONGEST_LINE = 400
_QUOTED_COMMITS = 3
_LEAST_LIKENESS = 0.25


class Hunk(NamedTuple):
    commit: Commit
    path: str
    removed: list[str]
    added: list[str]


class Site(NamedTuple):
    hunk: Hunk
    before: str
    after: str | None

    @property
    def bad(self) -> Example:
        return Example(self.hunk.path, self.before.strip())

    @property
    def good(self) -> Example | None:
        return Example(self.hunk.path, self.after.strip()) if self.after else None


def is_code(line: str) -> bool:
    return bool(line.strip()) and len(line) <= _LONGEST_LINE and not is_comment(line)


def commit_evidence(sites: Iterable[Site]) -> tuple[Evidence, ...]:
    by_commit = {site.hunk.commit.hash: site for site in reversed(list(sites))}
    quoted = (Evidence(shorten(collapse(s.before), 200), commit=h) for h, s in by_commit.items())
    return tuple(quoted)[:_QUOTED_COMMITS]


class Changes:
    def __init__(self, hunks: Sequence[Hunk], before: Callable[[Hunk], str] = lambda _: "") -> None:
        """`before` gives a hunk's whole file as it was before the commit."""
        self.hunks, self.before = hunks, before
        self._texts = ["\n".join(hunk.removed + hunk.added) for hunk in hunks]
        self._removed = "\n".join(line for hunk in hunks for line in hunk.removed)

    def removing(self, pattern: str, file_pattern: str) -> list[Site]:
        """The sites, unless the commits put as many back: a move or a reversal is no fix."""
        if not self.hunks or (needle := matcher(pattern).needle) not in self._removed:
            return []
        test = matcher(pattern).test
        sites, balance = list[Site](), 0
        for hunk, text in zip(self.hunks, self._texts, strict=True):
            if needle not in text or not matcher(file_pattern).test(hunk.path):
                continue
            gone = [line for line in hunk.removed if test(line) and is_code(line)]
            new = [line for line in hunk.added if test(line) and is_code(line)]
            if len(gone) > len(new):
                fixed = [line for line in hunk.added if line not in new and is_code(line)]
                sites += (Site(hunk, line, successor(line, fixed)) for line in gone)
            # What the campaign wrote before its first fix is the mistake, not a reversal.
            balance += len(gone) - len(new) if sites else 0
        return sorted(sites, key=lambda site: site.after is None) if balance > 0 else []


def successor(line: str, added: Iterable[str]) -> str | None:
    """The added line that took this removed one's place, if any is like it."""

    def shared(other: str) -> float:
        return likeness(_tokens(line), _tokens(other))

    best = max(added, key=shared, default=None)
    return best if best and shared(best) >= _LEAST_LIKENESS else None


@lru_cache(maxsize=4096)
def _tokens(line: str) -> frozenset[str]:
    return frozenset(re.findall(r"[\w$]+|\S", line))
