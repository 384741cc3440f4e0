"""A passage that has been taken apart, ready for each kind of finding to judge."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from analyzer.base.evidence import Evidence, fingerprint
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.outline import Passage, quote
from analyzer.campaigns.read.statement import Statement, read_statement
from analyzer.text.vocabulary import Vocabulary

FIELD_CHARS = 700
# Sections in which a finding is only ever told in passing.
LOG_ROLES = ("ledger", "notes", "completion")
_ID_WORDS = 12
_STATED_QUOTES = 3
_DENIAL_WORDS = 9
_EVIDENCE = lazy_regex(r"[*_ ]*Evidence(?: \(\w+\))?[*_]*:[*_]* *", re.IGNORECASE)
_OUR_LINK = lazy_regex(r"\[[^\]]*, line \d+\]\(")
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
_PLACEHOLDER = lazy_regex(r"\W*(?:\{[^{}]*\}|<[^<>]*>|n/?a)?\W*", re.IGNORECASE)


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

    @property
    def stated_evidence(self) -> tuple[Evidence, ...]:
        """What its own Evidence or "Caught by" label says, unless that is only a link."""
        item = self.statement.field_items.get("caught")
        if not item:
            return ()
        path, lines = self.passage.path, item.source.split("\n")
        at = next((at for at, line in enumerate(lines) if _EVIDENCE.match(line)), None)
        if at is None:
            return (quote(path, item),)
        own = [lines[at], *takewhile(lambda line: not line.startswith("**"), lines[at + 1 :])]
        said = _EVIDENCE.sub("", "\n".join(own), count=1)
        if said.strip():
            first = item.line + at + said.startswith("\n")
            found = [item._replace(line=first, source=said)]
        else:
            found = list(item.children[:_STATED_QUOTES])
        return tuple(quote(path, each) for each in found if not _OUR_LINK.match(each.source))

    def id(self, kind: str) -> str:
        return f"{kind}-{self.key}"


def read_notes(passages: Iterable[Passage], vocabulary: Vocabulary) -> Iterator[Note]:
    told = (
        (
            each,
            read_statement(
                each.item if each.whole else each.item._replace(children=()), vocabulary
            ),
        )
        for each in passages
        if each.role not in _UNREAD_ROLES and (each.item.kind != "code" or each.role == "rules")
    )
    return keyed(pair for pair in told if not is_nothing(pair[1].whole, vocabulary))


def keyed(told: Iterable[tuple[Passage, Statement]]) -> Iterator[Note]:
    seen: dict[str, int] = {}
    for passage, statement in told:
        words = re.findall(r"\w+", (statement.title or statement.whole).casefold())
        opening = " ".join(words[:_ID_WORDS])
        if opening in seen:
            opening = " ".join(re.findall(r"\w+", statement.whole.casefold())) + "."
        seen[opening] = seen.get(opening, 0) + 1
        yield Note(passage, statement, fingerprint(opening, str(seen[opening])))


def says_none(text: str, vocabulary: Vocabulary) -> bool:
    """Whether it is a short sentence that opens with "None", in any of our languages."""
    opening = re.match(r"\W*(\w+)\b(?! of\b)", text)
    if not opening or opening[1].lower() in ("nothing", "empty", "todo"):
        return False
    is_short = len(re.split(r"[.;—–]| - ", text[:200])[0].split()) < _DENIAL_WORDS
    return is_short and vocabulary.only("nothing", opening[1])


def is_nothing(text: str, vocabulary: Vocabulary) -> bool:
    """Whether it is a stand-in such as "(empty)" or "None needed, as …"."""
    if len(text) < 200 and _PLACEHOLDER.fullmatch(text):
        return True
    opening = re.split(r"[.,;:—–)。，]| - ", text[:80].lstrip("(_* "), maxsplit=1)[0]
    if vocabulary.only("nothing", opening):
        return True
    says_more = re.search(r"\b(?:but|so|because|should|must)\b", text.partition(". ")[0])
    return not says_more and vocabulary.opens("nothing_much", opening)
