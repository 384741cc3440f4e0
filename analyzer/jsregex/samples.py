"""The plainest text that a regex matches, such as a path that a filePattern covers."""

from analyzer.jsregex.syntax import Chars, Group, Node, Quantified, parse


def sample_text(pattern: str) -> str:
    """Lookarounds are ignored, so the caller must still try the text against the pattern."""
    return _sample(parse(pattern).root, 0)


def sample_file(file_pattern: str) -> str:
    path = _sample(parse(file_pattern).root, 1)
    return "example" + path if path.startswith(".") and "/" not in path else path


def is_literal(pattern: str) -> bool:
    """Whether it only spells out one piece of code, give or take white space."""
    first, *others = parse(pattern).root.branches
    return not others and all(map(_spelled_out, first))


def _spelled_out(node: Node) -> bool:
    if isinstance(node, Quantified):
        return isinstance(node.body, Chars) and pick(node.body) == " "
    if isinstance(node, Chars):
        return sum(high - low + 1 for low, high in node.ranges) <= 2 or pick(node) == " "
    return not isinstance(node, Group) or node.looks


def _sample(node: Node, stars: int) -> str:
    if isinstance(node, Chars):
        return pick(node)
    if isinstance(node, Quantified):
        wanted = stars if node.most is None and isinstance(node.body, Chars) else 0
        return _sample(node.body, stars) * max(node.least, wanted)
    if isinstance(node, Group) and not node.looks:
        return "".join(_sample(each, stars) for each in node.branches[0])
    return ""


def pick(chars: Chars) -> str:
    for char in "x0 ":
        if chars.holds(char):
            return char
    printable = (max(low, 33) for low, high in chars.ranges if high > 32)
    return chr(next(printable, chars.ranges[0][0])) if chars.ranges else ""
