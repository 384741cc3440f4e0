"""Whether two learnings say the same, nearly the same, or the opposite."""

import re
from typing import Literal

from analyzer.store.model import Learning
from analyzer.text.search_text import search_terms
from analyzer.text.similarity import likeness
from analyzer.text.terms import stem

_NEGATIVE = re.compile(
    r"^(?:no|stop|disable|reject)\b|\b(?:never|avoid|cannot|no longer|is dead|worse)\b"
    r"|n['’]t\b|不|别|\b(?:do|does|did|is|are|was|must|should|will) not\b"
)
_PREFERENCE = re.compile(r"(\w+),? (?:over|instead of|rather than|better than|not) (\w+)")
_POLAR = frozenset(
    map(stem, "avoid stop don disable enable reject accept better worse prefer".split())
)
_ALIKE = 0.6


def _words(text: str) -> frozenset[str]:
    return frozenset(map(stem, search_terms(text))) - _POLAR


def _negative(text: str) -> bool:
    # Only a negation in the main clause turns the advice round.
    return bool(_NEGATIVE.search(re.split(r" because | to | [—–] |[;(]", text.casefold())[0]))


def topic(learning: Learning) -> str:
    """Equal for two wordings of one lesson."""
    text = learning.title or learning.text
    words = sorted(_words(text))
    if len(words) < 3:  # Too few to tell one lesson from another.
        text, words = learning.text, sorted(_words(learning.text)) or [learning.text]
    preferred = _PREFERENCE.search(text.casefold())
    return (
        f"{learning.kind} {_negative(text):d} {preferred[1] if preferred else ''} {' '.join(words)}"
    )


def kinship(a: Learning, b: Learning) -> Literal["contradicts", "resembles"] | None:
    ours, theirs = _words(a.text), _words(b.text)
    digits = [{word for word in words if word[0].isdigit()} for words in (ours, theirs)]
    if max(likeness(ours, theirs), likeness(ours - digits[0], theirs - digits[1])) < _ALIKE:
        return None
    first, second = (_PREFERENCE.search(each.text.casefold()) for each in (a, b))
    swapped = first and second and first.groups() == second.groups()[::-1]
    other_figure = all(digits) and digits[0] != digits[1] and ours - digits[0] == theirs - digits[1]
    # "Mocking the database" as an anti-pattern agrees with "never mock the database".
    opposed = _negative(a.text) != _negative(b.text) and "antipattern" not in (a.kind, b.kind)
    return "contradicts" if swapped or other_figure or opposed else "resembles"
