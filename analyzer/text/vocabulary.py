"""Section names, field labels and cue words: the data that extraction runs on."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

Table = Mapping[str, Sequence[str]]
_Phrase = tuple[frozenset[str], ...]

_MASKED = re.compile(r"`[^`]*`|https?://\S+|\[redacted\]")
_WORD = re.compile(r"\w+(?:[-./']\w+)*|[.;:,()—–⏳❌]|(?<= )--?(?= )")
_CLAUSE_BREAKS = frozenset([*".;:(—–-", "--", "but", "because", "then", "however"])
_NEGATION_REACH = 4


def plain_label(text: str) -> str:
    """A heading or label without case, emoji, numbering, markup or a bracketed aside."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("&", " and ")
    words = re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)|['’]", "", text))
    return " ".join(words[next((i for i, w in enumerate(words) if not w.isdigit()), 0) :])


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    text = _MASKED.sub(" _code_ ", text).lower().replace("’", "'")
    text = text.replace("can't", "cannot").replace("won't", "will not").replace("n't", " not")
    return tuple(_WORD.findall(text))


def _fits(choices: frozenset[str], word: str) -> bool:
    return word in choices or "*" in choices or ("#" in choices and word[0] in "123456789")


class Vocabulary:
    """rules/vocabulary.yaml explains the notation."""

    def __init__(self, sections: Table, fields: Table, cues: Table) -> None:
        self._fields = {plain_label(name): field for field in fields for name in fields[field]}
        self._exact: dict[str, str] = {}
        self._partial: list[tuple[str, str]] = []
        for role, names in sections.items():
            for name in names:
                if "*" in name:
                    # "^" and "$" pin the side that has no star.
                    before, after = "^" * (name[0] != "*"), "$" * (name[-1] != "*")
                    self._partial.append((f"{before} {plain_label(name)} {after}", role))
                else:
                    self._exact[plain_label(name)] = role
        self._partial.sort(key=lambda entry: -len(entry[0]))
        self._cues: dict[str, dict[str, list[_Phrase]]] = {}
        for cue, phrases in cues.items():
            by_first_word = self._cues[cue] = {}
            for phrase in phrases:
                words = tuple(frozenset(word.split("/")) for word in phrase.lower().split())
                for first in words[0] if words else ():
                    by_first_word.setdefault(first, []).append(words[1:])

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
