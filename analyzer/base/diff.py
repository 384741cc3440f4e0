"""Unified diffs without context, as `git diff -U0` prints them."""

import codecs
from collections.abc import Iterator
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex

_HUNK = lazy_regex(r"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


class Change(NamedTuple):
    path: str
    line: int
    """Where the added lines start. Without any, the line before the removed ones."""
    removed: list[str]
    added: list[str]


def parse_diff(text: str) -> Iterator[Change]:
    path = ""
    lines = iter(text.split("\n"))
    for line in lines:
        if line.startswith("+++ "):
            path = "" if line.startswith("+++ /dev/null") else _unquote(line[4:].rstrip("\t"))[2:]
        elif hunk := _HUNK.match(line):
            # Counted, because a changed line may itself start with "+++" or "@@".
            left = int(hunk[1] or 1) + int(hunk[3] or 1)
            change = Change(path, int(hunk[2]), [], [])
            for changed in lines if left else ():
                if not changed.startswith("\\"):
                    side = change.removed if changed.startswith("-") else change.added
                    side.append(changed[1:].removesuffix("\r"))
                    if not (left := left - 1):
                        break
            if path:
                yield change


def compare(path: str, old: str, new: str) -> Iterator[Change]:
    """The same changes, from the two texts."""
    from difflib import SequenceMatcher

    before, after = (text.replace("\r\n", "\n").split("\n") for text in (old, new))
    for kind, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            yield Change(path, first + (last > first), before[start:end], after[first:last])


def _unquote(path: str) -> str:
    if not path.startswith('"'):
        return path
    unescaped = codecs.decode(path[1:-1].encode("utf-8", "surrogateescape"), "unicode_escape")
    return unescaped.encode("latin-1").decode("utf-8", "surrogateescape")
