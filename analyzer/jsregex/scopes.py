"""Compare and join file patterns."""

from itertools import islice, product

from analyzer.jsregex.matching import matcher
from analyzer.jsregex.samples import pick
from analyzer.jsregex.syntax import Chars, Group, Node, Quantified, parse

_MOST_SAMPLES = 500
# What a wildcard may stand for: a name, another name, a path.
_FILLINGS = ("x", "Z-9.q", "y/z/x")


def includes(wide: str, narrow: str) -> bool:
    """Whether `wide` covers each kind of path that `narrow` does. False if we cannot tell."""
    if f"|{narrow}|" in f"|{wide}|":
        return True
    cores = _samples(parse(narrow).root)
    # A pattern without anchors matches inside a longer path too.
    around = product(("", "x", "y/x"), cores, ("", "x", "/x.q"))
    paths = list(filter(matcher(narrow).test, map("".join, around)))
    return bool(paths) and all(map(matcher(wide).test, paths))


def union(first: str, second: str) -> str:
    if includes(first, second):
        return first
    return second if includes(second, first) else f"{first}|{second}"


def _samples(node: Node) -> list[str]:
    if isinstance(node, Chars):
        return [pick(node)]
    if isinstance(node, Quantified):
        once = _samples(node.body)
        if isinstance(node.body, Chars) and node.most is None:
            fitting = (text for text in _FILLINGS if all(map(node.body.holds, text)))
            return [once[0] * node.least + text for text in fitting] or once
        return [text * max(node.least, 1) for text in once] + [""] * (not node.least)
    if isinstance(node, Group) and not node.looks:
        found: list[str] = []
        for branch in node.branches:
            found += map("".join, islice(product(*map(_samples, branch)), _MOST_SAMPLES))
        return found
    return [""]
