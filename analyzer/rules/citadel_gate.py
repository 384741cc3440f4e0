"""What Citadel's quality gate does with a rule. It fails silently, so we must know in advance."""

import re
from pathlib import PurePosixPath

from analyzer.jsregex.backtracking import backtracking
from analyzer.jsregex.matching import matcher
from analyzer.jsregex.syntax import PatternError, parse
from analyzer.rules.model import HarnessRule

CHECKED_TYPES = (".ts", ".tsx", ".js", ".jsx", ".py", ".go", ".rs", ".css", ".scss")


def is_checked(path: str) -> bool:
    return path.endswith(CHECKED_TYPES) and bool(PurePosixPath(path).suffix)


def skip_reason(pattern: str) -> str | None:
    if pattern.count("|") >= 4:
        return "the hook skips a pattern that has four or more `|`"
    if re.search(r"(?:[+*]|\{[0-9,]+\}){2}", pattern):
        return "the hook skips a pattern that has two of `+`, `*` or `{n,m}` in a row"
    return None


def syntax_error(pattern: str) -> str | None:
    try:
        matcher(pattern)
    except PatternError as error:
        return str(error)
    return None


def runs(rule: HarnessRule) -> bool:
    """Whether the hook would try this rule at all."""
    broken = syntax_error(rule.pattern) or syntax_error(rule.file_pattern)
    return bool(rule.pattern and rule.message and not skip_reason(rule.pattern) and not broken)


def fires(rule: HarnessRule, path: str, text: str) -> bool:
    covered = runs(rule) and is_checked(path) and matcher(rule.file_pattern).test(path)
    return covered and matcher(rule.pattern).test(text)


def flaw(pattern: str) -> str | None:
    """Why we cannot vouch that a regex means the same, and ends soon, here and in node."""
    if error := syntax_error(pattern) or _second_opinion(pattern):
        return f"not a usable JavaScript regex: {error}"
    parsed = parse(pattern)
    if parsed.foreign:
        return f"misread by JavaScript, where `{parsed.foreign[0]}` is plain text"
    if parsed.backreferences:
        return "not provable: engines disagree about backreferences"
    slow = backtracking(parsed.root)
    return f"too slow: {slow}" if slow else None


def _second_opinion(pattern: str) -> str | None:
    import regress

    try:
        regress.Regex(pattern)
    except (regress.RegressError, UnicodeError) as error:
        return str(error)
    return None
