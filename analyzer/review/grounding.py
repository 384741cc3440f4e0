"""Is each concrete thing in a model's wording there in the lines that it cites?

Concrete things are code spans, flags, paths, identifiers, hashes and numbers. A wrong cause in
plain words passes, which is why the knowledge file says whose wording it is.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal

from analyzer.base.errors import LearnError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.text.everyday import EVERYDAY
from analyzer.text.prose import code_spans, mask_code
from analyzer.text.stems import stem
from analyzer.text.terms import stems

_TYPOGRAPHY = str.maketrans('‘’“”"‐‑–—−', "'''''-----", "`*\\")
_COUNTS = {
    word: value
    for value, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen".split()
    )
} | {"twice": 2, "thrice": 3, "dozen": 12}
_TENS = dict(
    zip(
        "twenty thirty forty fifty sixty seventy eighty ninety".split(),
        range(20, 100, 10),
        strict=True,
    )
)
# These give a source's figure, but in a model's wording they are seldom meant as one.
_IMPLIED = {
    **dict.fromkeys(("once", "single", "first"), 1),
    **dict.fromkeys(("both", "pair", "second", "double", "doubled"), 2),
    "third": 3,
    "triple": 3,
    "fourth": 4,
    "fifth": 5,
    "hundred": 100,
    "thousand": 1000,
}
_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6}
_NUMBER = lazy_regex(
    r"(?<!\d)(?<!\d\.)(\d{1,3}(?:[,_]\d{3})+(?!\d)|\d+(?:\.\d+)*)(k\b|m\b| thousand| million)?"
    rf"|\b({'|'.join(_TENS)})(?:[- ]({'|'.join(list(_COUNTS)[1:10])}))?\b"
    rf"|\b({'|'.join(_COUNTS)})\b"
)
_TOKEN = lazy_regex(r"(?<![\w.~/$@-])(?:--?(?=[A-Za-z])|[~.$@]*/?)\w[\w./~@-]*", re.ASCII)
_HASH = lazy_regex(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,64}")
_NAME = lazy_regex(r"^[-.$@~/]|_|[a-z][A-Z]|[A-Za-z]\.\w\w|[A-Za-z]{2}\.\w|(?:^|-)[A-Za-z]+\d")
_PRODUCT, _SUBJECT = re.compile(r"[A-Z][A-Za-z]+\d*"), 3
_LEFT_OUT = lazy_regex(r"\.\.\.|<[\w -]+>|\[redacted\]")
# Less of an advice's words than this in the cited lines, and it is the model's own.
_GIVEN = 0.25


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return " ".join(text.casefold().split())


def _numbers(folded: str) -> Iterator[tuple[str, set[object]]]:
    """Each as it is written, with what it may stand for: 10m is minutes, or millions."""
    for found in _NUMBER.finditer(folded):
        digits, scale, tens, units, word = found.groups()
        if not digits:
            yield found[0], {_COUNTS[word] if word else _TENS[tens] + _COUNTS.get(units, 0)}
        elif digits.count(".") > 1:
            yield digits, {digits}
        else:
            value = Decimal(digits.replace(",", ""))
            scaled = value * _SCALES.get((scale or "").strip(), 1)
            yield found[0], {scaled, value} if scale == "m" else {scaled}


class Cited:
    def __init__(self, text: str, whole: str = "") -> None:
        """`whole` is all of the sources, which may name their subject without a citation."""
        self._text, self._whole = _folded(text), whole.casefold()
        self._words = set(re.findall(r"[^\W_]+", self._text))
        self._stems = set(stems(text))
        figures = re.sub(
            r"\w+", lambda word: "" if _HASH.fullmatch(word[0]) else word[0], self._text
        )
        self._numbers = {value for _, values in _numbers(figures) for value in values}
        self._numbers |= {_IMPLIED[word] for word in self._words & _IMPLIED.keys()}

    def check(self, fields: Mapping[str, str | None], *, suggestion: bool = False) -> bool:
        """Returns whether the advice is a suggestion. One that is called so is not checked."""
        unchecked = ("outcome", "avoidance" * suggestion)
        missing = [
            f"{field} has “{word}”"
            for field, text in fields.items()
            if field not in unchecked
            for word in dict.fromkeys(self.lacking(text or ""))
        ]
        if missing:
            raise LearnError(
                f"{'; '.join(missing[:6])}, which the cited lines do not. "
                "Cite the lines that have it, write it as they do, or leave it out."
            )
        advice = set(stems(fields.get("avoidance") or ""))
        return bool(advice) and (suggestion or len(advice & self._stems) < _GIVEN * len(advice))

    def lacking(self, wording: str) -> Iterator[str]:
        for span in code_spans(wording):
            if not self._has(span):
                yield span
        prose = "".join(
            char if char == masked and char != "`" else " "
            for char, masked in zip(wording, mask_code(wording), strict=True)
        )
        for token in (each.rstrip(".-") for each in _TOKEN.findall(prose)):
            if _is_concrete(token):
                prose = prose.replace(token, " ", 1)
                if not self._has_token(token):
                    yield token
        # Like "both", these point at things that are named, and count nothing.
        for written, values in _numbers(re.sub(r"\b(?:the|these|those) two\b", "", _folded(prose))):
            if written != "one" and not values & self._numbers:
                yield written

    def _has_token(self, token: str) -> bool:
        if _HASH.fullmatch(token):
            return any(word.startswith(token) for word in self._words)
        if self._has(token) or self._has(token.removesuffix("s")):
            return True
        if _PRODUCT.fullmatch(token) and self._whole.count(token.casefold()) >= _SUBJECT:
            return True
        # "read/write" is no path, and "JSONB-backed" is a name with a word after it.
        parts = re.split("[/-]" if re.fullmatch(r"\w+(?:[/-]\w+)+", token) else "$^", token)
        return len(parts) > 1 and all(
            self._has(part) or (not _is_concrete(part) and self._is_word(part, "/" in token))
            for part in parts
        )

    def _is_word(self, part: str, in_path: bool) -> bool:
        root = stem(part.casefold())
        known = not in_path or root in EVERYDAY or root in self._stems or not stems(part)
        return part.isalpha() and known

    def _has(self, code: str) -> bool:
        """Whole and in order. What the model marks as left out may be anything."""
        pieces = [each.strip() for each in _LEFT_OUT.split(_folded(code).removesuffix("()"))]
        return bool(re.search(".*?".join(map(_whole, filter(None, pieces))), self._text))


def _is_concrete(token: str) -> bool:
    """Figures are compared by value, and so are not tokens."""
    is_figure = not re.search("[A-Za-z]", token) or re.fullmatch(r"[~$]?\d[\d./-]*[\w/-]*", token)
    return bool(_HASH.fullmatch(token) or (not is_figure and ("/" in token or _NAME.search(token))))


def _whole(piece: str) -> str:
    """`--force` is not in `--force-with-lease`, nor `3.1` in `3.11`."""
    before = r"(?<![\w-])" if piece[0] == "-" else r"(?<![a-z\d])(?<![a-z\d]_)"
    after = r"(?![a-z\d]|_[a-z\d]" + r"|-\w" * (piece[0] == "-") + r"|\.\d" * piece[-1].isdigit()
    opens, ends = piece[0].isalnum() or piece[0] == "-", piece[-1].isalnum()
    return before * opens + re.escape(piece.rstrip("/") or piece) + (after + ")") * ends
