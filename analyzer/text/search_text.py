"""Text folded for search, so that accents, widths and scripts without spaces all match."""

import re
import unicodedata
from collections.abc import Callable

FILLER = frozenset(
    """
    a about above across actual actually after again against all almost already also always am an
    and another any are around as at back be because been before being below between both but by
    can cannot could did do does doing done down during each either else even ever every few first
    for from get gets got had has have having he her here him his how however i if in inside
    instead into is it its itself just last later least less like made make makes many may me might
    more most much must my need needed needs never new next no non none nor not now of off often on
    once one only onto or other others our out over own per rather really redacted s same second
    several she should since so some still such t than that the their them then there these they
    this those though three through thus to too took two under until up upon us use used uses using
    very via vs was way we well were what when where whether which while who why will with within
    without would yet you your
    """.split()
)
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+"
_WORD = re.compile(r"[^\W_]+")
_MOST_TERMS = 64


def index_text(text: str) -> str:
    """Single characters as well as pairs, so that a one-character query finds its word."""
    if text.isascii():
        return text
    return _spaced(_fold(text), lambda run: [*run, *_pairs(run)])


def words_of(text: str) -> list[str]:
    """Every word, in order."""
    return _WORD.findall(_spaced(_fold(text), lambda run: _pairs(run) or [run]))


def search_terms(text: str) -> list[str]:
    words = words_of(text)
    telling = [word for word in words if word not in FILLER] or words
    return list(dict.fromkeys(telling))[:_MOST_TERMS]


def _spaced(text: str, pieces: Callable[[str], list[str]]) -> str:
    # The scripts' pattern is slow to compile, and most text that is not ASCII has only a dash.
    if text.isascii() or not any(c >= "\u3040" or "\u0e00" <= c <= "\u0e7f" for c in set(text)):
        return text
    return re.sub(_UNSPACED, lambda run: f" {' '.join(pieces(run[0]))} ", text)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("đ", "d")


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]
