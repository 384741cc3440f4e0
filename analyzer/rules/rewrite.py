"""Rewrites that keep a rule's plain meaning and let the hook run it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from analyzer.base.lazy_regex import lazy_regex
from analyzer.jsregex.globs import glob_to_regex, is_glob
from analyzer.jsregex.syntax import PatternError, code_units, parse
from analyzer.rules import citadel_gate
from analyzer.rules.model import HarnessRule

_LINE_ANCHORS = {"^": r"(?<![^\n])", "$": r"(?![^\r\n])"}
_PIECE = lazy_regex(r"\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?::|<?[=!]|<\w+>))?|.", re.DOTALL)
# "Does not start with a licence", "(^|\\n)", "to the very end": such anchors mean the file.
_MEANS_THE_FILE = lazy_regex(r"^\^\(\?!|\^\|\\n|\\n\|\^|\[\\s\\S\]|\\n\]?[*+?]?\$")
_PIPES_ALLOWED = 3
_TAKE = "\x01"  # Brackets a choice until the groups to its left can be counted.


def as_intended(rule: HarnessRule) -> HarnessRule:
    """The rule as its author evidently meant it: a glob is a glob, and an anchor a line's end."""
    file_pattern = rule.file_pattern
    with suppress(PatternError):
        file_pattern = glob_to_regex(file_pattern) if is_glob(file_pattern) else file_pattern
    return rule._replace(pattern=with_line_anchors(rule.pattern), file_pattern=file_pattern)


def as_repaired(rule: HarnessRule) -> HarnessRule:
    """The same, written so that the hook does not skip it either."""
    return as_intended(rule)._replace(pattern=repair_pattern(rule.pattern))


def repair_pattern(pattern: str) -> str:
    repaired = with_line_anchors(pattern)
    if citadel_gate.skip_reason(repaired) and not citadel_gate.syntax_error(repaired):
        repaired = _fewer_pipes(_escape_literal_signs(repaired))
    return (
        pattern
        if citadel_gate.syntax_error(repaired) or citadel_gate.skip_reason(repaired)
        else repaired
    )


def with_line_anchors(pattern: str) -> str:
    if citadel_gate.syntax_error(pattern) or _MEANS_THE_FILE.search(pattern):
        return pattern
    units = list(code_units(pattern))
    for anchor in parse(pattern).anchors:
        units[anchor.at] = _LINE_ANCHORS[anchor.sign]
    return "".join(units).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _escape_literal_signs(pattern: str) -> str:
    """The skip check counts a `|`, `+` or `*` even where it is only a character."""

    def spell(match: re.Match[str]) -> str:
        if match[0][0] not in "\\[":
            return match[0]
        return re.sub(
            r"\\?([|+*])|\\.", lambda m: f"\\x{ord(m[1]):02x}" if m[1] else m[0], match[0]
        )

    return _PIECE.sub(spell, pattern)


def _fewer_pipes(pattern: str) -> str:
    """Write choices without `|`, from the right, until the hook lets the pattern through."""
    if pattern.count("|") <= _PIPES_ALLOWED or parse(pattern).backreferences:
        return pattern
    branches = _branches(pattern)
    if len(branches) > 1:
        return _any_ahead(branches)
    for start, end in reversed(_outer_groups(pattern)):
        opening = re.match(r"\((?:\?:|(?!\?))", pattern[start:])
        if not opening or pattern.count("|") <= _PIPES_ALLOWED:
            continue
        choices, rest = _branches(pattern[start + opening.end() : end - 1]), pattern[end:]
        if len(choices) > 1 and not rest:
            pattern = pattern[:start] + _any_ahead(choices)
        elif len(choices) > 1 and _exclusive_words(choices) and rest[0] not in "*+?{":
            pattern = pattern[:start] + _TAKE + "\0".join(choices) + _TAKE + rest
    return _spell_out_choices(pattern)


def _any_ahead(choices: list[str]) -> str:
    """Not none of these, which is enough where nothing has to match after the choice."""
    return "(?!" + "".join(f"(?!{choice})" for choice in choices) + ")"


def _spell_out_choices(pattern: str) -> str:
    """Capture the one word that is ahead; JavaScript matches the other, unset groups as nothing."""
    written, *parts = pattern.split(_TAKE)
    for listed, following in zip(parts[::2], parts[1::2], strict=True):
        words = listed.split("\0")
        taken = sum(piece == "(" or piece.endswith(">") for piece in _openings(written))
        captures = "".join(f"(?=({word})?)" for word in words)
        steps = "".join(f"\\{taken + number}" for number in range(1, len(words) + 1))
        written += f"{_any_ahead(words)}{captures}(?:{steps}){following}"
    return written


def _exclusive_words(choices: list[str]) -> bool:
    plain = all(re.fullmatch(r"(?:[\w /:=<>'\"-]|\\[.()/])+", choice) for choice in choices)
    return plain and not any(a.startswith(b) for a, b in permutations(choices, 2))


def _openings(pattern: str) -> list[str]:
    return [piece for piece in _PIECE.findall(pattern) if piece[0] == "("]


def _top_level(pattern: str) -> Iterator[re.Match[str]]:
    """The pieces outside all groups, with the brackets of the outermost ones."""
    depth = 0
    for piece in _PIECE.finditer(pattern):
        depth -= piece[0] == ")"
        if not depth:
            yield piece
        depth += piece[0][0] == "("


def _branches(pattern: str) -> list[str]:
    cuts = [piece.start() for piece in _top_level(pattern) if piece[0] == "|"]
    return [pattern[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(pattern)], strict=True)]


def _outer_groups(pattern: str) -> list[tuple[int, int]]:
    brackets = [piece for piece in _top_level(pattern) if piece[0][0] in "()"]
    return [(a.start(), b.end()) for a, b in zip(brackets[::2], brackets[1::2], strict=True)]
