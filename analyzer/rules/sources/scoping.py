"""Which files a ban on one piece of code should cover."""

import re
from collections.abc import Sequence
from itertools import islice

from analyzer.base.lazy_regex import lazy_regex
from analyzer.rules.languages import scope
from analyzer.rules.proof import Tree, tree_hits

_LIMITED_TO = lazy_regex(
    r"\b(?:only (?:in|inside|under|within|for)|(?:anywhere|everything|all \w+) (?:in|under)|under"
    r"|inside|within|never in) `?([\w.-]+(?:/[\w.-]+)*/)(?:\*[*/.\w]*)?`?(?![\w-])",
    re.IGNORECASE,
)
_DEFINITION = (
    r"\b(?:def|class|func|fn|function|macro_rules!)\s+(?:\([^()]*\) )?{name}\b"
    r"|\bconst {name}\b(?! = require)"
    # A JavaScript method has no keyword.
    r"|(?<![^\n])[ \t]*(?:\w+ ){{0,3}}{name} ?(?:\([^()]*\)[^\n;=()]*\{{|: function\b)"
)
_MOST_HITS = 200


def stated_folder(text: str, paths: Sequence[str]) -> str:
    """The folder that the text limits its advice to. Where a mistake was made is no limit."""
    for folder in _LIMITED_TO.findall(text):
        if any(path.startswith(folder) for path in paths) or not paths:
            return str(folder)
    return ""


def defines(name: str, text: str) -> bool:
    return bool(re.search(_DEFINITION.format(name=re.escape(name)), text))


def ban_scope(pattern: str, cure: str, language: str, tree: Tree, folder: str = "") -> str:
    """The language without its tests, sparing the file that wraps the banned code in its cure."""
    wide = scope(language, tests=False, folder=folder)
    name = re.match(r"(?:await |new )?(?:[\w$]*(?:\.|::))*([\w$]+)", cure)
    if not name:
        return wide
    offenders = {hit.path for hit in islice(tree_hits(pattern, wide, tree), _MOST_HITS)}
    exempt = [p for p in offenders if defines(name[1], tree.text(p))]
    return scope(language, tests=False, folder=folder, exempt=exempt)
