"""Run a JavaScript regex with the `regex` library, so that it means what it means in node.

The two dialects differ in dozens of small ways, so the pattern is never passed through: it is
parsed, and written out again with every class and anchor spelled in full.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from analyzer.base import limits
from analyzer.jsregex.syntax import (
    Anchor,
    Backreference,
    Chars,
    Group,
    Node,
    PatternError,
    Quantified,
    code_units,
    parse,
)

if TYPE_CHECKING:
    import regex

_ANCHORS = {"^": r"\A", "$": r"\Z", r"\b": r"\b", r"\B": r"\B"}
_SHOWN_LINE_CHARS = 300


class Hit(NamedTuple):
    path: str
    line: int
    column: int
    text: str


class Position(NamedTuple):
    line: int
    column: int


class Matcher:
    """Raises PatternError for a pattern that node refuses, and TimeoutError on a runaway match."""

    def __init__(self, pattern: str) -> None:
        self._root = parse(pattern).root
        if _size(self._root) > 10 * limits.PATTERN_REPEAT:
            raise PatternError(f"it repeats something over {limits.PATTERN_REPEAT:,} times")
        self.needle = _needle(self._root)
        """Text that every match holds; a file without it need not be searched."""

    @cached_property
    def _compiled(self) -> "regex.Pattern[str]":
        import regex

        return regex.compile(_write(self._root), regex.ASCII | regex.VERSION0)

    def test(self, text: str) -> bool:
        if self.needle not in text:
            return False
        return bool(self._compiled.search(code_units(text), timeout=limits.MATCH_SECONDS))

    def hits(
        self, path: str, text: str, counts: Callable[[Position], bool] = lambda start: True
    ) -> Iterator[tuple[Hit, Position]]:
        """The first match that counts on each line, and the place just after it."""
        if self.needle not in text:
            return
        units = code_units(text)
        found = list(self.spans(units))
        lines = text.split("\n") if found else []
        line, counted, reported = 1, 0, 0
        for start, end in found:
            line, counted = line + units.count("\n", counted, start), start
            if line != reported and counts(first := Position(line, _column(units, start))):
                reported = line
                end -= end > start and units[end - 1] == "\n"
                yield (
                    Hit(path, *first, lines[line - 1].removesuffix("\r")[:_SHOWN_LINE_CHARS]),
                    Position(line + units.count("\n", start, end), _column(units, end)),
                )

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        if self.needle not in text:
            return
        found = self._compiled.finditer(code_units(text), timeout=limits.MATCH_SECONDS)
        yield from [match.span() for match in found]


@lru_cache(maxsize=1024)
def matcher(pattern: str) -> Matcher:
    return Matcher(pattern)


def escape(code: str) -> str:
    """A pattern for this literal text that the hook's skip check lets through."""
    escaped = re.sub(r"[\\^$.*+?()\[\]{}]", r"\\\g<0>", code)
    return escaped.replace("|", r"\x7c").replace("\n", r"\n")


def _column(units: str, at: int) -> int:
    """In characters, of which some take two code units."""
    before = units[units.rfind("\n", 0, at) + 1 : at]
    return len(before) - len(re.findall("[\ud800-\udbff]", before)) + 1


def _write(node: Node) -> str:
    match node:
        case Chars(ranges=()):
            return r"[^\u0000-\U0010ffff]"
        case Chars(ranges=((low, high),)) if low == high:
            return f"\\u{low:04x}"
        case Chars(ranges):
            return "[" + "".join(f"\\u{low:04x}-\\u{high:04x}" for low, high in ranges) + "]"
        case Anchor(sign):
            return _ANCHORS[sign]
        case Backreference(number):  # To a group that took no part, it matches nothing at all.
            return f"(?({number})\\g<{number}>)"
        case Group(opening, branches):
            return opening + "|".join("".join(map(_write, branch)) for branch in branches) + ")"
        case Quantified(body, least, most, lazy):
            return f"(?:{_write(body)}){{{least},{'' if most is None else most}}}" + "?" * lazy


def _size(node: Node) -> int:
    """`regex` unrolls counted repeats as it compiles, so their product is memory."""
    if isinstance(node, Group):
        return 1 + sum(_size(each) for branch in node.branches for each in branch)
    if isinstance(node, Quantified):
        too_many = max(node.least, node.most or 0) > limits.PATTERN_REPEAT
        return 10**9 if too_many else max(node.least, 1) * _size(node.body)
    return 1


def _needle(root: Group) -> str:
    if len(root.branches) > 1:
        return ""
    runs = [""]
    for node in root.branches[0]:
        low, high = node.ranges[0] if isinstance(node, Chars) and len(node.ranges) == 1 else (0, 1)
        if low == high and low < 128:
            runs[-1] += chr(low)
        else:
            runs.append("")
    return max(runs, key=len)
