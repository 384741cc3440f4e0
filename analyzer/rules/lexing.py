"""Where a source file's comments, strings and brackets are, as far as a glance can tell."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.rules.languages import language_of

_QUOTED = r"""(?:"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
_TRIPLE = r"""(?:"{3}(?s:\\.|[^\\])*?(?:"{3}|\Z)|'{3}(?s:\\.|[^\\])*?(?:'{3}|\Z))"""
# After a space or a sign only: a URL and a glob in markup hold these too.
_SLASHES = r"(?<![^\s(){};,])(?://[^\n]*|/\*(?s:.*?)(?:\*/|\Z))"
_PYTHON = rf"(?P<comment>#[^\n]*)|(?P<string>{_TRIPLE}|{_QUOTED})"
_BRACED = rf"(?P<comment>{_SLASHES})|(?P<string>{_QUOTED}|`(?s:\\.|[^`\\])*+`)"
_OTHER = rf"(?P<comment>(?<!\S)(?:#|//|-- |<!--)[^\n]*)|(?P<string>{_QUOTED})"
_BEFORE_A_LITERAL = lazy_regex(r"(?:[=(\[,:?]|\breturn)\s*$")


class Bracket(NamedTuple):
    first: int
    last: int
    """The lines on which it opens and closes."""
    block: bool
    """It holds statements of its own, and is not part of one."""


class Lexed:
    def __init__(self, path: str, text: str) -> None:
        self._text, self._language = text, language_of(path)
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]
        lexer = _PYTHON if self._language == "python" else _BRACED if self._language else _OTHER
        self._pieces = list(re.finditer(lexer, text))

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def is_prose(self, line: int, column: int) -> bool:
        """Whether this place is in a comment, or in a Python string that runs no code."""
        offset = self._starts[line - 1] + column - 1
        at = bisect_right(self._pieces, offset, key=re.Match.start) - 1
        if at < 0 or offset >= self._pieces[at].end():
            return False
        start = self._pieces[at].start()
        formatted = re.search(r"(?i)[ft]r?$", self._text[max(0, start - 2) : start])
        plain = self._language == "python" and not formatted
        return plain or self._pieces[at].lastgroup == "comment"

    @cached_property
    def code(self) -> list[str]:
        """Each line without its comments, and with its strings emptied."""
        parts, at = list[str](), 0
        for piece in self._pieces:
            breaks = "\n" * piece[0].count("\n")
            parts += self._text[at : piece.start()], f"({breaks})" if piece["string"] else breaks
            at = piece.end()
        return "".join([*parts, self._text[at:]]).split("\n")

    def brackets(self) -> Iterator[Bracket]:
        """Those that span lines."""
        opened: list[tuple[int, bool]] = []
        for number, line in enumerate(self.code, 1):
            for sign in re.finditer(r"[][(){}]", line):
                if sign[0] in "([{":
                    before = line[max(0, sign.start() - 20) : sign.start()]
                    literal = self._language == "python" or _BEFORE_A_LITERAL.search(before)
                    opened.append((number, sign[0] == "{" and not literal))
                elif opened:
                    first, block = opened.pop()
                    yield from [Bracket(first, number, block)] * (first < number)
