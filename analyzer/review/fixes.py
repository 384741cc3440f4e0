"""The changed code behind a message's "fixed X": it shows the cause, and what to guard."""

import re
from collections.abc import Iterator

from analyzer.base.commit import Commit
from analyzer.base.lazy_regex import lazy_regex
from analyzer.review.passages import DIFF_OF
from analyzer.rules.languages import is_test
from analyzer.text.terms import Terms, terms

_MENDS = lazy_regex(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd])?|bugs?|regressions?|revert(?:s|ed)?)\b")
_RECORD = lazy_regex(r"\.(?:planning|claude)/|.*\.md$")
_PRIVATE = lazy_regex(r"(?:^|/)\.env(?:\.|$)")
_NEW_POINT = lazy_regex(r"\n\s*\n|\n\s*(?:[-*]|\d+\.) ")
# A longer change is a rewrite, and shows no one mistake.
_HUNK_CHARS = 1500
_SHARED_WORDS, _OPENING_WORDS = 3, 2


def is_fix(commit: Commit) -> bool:
    """As a whole, and not a feature that mends something on the way."""
    return bool(_MENDS.search(" ".join(commit.subject.split()[:_OPENING_WORDS])))


def tells_of_a_fix(commit: Commit) -> bool:
    return bool(_MENDS.search(commit.message))


def is_record(path: str) -> bool:
    """A file that speaks of the work, and is not the work."""
    return bool(_RECORD.match(path))


def shown_fixes(commit: Commit, patch: str) -> list[str]:
    """For each fix that the message tells, the hunk that has most of its words."""
    hunks, shown = list(_hunks(patch)), dict[str, None]()
    for point in _NEW_POINT.split(commit.message):
        if hunks and (is_fix(commit) or _MENDS.search(point)):
            told = terms(point)
            fit, _, best = max((_fit(told, hunk), -len(hunk), hunk) for hunk in hunks)
            if fit >= max(_SHARED_WORDS, len(told.words) / 3):
                shown[best] = None
    return list(shown)


def _fit(told: Terms, hunk: str) -> int:
    """In shared words. A code name in a changed line is enough alone."""
    changed = "\n".join(re.findall(r"(?m)^[-+].*", hunk)).casefold()
    named = sum(name in changed for name in told.code)
    return len(told.words & terms(hunk).words) + _SHARED_WORDS * named


def _hunks(patch: str) -> Iterator[str]:
    for file in re.split(r"(?m)^diff --git ", patch):
        header, *hunks = re.split(r"(?m)^@@ .*\n", file)
        named = re.search(r"(?m)^\+\+\+ b/([^\t\n]+)", header)
        if named and not (is_record(path := named[1]) or is_test(path) or _PRIVATE.search(path)):
            short = (each.rstrip() for each in hunks if len(each) <= _HUNK_CHARS)
            # Without the space, `+@app.get` would be redacted as a mail address.
            yield from (
                f"{DIFF_OF}{path}:\n" + re.sub(r"(?m)^.", r"\g<0> ", each) for each in short
            )
