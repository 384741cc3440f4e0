"""Whether a guard fires. Each function may raise PatternError or TimeoutError."""

import re
from collections.abc import Container, Iterator

from analyzer.base.lazy_regex import lazy_regex
from analyzer.jsregex.glance import could_match
from analyzer.jsregex.matching import Hit, matcher
from analyzer.rules.guards.model import Guard
from analyzer.rules.languages import is_comment
from analyzer.rules.rewrite import with_line_anchors

# What follows one of these is text to print, search for or file away, and is not run.
_ONLY_MENTIONS = lazy_regex(
    r"(?:echo|printf|[ef]?grep|rg|ag|man|learn|git (?:commit|grep|log|tag)|gh (?:pr|issue) \w+)\s"
)


def fires(guard: Guard, text: str) -> bool:
    """On a shell line, on a command's output, or on a piece of code."""
    if guard.on == "edit":
        return next(edit_hits(guard, "", text, None), None) is not None
    if guard.on == "error":
        return matcher(with_line_anchors(guard.pattern)).test(text) and not _spared(guard, text)
    whole = text.replace("\\\n", " ")
    if not could_match(guard.pattern, whole):
        return False
    if guard.scope == "line":
        return matcher(guard.pattern).test(whole) and not _spared(guard, whole)
    from analyzer.rules.guards.shell import simple_commands

    return any(_runs(guard, each) and not _spared(guard, each) for each in simple_commands(text))


def _runs(guard: Guard, command: str) -> bool:
    mention = _ONLY_MENTIONS.match(command)
    return any(
        not mention or start < mention.end() - 1
        for start, _ in matcher(guard.pattern).spans(command)
    )


def _spared(guard: Guard, text: str) -> bool:
    if not guard.unless:
        return False
    unless = guard.unless if guard.on == "command" else with_line_anchors(guard.unless)
    return matcher(unless).test(text)


def covers(guard: Guard, path: str) -> bool:
    return matcher(guard.files).test(path)


def edit_hits(guard: Guard, path: str, text: str, lines: Container[int] | None) -> Iterator[Hit]:
    """`pattern` is tried on the changed lines, and `unless` on the whole file."""
    if _spared(guard, text):
        return
    if not guard.pattern:
        yield Hit(path, 0, 0, "")
        return
    for hit, end in matcher(with_line_anchors(guard.pattern)).hits(path, text):
        changed = lines is None or any(n in lines for n in range(hit.line, end.line + 1))
        # Unless a comment is what the guard is about, such as a linter's pragma.
        about_comments = re.search(r"#|//|\\/\\/|/\\\*", guard.pattern)
        if changed and (about_comments or not is_comment(hit.text)):
            yield hit
