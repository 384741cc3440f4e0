"""Could a regex match a text, going by its literal parts alone?

A hook asks this of every rule and guard at every step of the agent, so it compiles and parses none.
"""

import re

_TOKEN = re.compile(
    r"(?:((?:[^\\\[()|.^$*+?{]|\\\W)+)|(\((?:\?(?::|<?[=!]|<[\w$]+>))?)|([|)])"
    r"|\\(?:x\w{0,2}|u\w{0,4}|c\w?|k<[\w$]+>|\d+|.)|\[(?:\\.|[^\]\\])*\]|.)([*?]|\{\d+,?\d*\})?",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def could_match(pattern: str, text: str) -> bool:
    """False only if it cannot."""
    # Of the open group: whether an earlier choice could match, and whether this one still can.
    earlier, current = False, True
    outer: list[tuple[bool, bool, str]] = []
    for literal, opening, sign, optional in _TOKEN.findall(pattern):
        if literal and current:
            plain = _ESCAPE.sub(r"\1", literal) if "\\" in literal else literal
            current = (plain[:-1] if optional else plain) in text
        elif opening:
            outer.append((earlier, current, opening))
            earlier, current = False, True
        elif sign == "|":
            earlier, current = earlier or current, True
        elif sign and outer:
            inner = earlier or current or bool(optional)
            earlier, current, opening = outer.pop()
            current = current and (inner or opening.endswith("!"))
    return earlier or current or bool(outer)


def could_cover(scope: str, path: str) -> bool:
    """The same for a file pattern, which may also be a glob or a list of globs."""
    loose = re.sub(r"\{(?![\d,]+\})([^{}]*)\}", r"(\1)", scope.replace("**/", ".*"))
    return "{" in loose or could_match(re.sub(r" *, *", "|", loose), "./" + path)
