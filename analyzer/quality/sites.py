"""The places where a campaign's commits took a piece of code out."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from analyzer.model.findings import Evidence
from analyzer.model.rules import Example
from analyzer.model.sources import Hunk
from analyzer.parse.prose import collapse, shorten
from analyzer.quality.matching import matcher

_COMMENT = re.compile(r"\s*(?:#(?![\[\w!])|//|/\*|\* )")
_LONGEST_LINE = 400
_QUOTED_COMMITS = 3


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
    return bool(line.strip()) and len(line) <= _LONGEST_LINE and not _COMMENT.match(line)


def commit_evidence(sites: Iterable[Site]) -> tuple[Evidence, ...]:
    by_commit = {site.hunk.commit.hash: site for site in reversed(list(sites))}
    quoted = (Evidence(shorten(collapse(s.before), 200), commit=h) for h, s in by_commit.items())
    return tuple(quoted)[:_QUOTED_COMMITS]


class Changes:
    def __init__(self, hunks: Sequence[Hunk]) -> None:
        self.hunks = hunks
        self._texts = ["\n".join(hunk.removed + hunk.added) for hunk in hunks]
        self._removed = "\n".join(line for hunk in hunks for line in hunk.removed)

    def removing(self, pattern: str, file_pattern: str) -> list[Site]:
        """Sites of commits that leave fewer matches than they found; a move is no fix."""
        test = matcher(pattern).test
        if not self.hunks or matcher(pattern).needle not in self._removed:
            return []
        sites: dict[str, list[Site]] = {}
        added: dict[str, int] = {}
        needle = matcher(pattern).needle
        for hunk, text in zip(self.hunks, self._texts, strict=True):
            if needle not in text:
                continue
            gone = [line for line in hunk.removed if test(line) and is_code(line)]
            new = [line for line in hunk.added if test(line) and is_code(line)]
            if (gone or new) and matcher(file_pattern).test(hunk.path):
                commit = hunk.commit.hash
                added[commit] = added.get(commit, 0) + len(new)
                fixed = [line for line in hunk.added if line not in new and is_code(line)]
                found = (Site(hunk, line, _closest(line, fixed)) for line in gone)
                sites.setdefault(commit, []).extend(found)
        kept = [site for hash, each in sites.items() if len(each) > added[hash] for site in each]
        return sorted(kept, key=lambda site: site.after is None)


def _closest(line: str, others: list[str]) -> str | None:
    words = set(re.findall(r"\w+", line))

    def shared(other: str) -> float:
        theirs = set(re.findall(r"\w+", other))
        return len(words & theirs) / (len(words | theirs) or 1)

    best = max(others, key=shared, default=None)
    return best if best and shared(best) >= 0.25 else None
