"""`learn-allow: NAME` comments. One covers its statement, however a formatter has wrapped that."""

import re
from collections import defaultdict

from analyzer.base.lazy_regex import lazy_regex
from analyzer.rules.lexing import Bracket, Lexed

MARK = r"learn(?:-|: ?)allow\b"
_CONTINUES = lazy_regex(r"\s*(?:\??\.(?!\.)|&&|\|\||[?:+] )")
_CONTINUED = lazy_regex(r"(?:\\|[=.+]|&&|\|\|)(?<!\.\.)(?<!\+\+)\s*$")


def allowed_lines(name: str, path: str, text: str) -> set[int]:
    others = r"(?:[^\s,]+ *, *)*"
    naming = rf"{MARK}[:=]?[ \t]*[\[(\"'`]?{others}{re.escape(name)}(?![-.]?\w)"
    if not (comments := list(re.finditer(naming, text))):
        return set()
    lexed = Lexed(path, text)
    code, brackets, allowed = lexed.code, list(lexed.brackets()), set[int]()
    ending_on = defaultdict[int, list[Bracket]](list)
    for bracket in brackets:
        ending_on[bracket.first].append(bracket)
        ending_on[bracket.last].append(bracket)
    written = text.split("\n")
    for comment in comments:
        line = lexed.line_at(comment.start())
        # On a line of its own, it is about the code that follows the run of comments.
        while line < len(code) and written[line - 1].strip() and not code[line - 1].strip():
            allowed.add(line)
            line += 1
        wrapped = _statement(line, code, ending_on)
        blocks = (each for each in brackets if each.block and each.first in wrapped)
        allowed |= wrapped.difference(*(range(each.first + 1, each.last) for each in blocks))
    return allowed


def _statement(line: int, code: list[str], ending_on: dict[int, list[Bracket]]) -> set[int]:
    """The line, what is inside a bracket that opens or closes on it, and the rest of a chain."""
    lines, reached, waiting = set[int](), set[int](), [line]
    while waiting:
        if (line := waiting.pop()) in reached:
            continue
        reached.add(line)
        for first, last, block in ending_on[line]:
            if not block:
                lines.update(range(first, last))
                waiting += first, last
        for upper in (line - 1, line):
            if 0 < upper < len(code) and (
                _CONTINUED.search(code[upper - 1][-80:]) or _CONTINUES.match(code[upper])
            ):
                waiting += upper, upper + 1
    return lines | reached
