"""The changed code behind a message's "fixed X": it shows the cause, and what to guard."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from analyzer.base.commit import Commit
from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.secrets import Secrets
from analyzer.review.passages import DIFF_OF
from analyzer.rules.languages import is_test
from analyzer.text.terms import Terms, stems, terms

_MENDS = lazy_regex(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd])?|bugs?|regressions?|revert(?:s|ed)?)\b")
_RECORD = lazy_regex(r"\.(?:planning|claude)/|.*\.md$")
# Redaction knows a secret by its shape. Neither these files nor the middle of a key give one away.
_FOR_SECRETS = lazy_regex(r"(?i)secret|credential")
_ENCODED = lazy_regex(r"(?m)^\W*[A-Za-z0-9+/=]{40,}\W*$")
_NEW_POINT = lazy_regex(r"\n\s*\n|\n\s*(?:[-*]|\d+\.) ")
# A longer change is a rewrite, and shows no one mistake.
_HUNK_CHARS, _MOST_HUNKS = 1500, 300
_SHARED_WORDS, _OPENING_WORDS = 3, 2


class _Hunk(NamedTuple):
    shown: str
    words: set[str]
    changed: str

    def fit(self, told: Terms) -> int:
        """In shared words. A code name in a changed line is enough alone."""
        named = sum(name in self.changed for name in told.code)
        return len(told.words & self.words) + _SHARED_WORDS * named


def is_fix(commit: Commit) -> bool:
    """As a whole, and not a feature that mends something on the way."""
    return bool(_MENDS.search(" ".join(commit.subject.split()[:_OPENING_WORDS])))


def tells_of_a_fix(commit: Commit) -> bool:
    return bool(_MENDS.search(commit.message))


def is_record(path: str) -> bool:
    """A file that speaks of the work, and is not the work."""
    return bool(_RECORD.match(path))


def shown_fixes(
    commit: Commit, patch: str, quotable: Callable[[str], bool], secrets: Secrets
) -> list[str]:
    """For each fix that the message tells, the hunk that has most of its words."""
    hunks, shown = list(islice(_hunks(patch, quotable, secrets), _MOST_HUNKS)), dict[str, None]()
    for point in _NEW_POINT.split(commit.message):
        if hunks and (is_fix(commit) or _MENDS.search(point)):
            told = terms(point)
            fit, _, best = max((each.fit(told), -len(each.shown), each.shown) for each in hunks)
            if fit >= max(_SHARED_WORDS, len(told.words) / 3):
                shown[best] = None
    return list(shown)


def _hunks(patch: str, quotable: Callable[[str], bool], secrets: Secrets) -> Iterator[_Hunk]:
    for file in re.split(r"(?m)^diff --git ", patch):
        header, *hunks = re.split(r"(?m)^@@ .*\n", file)
        named = re.search(r"(?m)^\+\+\+ b/([^\t\n]+)", header)
        if not named or not quotable(path := named[1]) or _is_aside(path):
            continue
        for hunk in (each.rstrip() for each in hunks if len(each) <= _HUNK_CHARS):
            code = re.sub(r"(?m)^.", "", hunk)
            if secrets.redact(code) == code and not _ENCODED.search(code):
                # Without the space, `+@app.get` would be redacted as a mail address.
                shown = f"{DIFF_OF}{path}:\n" + re.sub(r"(?m)^.", r"\g<0> ", hunk)
                changed = "\n".join(re.findall(r"(?m)^[-+].*", hunk))
                yield _Hunk(shown, set(stems(shown)), changed.casefold())


def _is_aside(path: str) -> bool:
    return is_record(path) or is_test(path) or bool(_FOR_SECRETS.search(path))
