"""The words and code tokens by which two texts can be told to be about one thing."""

from functools import lru_cache
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.text.prose import code_spans
from analyzer.text.search_text import FILLER
from analyzer.text.stems import stem

# Every campaign uses these, so they tie no two texts together.
_SHOP_TALK = """
add added agent agents approach bug bugs call called campaign campaigns case caught cause caused
change changed changes check code commit commits cost error errors fail failed failing fails failure
failures file files fix fixed fixes found initial issue issues line lines minute minutes pattern
phase phases problem ran result rework run running runs seconds session sessions step task test
tests time times work worked wrong
"""
_COMMON = FILLER | frozenset(_SHOP_TALK.split())
_WORD = lazy_regex(r"[^\W\d_][^\W_]+")
_CODE_TOKEN = lazy_regex(r"(?<![\w.-])(?:--?)?[A-Za-z_.][\w.-]{2,80}")
_CODE_SHAPE = lazy_regex(r"^--|\w[_.]\w\w|[a-z][A-Z][a-z]|^[A-Z]+\d{3}")


class Terms(NamedTuple):
    words: frozenset[str]
    code: frozenset[str]


def stems(text: str) -> list[str]:
    """The telling words, in order."""
    return [stem(word) for word in _WORD.findall(text.casefold()) if word not in _COMMON]


def code_tokens(text: str) -> frozenset[str]:
    quoted = _CODE_TOKEN.findall(" ".join(code_spans(text))) if "`" in text else ()
    # Most words are plain, and the token's regex is slow to say so.
    unusual = " ".join(word for word in text.split() if not (word.isalpha() and word.islower()))
    shaped = filter(_CODE_SHAPE.search, _CODE_TOKEN.findall(unusual))
    return frozenset({token.strip(".").casefold() for token in (*quoted, *shaped)} - _COMMON)


@lru_cache(maxsize=4096)
def terms(text: str) -> Terms:
    return Terms(frozenset(stems(text)), code_tokens(text))
