"""A JavaScript regex without flags, parsed as node reads it (ECMAScript, Annex B)."""

import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from analyzer.base import limits
from analyzer.base.lazy_regex import lazy_regex

Ranges: TypeAlias = tuple[tuple[int, int], ...]


class PatternError(ValueError):
    """Why a pattern cannot be used."""


class Chars(NamedTuple):
    """One UTF-16 code unit out of these."""

    ranges: Ranges

    def holds(self, char: str) -> bool:
        return any(low <= ord(char) <= high for low, high in self.ranges)


class Anchor(NamedTuple):
    sign: str
    at: int


class Group(NamedTuple):
    opening: str
    """"(", "(?:", or the opening of a lookaround."""
    branches: list[list["Node"]]

    @property
    def looks(self) -> bool:
        return self.opening not in ("(", "(?:")


class Quantified(NamedTuple):
    body: "Node"
    least: int
    most: int | None
    lazy: bool


class Backreference(NamedTuple):
    number: int


Node: TypeAlias = Chars | Anchor | Group | Quantified | Backreference


def union(ranges: Ranges) -> Ranges:
    merged: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return tuple(merged)


def invert(ranges: Ranges) -> Ranges:
    edges = [-1, *(edge for pair in union(ranges) for edge in pair), 0x10000]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    return tuple((low + 1, high - 1) for low, high in gaps if high - low > 1)


def code_units(text: str) -> str:
    """The text as JavaScript sees it, where an emoji is two characters."""
    return text if text.isascii() else _ASTRAL.sub(_surrogates, text)


def _surrogates(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def _one(code: int) -> Ranges:
    return ((code, code),)


_ASTRAL = lazy_regex("[\U00010000-\U0010ffff]")
_SPACES = " \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff"
_CLASSES: dict[str, Ranges] = {
    "d": ((48, 57),),
    "w": ((48, 57), (65, 90), (95, 95), (97, 122)),
    "s": union(((9, 13), (0x2000, 0x200A), *((ord(char), ord(char)) for char in _SPACES))),
}
_DOT = invert(((10, 10), (13, 13), (0x2028, 0x2029)))
_CONTROLS = {"t": 9, "n": 10, "v": 11, "f": 12, "r": 13}
_QUANTIFIER = r"(?:([*+?])|\{([0-9]+)(,([0-9]*))?\})(\??)"
_GROUP_NAME = r"<((?:[^\W\d]|\$)[\w$]*)>"
_OTHER_DIALECT = r"[AZzhRKQEG]|[pPN]\{|[ux]\{"


class Parsed(NamedTuple):
    root: Group
    anchors: list[Anchor]
    """Each `^` and `$`."""
    foreign: list[str]
    """Escapes such as \\A, which mean something elsewhere and are plain letters here."""
    backreferences: bool


@lru_cache(maxsize=1024)
def parse(pattern: str) -> Parsed:
    if len(pattern) > limits.PATTERN_CHARS:
        raise PatternError(f"it is longer than {limits.PATTERN_CHARS:,} characters")
    return _Parser(code_units(pattern)).run()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0
        self.anchors: list[Anchor] = []
        self.foreign: list[str] = []
        self.backreferences = False
        # What `\1` and `\k` mean depends on groups that may come later.
        bare = re.sub(r"\\.|\[(?:\\.|[^\]\\])*\]", "_", text, flags=re.DOTALL)
        self.groups: list[str] = re.findall(rf"\((?:\?{_GROUP_NAME}|(?!\?))", bare)

    def run(self) -> Parsed:
        names = [name for name in self.groups if name]
        if len(names) > len(set(names)):
            raise PatternError("two groups have the same name")
        root = Group("(?:", self._branches())
        if self.at < len(self.text):
            raise PatternError("a `)` closes nothing")
        return Parsed(root, self.anchors, self.foreign, self.backreferences)

    def _take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern, re.DOTALL).match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def _quantifier(self) -> re.Match[str] | None:
        return self._take(_QUANTIFIER) if self.text[self.at : self.at + 1] in "*+?{" else None

    def _branches(self) -> list[list[Node]]:
        branches: list[list[Node]] = [[]]
        while self.at < len(self.text) and self.text[self.at] != ")":
            if self.text[self.at] == "|":
                self.at += 1
                branches.append([])
            else:
                branches[-1].append(self._repeated(self._atom()))
        return branches

    def _repeated(self, body: Node) -> Node:
        if not (quantifier := self._quantifier()):
            return body
        if isinstance(body, Anchor) or (isinstance(body, Group) and "<" in body.opening):
            raise PatternError(f"`{quantifier[0]}` has nothing to repeat")
        if quantifier[1]:
            least, most = int(quantifier[1] == "+"), 1 if quantifier[1] == "?" else None
        else:
            least = int(quantifier[2])
            most = least if not quantifier[3] else int(quantifier[4]) if quantifier[4] else None
        if most is not None and most < least:
            raise PatternError(f"the counts of `{quantifier[0]}` are out of order")
        return Quantified(body, least, most, bool(quantifier[5]))

    def _atom(self) -> Node:
        if quantifier := self._quantifier():
            raise PatternError(f"`{quantifier[0]}` has nothing to repeat")
        char = self.text[self.at]
        self.at += 1
        if char in "^$":
            self.anchors.append(Anchor(char, self.at - 1))
            return self.anchors[-1]
        if char == "(":
            return self._group()
        if char == "[":
            return self._class()
        if char == "\\":
            return self._escape()
        return Chars(_DOT if char == "." else _one(ord(char)))

    def _group(self) -> Group:
        opening = "("
        if kind := self._take(r"\?(?::|<?[=!])"):
            opening += kind[0]
        elif not self._take(rf"\?{_GROUP_NAME}") and (other := self._take(r"\?[\w<>#-]{0,4}\)?")):
            raise PatternError(f"`({other[0]}` is not JavaScript")
        self.depth += 1
        if self.depth > limits.NESTING:
            raise PatternError(f"it nests deeper than {limits.NESTING} groups")
        branches = self._branches()
        self.depth -= 1
        if not self._take(r"\)"):
            raise PatternError("a `(` is never closed")
        return Group(opening, branches)

    def _class(self) -> Chars:
        negated = self._take(r"\^")
        if re.match(r"\[:\w+:\]", self.text[self.at :]):
            self.foreign.append("[[:class:]]")
        ranges: Ranges = ()
        while not self._take(r"\]"):
            low = self._class_member()
            if not self._take(r"-(?=[^\]])"):
                ranges += low
                continue
            high = self._class_member()
            if any(len(end) > 1 or end[0][0] != end[0][1] for end in (low, high)):
                ranges += low + high + _one(ord("-"))
            elif low > high:
                raise PatternError("a range in `[…]` is out of order")
            else:
                ranges += ((low[0][0], high[0][0]),)
        return Chars(invert(ranges) if negated else union(ranges))

    def _class_member(self) -> Ranges:
        if not (char := self._take(".")):
            raise PatternError("a `[` is never closed")
        if char[0] != "\\":
            return _one(ord(char[0]))
        if control := self._take("c([0-9_])"):
            return _one(ord(control[1]) % 32)
        return _one(8) if self._take("b") else self._character_escape()

    def _escape(self) -> Node:
        if boundary := self._take("[bB]"):
            return Anchor("\\" + boundary[0], self.at - 2)
        start = self.at
        reference = self._take(rf"([1-9][0-9]*)|k{_GROUP_NAME}")
        if reference and reference[2] in self.groups:
            self.backreferences = True
            return Backreference(self.groups.index(reference[2]) + 1)
        if reference and reference[1] and int(reference[1]) <= len(self.groups):
            self.backreferences = True
            return Backreference(int(reference[1]))
        self.at = start
        return Chars(self._character_escape())

    def _character_escape(self) -> Ranges:
        if code := self._take("x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})"):
            return _one(int(code[1] or code[2], 16))
        if octal := self._take("[0-3][0-7]{0,2}|[4-7][0-7]?"):
            return _one(int(octal[0], 8))
        if control := self._take("c([a-zA-Z])"):
            return _one(ord(control[1]) % 32)
        if self.text.startswith("c", self.at):
            return _one(ord("\\"))
        if re.compile(_OTHER_DIALECT).match(self.text, self.at):
            self.foreign.append("\\" + self.text[self.at])
        if not (escaped := self._take(".")):
            raise PatternError("it ends in a backslash")
        char = escaped[0]
        if char == "k" and any(self.groups):
            raise PatternError("`\\k` names no group")
        if char in "dwsDWS":
            return _CLASSES[char] if char.islower() else invert(_CLASSES[char.lower()])
        return _one(_CONTROLS.get(char, ord(char)))
