"""What a piece of advice is about, and which way it points."""

import re
from functools import lru_cache
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.text.search_text import FILLER, words_of
from analyzer.text.stems import stem

# Each axis has sides, and each side its words. Advice on another side of an axis is reversed.
_AXES = {
    "with": ("with", "without"),
    "on": ("on enable activate", "off disable deactivate"),
    "when": ("inside within during while", "outside"),
    "more": ("more many increase raise higher high larger large bigger big longer long grow",
             "less few fewer decrease reduce lower low smaller small shorter short shrink"),
    "up": ("up upgrade above", "down downgrade below"),
    "first": ("first early earlier earliest", "last late later latest"),
    "new": ("new newer newest", "old older oldest"),
    "start": ("start resume", "stop pause"),
    "keep": ("keep add include allow accept permit",
             "remove drop delete exclude deny reject forbid"),
    "true": ("true", "false"),
    "max": ("max maximum most", "min minimum least"),
    "better": ("better faster", "worse slower"),
    "parallel": ("parallel concurrently", "sequential sequentially serial serially"),
    "manual": ("manual manually", "automatic automatically"),
    "same": ("same shared together", "separate different separately own"),
    "all": ("all every each", "some only"),
    "if": ("if when", "unless except"),
}  # fmt: skip
_SIDES = {
    stem(word): (axis, at)
    for axis, sides in _AXES.items()
    for at, words in enumerate(sides)
    for word in words.split()
}
# These are often mere grammar, so one that the other text lacks is no difference.
USUAL_SIDES = {"with": 0, "on": 0, "all": 0, "if": 0}
_SEQUENCE = 2
_NUMBERS = "zero one two three four five six seven eight nine ten".split()
_LABELS = frozenset("phase step session wave tier milestone sprint loop round rule issue".split())
_EMPTY = FILLER | {"avoid", "prefer", "otherwise", "don", "doesn", "didn", "isn", "aren", "won"}
_EMPTY -= set(_NUMBERS[2:])
_NEGATION = lazy_regex(
    r"\b(?:no|not|never|avoid|cannot|stop(?= \w+ing\b))\b|n['’]t\b|不|别|勿",
)
_REASON = lazy_regex(
    r",? (?:because|since|so that|otherwise|reason:) |, (?:or|so|as) | [—–] |;|\. "
)
# After a thing, and not after a verb, "not" only names the option that loses.
_LOSER = lazy_regex(
    r"(?:, (?:not|never|no)| vs\.?|(?<=\w)(?<!\bis)(?<!\bdo)"
    r"(?<!\bare|\bwas|\bdid|\bcan|\bmay|\bhas)"
    r"(?<!\bdoes|\bmust|\bwill|\bwere|\bhave)(?<!ould) not) "
)
_BETTER = r"(?:over|instead of|rather than|better than|in place of)"
# What comes first, is preferred or is the source, and then the other.
_ORDERS = (
    ("when", r"^before (?P<b>[^,]+),(?P<a>.+)"),
    ("when", r"^after (?P<a>[^,]+),(?P<b>.+)"),
    ("when", r"(?P<a>.+?) (?:before|then|ahead of|prior to) (?P<b>.+)"),
    ("when", r"(?P<b>.+?) after (?P<a>.+)"),
    ("prefer", rf"^{_BETTER} (?P<b>[^,]+),(?P<a>.+)"),
    ("prefer", rf"(?P<a>.+?) {_BETTER} (?P<b>.+)"),
    ("prefer", r"\breplac\w+ (?P<b>.+?) (?:with|by) (?P<a>.+)"),
    ("move", r"\bfrom (?P<a>.+?) (?:to|into) (?P<b>.+)"),
    ("move", r"\b(?:to|into) (?P<b>.+?) from (?P<a>.+)"),
)
_ORDERING = lazy_regex("before|after|then|ahead of|prior to|over|instead|than|place|from|replac")
_READ_CHARS = 600


class Order(NamedTuple):
    by: str
    first: frozenset[str]
    second: frozenset[str]


class Stance(NamedTuple):
    words: tuple[str, ...]
    """Every stem, in order."""
    subject: frozenset[str]
    negated: bool
    sides: frozenset[tuple[str, int]]
    figures: tuple[str, ...]
    order: Order | None


def main_clause(text: str) -> str:
    """Without its asides, and the reason that is given for it."""
    return _REASON.split(re.sub(r" ?\([^()]*\)", "", text[:_READ_CHARS]).casefold(), maxsplit=1)[0]


@lru_cache(maxsize=8192)
def stance(text: str) -> Stance:
    text = _LOSER.sub(" instead of ", text.casefold())
    main = main_clause(text)
    order = _order(main) if _ORDERING.search(main) else None
    negated = bool(_NEGATION.search(main))
    words = words_of(re.sub(r"\bstop(?= \w+ing\b)|[不别勿]", "", text))
    stems = tuple(map(stem, words))
    sides = {_SIDES[each] for each in stems if each in _SIDES}
    sides |= {("when", _SEQUENCE)} if order and order.by == "when" else set()
    sides |= {("proviso", 1)} if len(_NEGATION.findall(text)) > negated else set()
    figures, subject = [], set()
    for before, word, root in zip(["", *words], words, stems, strict=False):
        is_figure = word[0].isdigit() or word in _NUMBERS[2:]
        if is_figure and before not in _LABELS:
            figures.append(str(_NUMBERS.index(word)) if word in _NUMBERS else word)
        elif word not in _EMPTY and root not in _SIDES:
            subject.add(root)
    return Stance(stems, frozenset(subject), negated, frozenset(sides), tuple(figures), order)


def _order(clause: str) -> Order | None:
    for by, form in _ORDERS:
        if found := (re.match if form.startswith("(") else re.search)(form, clause):
            first, second = (
                frozenset(stem(word) for word in words_of(found[side]) if word not in _EMPTY)
                for side in "ab"
            )
            return Order(by, first - second, second - first)
    return None
