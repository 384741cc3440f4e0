"""A passage that has been taken apart, ready for each kind of finding to judge."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from analyzer.base.evidence import Evidence, fingerprint
from analyzer.campaigns.read.outline import Outline, Passage, quote
from analyzer.campaigns.read.statement import Statement, read_statement
from analyzer.text.vocabulary import Vocabulary

FIELD_CHARS = 700
# Sections in which a finding is only ever told in passing.
LOG_ROLES = ("ledger", "notes", "completion")
_ID_WORDS = 12
_UNREAD_ROLES = (
    "header",
    "ignore",
    "scope",
    "status",
    "direction",
    "phases",
    "conditions",
    "phase",
)
_PLACEHOLDER = re.compile(r"\W*(?:\{[^{}]*\}|<[^<>]*>|n/?a)?\W*", re.IGNORECASE)


class Note(NamedTuple):
    passage: Passage
    statement: Statement
    key: str
    """From its opening words, so it holds when lines move or a later sentence changes."""

    @property
    def role(self) -> str:
        return self.passage.role

    def showing(self, cue: str, vocabulary: Vocabulary) -> Evidence:
        """A quote that holds the cue, however far into a long passage it comes."""
        return quote(self.passage.path, self.passage.item, lambda text: vocabulary.says(cue, text))

    def id(self, kind: str) -> str:
        return f"{kind}-{self.key}"


def read_notes(outline: Outline, vocabulary: Vocabulary) -> Iterator[Note]:
    seen: dict[str, int] = {}
    for passage in outline.passages:
        item = passage.item
        if passage.role in _UNREAD_ROLES or (item.kind == "code" and passage.role != "rules"):
            continue
        statement = read_statement(
            item if passage.whole else item._replace(children=()), vocabulary
        )
        if is_nothing(statement.whole, vocabulary):
            continue
        words = re.findall(r"\w+", (statement.title or statement.whole).casefold())
        opening = " ".join(words[:_ID_WORDS])
        if opening in seen:
            opening = " ".join(re.findall(r"\w+", statement.whole.casefold())) + "."
        seen[opening] = seen.get(opening, 0) + 1
        yield Note(passage, statement, fingerprint(opening, str(seen[opening])))


def is_nothing(text: str, vocabulary: Vocabulary) -> bool:
    """Whether it is a stand-in such as "(empty)" or "None needed, as …"."""
    if len(text) < 200 and _PLACEHOLDER.fullmatch(text):
        return True
    opening = re.split(r"[.,;:—–)]| - ", text[:80].lstrip("(_* "), maxsplit=1)[0]
    if vocabulary.only("nothing", opening):
        return True
    says_more = re.search(r"\b(?:but|so|because|should|must)\b", text.partition(". ")[0])
    return not says_more and vocabulary.opens("nothing_much", opening)
