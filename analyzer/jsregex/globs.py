"""Globs, which people write, turned into the regexes that the hook needs."""

import re

from analyzer.base import limits
from analyzer.base.lazy_regex import lazy_regex
from analyzer.jsregex.matching import escape
from analyzer.jsregex.syntax import PatternError

_REGEX_SIGNS = lazy_regex(
    r"\\[.wdsbWS/]|^\^|\$$|\(\?|\||(?<![\w*/])\.[*+]|/\.[*+]|\][*+]|\w\.\*[\w/]"
)
_GLOB_SIGNS = lazy_regex(r"^\*|[/*]\*|\*\.\w|\{[^{}]*,[^\d}]")
_PIECE = lazy_regex(r"\*\*/|\*\*|\[[!^]?[^\]/]+\]|.", re.DOTALL)


def is_glob(scope: str) -> bool:
    return bool(_GLOB_SIGNS.search(scope)) and not _REGEX_SIGNS.search(scope)


def as_file_pattern(scope: str) -> str:
    """A scope given as a glob, a path or a regex, as a regex."""
    if re.fullmatch(r"\.(?:py|[jt]sx?|go|rs|s?css)", scope):
        scope = "*" + scope
    is_regex = _REGEX_SIGNS.search(scope) and not re.search(r"^\*|(?<!\\)\*\*", scope)
    return scope if is_regex else glob_to_regex(scope)


def glob_to_regex(glob: str) -> str:
    """As in .gitignore, a glob without a slash matches in any folder. Commas separate globs."""
    if len(glob) > limits.PATTERN_CHARS or glob.count("{") > limits.NESTING:
        raise PatternError("the glob is too long")
    if (listed := _separate(glob)) and listed != [glob]:
        return "|".join(map(glob_to_regex, listed))
    if glob.startswith("!"):
        raise PatternError("a glob that starts with `!` has no one meaning")
    anywhere = "/" not in glob
    glob = glob.removeprefix("./").removeprefix("/")
    glob = re.sub(r"(?<![^/{,])(?:\*\*/){2,}", "**/", glob + "**" * glob.endswith("/"))
    braces = _paired_braces(glob)
    parts, depth = ["^(?:.*/)?" if anywhere else "^"], 0
    for match in _PIECE.finditer(glob):
        piece, at = match[0], match.start()
        opens_segment = glob[at - 1 : at] in ("", "/") or (depth and glob[at - 1] in "{,")
        if at in braces:
            depth += 1 if piece == "{" else -1
            parts.append("(?:" if piece == "{" else ")")
        elif piece == "," and depth:
            parts.append("|")
        elif piece == "**/" and opens_segment:
            parts.append("(?:.*/)?")
        elif piece == "**" and opens_segment and glob[at + 2 : at + 3] in ("", ",", "}"):
            parts.append(".*")
        elif piece[0] == "*":
            parts += ["[^/]*"] * (parts[-1] != "[^/]*") + ["/"] * piece.endswith("/")
        elif piece == "?":
            parts.append("[^/]")
        elif len(piece) > 1:
            negated = piece[1] in "!^" and len(piece) > 3
            members = re.sub(r"[\\^\[]", r"\\\g<0>", piece[1 + negated : -1])
            parts.append(f"(?!/)[{'^' * negated}{members}]")
        else:
            parts.append(escape(piece))
    return "".join(parts) + "$"


def _paired_braces(glob: str) -> set[int]:
    paired, opened = set[int](), []
    for match in _PIECE.finditer(glob):
        if match[0] == "{":
            opened.append(match.start())
        elif match[0] == "}" and opened:
            paired |= {opened.pop(), match.start()}
    return paired


def _separate(globs: str) -> list[str]:
    listed, depth = [""], 0
    for piece in _PIECE.findall(globs):
        depth += (piece == "{") - (piece == "}")
        listed[-1:] = [listed[-1], ""] if piece == "," and not depth else [listed[-1] + piece]
    return [each.strip() for each in listed if each.strip()]
