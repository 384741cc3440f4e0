"""Section names, field labels and cue words: the data that extraction runs on."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex

Table = Mapping[str, Sequence[str]]
_Phrase = tuple[frozenset[str], ...]

_MASKED = lazy_regex(r"`[^`]*`|https?://\S+|\[redacted\]")
_WORD = lazy_regex(r"\w+(?:[-./']\w+)*|[.;:,()—–⏳❌]|(?<= )--?(?= )")
_CLAUSE_BREAKS = frozenset([*".;:(—–-", "--", "but", "because", "then", "however"])
_NEGATION_REACH = 4
_ACCENT_OR_COUNTER = lazy_regex(r"[\u0300-\u036f]|^[一二三四五六七八九十]+[、.]")
_UNSPACED_SCRIPTS = "\u2e80"
_LEAD_WORDS = lazy_regex(r"^(?:(?:what|where we|things that|the|key|main|top|our|[a-e]|[ivx]+) )+")


class Wordings(NamedTuple):
    """Names that are laid over the vocabulary's own. A later table wins."""

    sections: Sequence[Table]
    fields: Sequence[Table]


@lru_cache(maxsize=4096)
def plain_label(text: str) -> str:
    """A heading or label without case, accents, emoji, numbering, markup or a bracketed aside."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("&", " and ")
    if not text.isascii():
        text = _ACCENT_OR_COUNTER.sub("", unicodedata.normalize("NFD", text))
    words = re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)|['’]", "", text))
    return " ".join(words[next((i for i, w in enumerate(words) if not w.isdigit()), 0) :])


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    text = _MASKED.sub(" _code_ ", text).lower().replace("’", "'")
    text = text.replace("can't", "cannot").replace("won't", "will not").replace("n't", " not")
    return tuple(_WORD.findall(text))


def _fits(choices: frozenset[str], word: str) -> bool:
    return word in choices or "*" in choices or ("#" in choices and word[0] in "123456789")


def _listed(tables: Sequence[Table]) -> Iterator[tuple[str, str]]:
    """Those that win come last: a later table's, and in one table those without a star."""
    for table in tables:
        pairs = ((key, name) for key, names in table.items() for name in names)
        yield from sorted(pairs, key=lambda pair: "*" not in pair[1])


class Vocabulary:
    """rules/vocabulary.yaml explains the notation."""

    def __init__(self, own: Wordings, cues: Table, formats: Mapping[str, Wordings]) -> None:
        self._name(own)
        self._formats, self._variants = formats, dict[str, Vocabulary]()
        self._cues: dict[str, dict[str, list[_Phrase]]] = {}
        for cue, phrases in cues.items():
            by_first_word = self._cues[cue] = {}
            for phrase in phrases:
                words = tuple(frozenset(word.split("/")) for word in phrase.lower().split())
                for first in words[0] if words else ():
                    by_first_word.setdefault(first, []).append(words[1:])

    def _name(self, wordings: Wordings) -> None:
        self._fields = {plain_label(name): field for field, name in _listed(wordings.fields)}
        self._exact: dict[str, str] = {}
        self._whole: dict[str, str] = {}
        partial: dict[str, str] = {}
        for role, name in _listed(wordings.sections):
            label = plain_label(name)
            self._whole[label] = role
            if "*" in name:
                # "^" and "$" pin the side that has no star.
                space = " " * (label < _UNSPACED_SCRIPTS)
                before, after = (
                    space if name[0] == "*" else "^ ",
                    space if name[-1] == "*" else " $",
                )
                partial[before + label + after] = role
            else:
                self._exact[label] = role
        self._partial = sorted(partial.items(), key=lambda entry: -len(entry[0]))

    def of(self, format: str) -> "Vocabulary":
        """With the meanings that names have in another format than Citadel's."""
        if format not in self._variants:
            variant = self._variants[format] = copy(self)
            variant._name(self._formats.get(format) or self._formats[""])
        return self._variants[format]

    def whole_role(self, heading: str) -> str | None:
        """The role of a heading that is a section's name and hardly a word more."""
        label = plain_label(heading)
        return self._whole.get(label) or self._whole.get(_LEAD_WORDS.sub("", label))

    def likely_role(self, heading: str) -> str | None:
        """The role by its whole name, else by one side of a dash or an "and", else by any words."""
        front, *rest = re.split(r"[:：(（]| [—–|/-] ", heading)
        first = re.split(r",| (?:&|and|et|und|y|e) ", front)[0]
        if self.whole_role(plain_label(front).rpartition(" ")[2]) == "timeline":
            return "timeline"  # Whatever it is the timeline of.
        named = map(self.whole_role, (heading, front, first))
        beside = map(self.whole_role, rest[:1])
        role = next(filter(None, named), None) or self.role(heading) or next(beside, None)
        return "failures" if role == "successes" and self.has("less", front) else role

    def role(self, heading: str, *, exact: bool = False) -> str | None:
        """What a section or a lead-in with this heading holds."""
        label = plain_label(heading)
        aside = re.search(r"\(([^()]{3,40})\)\W*$", heading)
        if aside and not exact and self._exact.get(plain_label(aside[1])) == "deferred":
            return "deferred"
        if exact or label in self._exact:
            return self._exact.get(label)
        front = plain_label(re.split(r":| [—–-] | / ", heading, maxsplit=1)[0])
        padded = f"^ {label} $ ^ {front} $"
        return self._exact.get(front) or next((r for n, r in self._partial if n in padded), None)

    def field(self, label: str) -> str | None:
        return self._fields.get(plain_label(label))

    def has(self, cue: str, text: str) -> bool:
        return any(self._spans(cue, _words(text)))

    def opens(self, cue: str, text: str) -> bool:
        return any(span.start == 0 for span in self._spans(cue, _words(text)))

    def only(self, cue: str, text: str) -> bool:
        """Whether the text is one such cue and nothing more."""
        words = tuple(word for word in _words(text) if word not in ".()")
        return any(len(span) == len(words) for span in self._spans(cue, words))

    def says(self, cue: str, text: str, *, but_not: str = "idiom") -> bool:
        """Whether the text asserts the cue: not negated, hypothetical or part of an idiom."""
        words = _words(text)
        spans = list(self._spans(cue, words))
        if not spans:
            return False
        idiom = {
            at for kind in {"idiom", but_not} for span in self._spans(kind, words) for at in span
        }
        negation = {span[-1] for span in self._spans("negation", words)}
        supposing = {span.start for span in self._spans("hypothetical", words)}
        clause, starts = 0, []
        supposed: list[bool] = []
        for at, word in enumerate(words):
            if word in _CLAUSE_BREAKS:
                clause = at + 1
            starts.append(clause)
            supposed.append(at > clause and (supposed[-1] or at - 1 in supposing))
        return any(
            span.start not in idiom
            and not supposed[span.start]
            and negation.isdisjoint(
                range(max(starts[span.start], span.start - _NEGATION_REACH), span.start)
            )
            and words[span.stop : span.stop + 2] not in ((":", "0"), (":", "none"))
            for span in spans
        )

    def _spans(self, cue: str, words: tuple[str, ...]) -> Iterator[range]:
        by_first_word = self._cues[cue]
        if "#" not in by_first_word and by_first_word.keys().isdisjoint(words):
            return
        counted = by_first_word.get("#", ())
        for at, word in enumerate(words):
            for rest in by_first_word.get(word) or (counted if word[0] in "123456789" else ()):
                following = words[at + 1 : at + 1 + len(rest)]
                if len(following) == len(rest) and all(map(_fits, rest, following)):
                    yield range(at, at + 1 + len(rest))
