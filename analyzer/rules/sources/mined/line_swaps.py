"""Places where a diff replaced one fixed piece of code by another."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.rules.sources.shapes import IDIOMS, LITERAL, CodeShape
from analyzer.rules.sources.sites import Hunk, Site, is_code, successor

_STRING = lazy_regex(r"""(["'`])(?:\\.|(?!\1)[^\\])*\1""")
_TRAILING_COMMENT = lazy_regex(r"\s(?:#|//).*")
_NAME = lazy_regex(
    r"(?<![\w$])(\.?[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*(?:!(?=\())?)(\(?)"
)
_SOLE_LITERAL = lazy_regex(rf"\s*({LITERAL})\s*\)")
_FLAG = lazy_regex(r"\b\w+=(?:True|False|None)\b")
_NOT_A_USE = lazy_regex(
    r"\s*(?:import|from|use|package|def|class|type|(?:pub )?fn|func|function)\s"
)
_KEYWORDS = frozenset(
    "if for while switch return catch func function async await not and or in with match".split()
)
_LARGEST_HUNK = 60


class Swap(NamedTuple):
    old: CodeShape
    new: str | None
    """None where the old code went and nothing like it came."""
    site: Site


class _Use(NamedTuple):
    shape: CodeShape
    after: str
    """The token before it, by which its replacement is found."""


def swaps(hunk: Hunk) -> Iterator[Swap]:
    if (
        not hunk.removed
        or not hunk.added
        or len(hunk.removed) + len(hunk.added) > 2 * _LARGEST_HUNK
    ):
        return
    added = {line: _bare(line) for line in hunk.added if _is_use(line)}
    kept = {use.shape for code in added.values() for use in _uses(code)}
    kept_names = {shape.name for shape in kept}
    had = {use.shape.name for line in hunk.removed for use in _uses(_bare(line))}
    for line in filter(_is_use, hunk.removed):
        uses = list(_uses(_bare(line)))
        gone = [use for use in uses if use.shape not in kept]
        if not gone:
            continue  # Moved or reformatted.
        partner = successor(line, added)
        fresh = (
            [use for use in _uses(added[partner]) if use.shape.name not in had] if partner else []
        )
        for use in gone:
            site = Site(hunk, line, partner)
            if use.shape.name in IDIOMS:
                yield Swap(use.shape, "" if partner else None, site)
            elif use.shape.name not in kept_names and not use.shape.argument:
                if _still_named(use.shape, added.values()):
                    continue  # Wrapped, not replaced.
                yield Swap(use.shape, _replacement(use, fresh), site)
            elif use.shape.name in kept_names and use.shape.argument and partner:
                retuned = any(s.name == use.shape.name and s.argument[:1].isdigit() for s in kept)
                yield Swap(use.shape, None if retuned else "", site)


def _still_named(shape: CodeShape, lines: Iterable[str]) -> bool:
    """Passed as a value, or called at the end of a longer chain."""
    last = shape.parts[-1]
    named = rf"(?<![\w.]){re.escape(shape.name)}\b|\)\.{re.escape(last)}\("
    return any(re.search(named, line) for line in lines if last in line)


def _is_use(line: str) -> bool:
    return is_code(line) and not _NOT_A_USE.match(line)


def _bare(line: str) -> str:
    return _TRAILING_COMMENT.sub("", _STRING.sub('""', line))


def _uses(code: str) -> Iterator[_Use]:
    for match in _NAME.finditer(code):
        name, call = match[1], bool(match[2])
        if name in _KEYWORDS or not (call or "." in name[1:] or "::" in name):
            continue
        before = code[: match.start()].rstrip().removesuffix("await").removesuffix("new").rstrip()
        yield _Use(CodeShape(name, call), before[-1:])
        if call:
            rest = code[match.end() :]
            sole = _SOLE_LITERAL.match(rest)
            for argument in [sole[1]] if sole else _FLAG.findall(rest.partition(")")[0]):
                yield _Use(CodeShape(name, True, argument), before[-1:])
    for idiom, pattern in IDIOMS.items():
        if idiom[-3:] in code and re.search(pattern, code):
            yield _Use(CodeShape(idiom), "")


def _replacement(old: _Use, fresh: list[_Use]) -> str | None:
    in_place = (use for use in fresh if use.after == old.after and use.shape.call == old.shape.call)
    return next((use.shape.name for use in in_place if use.shape.name not in IDIOMS), None)
