"""Findings from the lists of a write-up, in which every entry is one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.extract.antipatterns import antipattern
from analyzer.campaigns.extract.decisions import decision
from analyzer.campaigns.extract.follow_ups import follow_up
from analyzer.campaigns.extract.patterns import is_complaint, pattern
from analyzer.campaigns.findings import Finding, Findings
from analyzer.campaigns.read.document import Item
from analyzer.campaigns.read.entries import label_of
from analyzer.campaigns.read.note import Note, is_nothing, keyed, says_none
from analyzer.campaigns.read.outline import Passage
from analyzer.campaigns.read.statement import Statement, prose_of, read_statement
from analyzer.text.prose import join_sentences, plain, sentences
from analyzer.text.similarity import likeness, overlap
from analyzer.text.terms import terms
from analyzer.text.vocabulary import Vocabulary

F = TypeVar("F", bound=Finding)
_BOOKKEEPING = ("aside", "status", "date", "started", "completed", "files", "times", "confidence")
_TO_FILL_IN = lazy_regex(r"\W*(?:\[[^\[\]]*\]\W*|\{+[^{}]*\}+\W*)+|([*_])[^*_]+\1")
_DIALOGUE = lazy_regex(r"\W*\w+ \([\w /-]+\)\W{1,4} ?[\"“]")
_TAG = lazy_regex(r"^\[[^\[\]]{1,40}\](?!\() *(?=\S)")
_NEIGHBOURS = 30


def listed_findings(
    passages: Iterable[Passage], vocabulary: Vocabulary, *, only_list: bool = False
) -> Findings:
    """`only_list` says that the file has no other list than its lessons, so failures are there."""
    every = (each for passage in passages for each in _with_its_tasks(passage, vocabulary))
    told = filter(None, (_entry(passage, vocabulary) for passage in every))
    return findings_of_notes(list(keyed(told)), vocabulary, only_list=only_list)


def findings_of_notes(notes: list[Note], vocabulary: Vocabulary, *, only_list: bool) -> Findings:
    notes = [
        note._replace(passage=note.passage._replace(role=_kind(note, vocabulary, only_list)))
        for note in notes
    ]
    return Findings(
        _told_once((note, pattern(note, vocabulary)) for note in notes),
        _told_once(
            (n, antipattern(n, vocabulary, in_order=False)) for n in notes if n.role == "failures"
        ),
        _told_once((note, decision(note, vocabulary, in_log=False)) for note in notes),
        _told_once((n, follow_up(n, vocabulary)) for n in notes if n.role != "deferred"),
    )


def is_empty(item: Item, vocabulary: Vocabulary) -> bool:
    """Code, a picture, a gap in a template, or a way to say that there is nothing."""
    text = prose_of([item])
    if not text or (not item.children and _TO_FILL_IN.fullmatch(item.text[:400])):
        return True
    return is_nothing(text, vocabulary) or (
        item.kind == "paragraph" and says_none(text, vocabulary)
    )


def is_done(item: Item, vocabulary: Vocabulary) -> bool:
    if item.checked is not None:
        return item.checked
    cells = [plain(cell) for _, cell in item.cells]
    ticked = any(text.startswith(("✅", "✔", "☑", "[x]")) for text in (item.text, *cells))
    marked = re.search(r"(?:\bDONE|\([Dd]one\)|✅)\W*$", item.text)
    status = read_statement(item, vocabulary).fields.get("status", "")
    return ticked or bool(marked) or vocabulary.opens("finished", status)


def _is_task(item: Item, vocabulary: Vocabulary) -> bool:
    label = label_of(item) if item.kind != "row" else None
    if not label or vocabulary.field(label.name) != "title":
        return False
    return vocabulary.whole_role(label.name) == "follow_ups"


def _with_its_tasks(passage: Passage, vocabulary: Vocabulary) -> Iterator[Passage]:
    """An entry's "Action: …" is work that is still to do."""
    yield passage
    for child in passage.item.children if passage.role in ("failures", "findings") else ():
        if _is_task(child, vocabulary):
            yield passage._replace(role="follow_ups", item=child)


def _entry(passage: Passage, vocabulary: Vocabulary) -> tuple[Passage, Statement] | None:
    item = passage.item
    if is_empty(item, vocabulary) or _DIALOGUE.match(item.text) or _denies_its_heading(passage):
        return None
    if passage.role == "follow_ups" and is_done(item, vocabulary):
        return None
    title, body, fields, field_items = read_entry(item, vocabulary)
    fields = {name: text for name, text in fields.items() if name not in _BOOKKEEPING}
    title = _TAG.sub("", title)
    label, colon, rest = title.partition(":")
    if colon and vocabulary.only("entry_label", re.sub(r" #?\d+$", "", label)):
        title = rest.strip()
    # Beside a title, "Action" says what to do about it, and "Pattern" what keeps happening.
    other, labelled = fields.pop("title", ""), field_items.get("title")
    if labelled and _is_task(labelled, vocabulary) and passage.role != "follow_ups":
        fields.setdefault("lesson" if "lesson" in fields else "fix", other)
    else:
        body = join_sentences(body, other)
    statement = Statement(title, body, fields, field_items)
    return None if is_nothing(statement.whole, vocabulary) else (passage, statement)


def _denies_its_heading(passage: Passage) -> bool:
    """As does "No new technical debt" under Technical Debt."""
    words = plain(passage.item.text[:80]).casefold().split()
    if words[:1] not in (["no"], ["zero"]):
        return False
    subjects = re.findall(r"\w{3,}s\b|debt", passage.heading.casefold())
    named = any(word.strip(".,:") in subjects for word in words[1:5])
    return named or (passage.role == "follow_ups" and passage.item.kind == "paragraph")


def read_entry(item: Item, vocabulary: Vocabulary) -> Statement:
    """In `| Action item | Type | Owner | Bug |`, only the first column names the entry."""
    naming = [at for at, cell in enumerate(item.cells) if vocabulary.field(cell[0]) == "title"]
    cells = tuple(cell for at, cell in enumerate(item.cells) if at not in naming[1:])
    told = read_statement(item._replace(cells=cells), vocabulary)
    # In "The `retry()` pattern: wrap each call", the label is part of a sentence.
    text = plain(item.text) if item.kind in ("bullet", "paragraph") else ""
    if told.title and text.startswith(told.body[:20] or "\0") and not text.startswith(told.title):
        return told._replace(title="", body=f"{told.body}: {told.title}")
    return told


def _kind(note: Note, vocabulary: Vocabulary, only_list: bool) -> str:
    """Which of the plain lists an entry of a mixed one belongs to."""
    fields, text = note.statement.fields, note.statement.whole
    opening = sentences(text)[0].partition(" — ")[0]
    match note.role:
        case "attempts":
            return "failures"
        case "lucky":
            return "observations"
        case "findings":
            praised = vocabulary.says("praise", opening) and not is_complaint(note, vocabulary)
            return "patterns" if praised else "failures"
        case "deviations":
            mended = fields.keys() & {"failure", "fix"} or vocabulary.says("failure", text)
            return "failures" if mended or "[Rule " in note.passage.item.text else "decisions"
        case "readiness":
            blocks = vocabulary.says("blocker", f"{note.passage.heading} ; {text}")
            return "follow_ups" if blocks and not re.search(r"(?i)\bnone\b", text) else "ignore"
        case "patterns" if "failure" in fields or (
            only_list and _tells_a_mistake(note, vocabulary)
        ):
            return "failures"
        case "patterns" if is_complaint(note, vocabulary):
            # Beside a list of failures, a lesson mostly draws the moral of one of them.
            told = vocabulary.says("failure", opening) or vocabulary.says("friction", opening)
            told = told or (only_list and vocabulary.says("failure", text))
            if vocabulary.opens("advice", opening) and not told:
                return "successes"
            return "failures" if told or only_list else "observations"
    return note.role


def _tells_a_mistake(note: Note, vocabulary: Vocabulary) -> bool:
    fields, item = note.statement.fields, note.passage.item
    labels = filter(None, map(label_of, (item, *item.children)))
    if any(vocabulary.whole_role(label.name) in ("failures", "cause") for label in labels):
        return True
    return "fix" in fields or (
        "lesson" in fields and bool(note.statement.body or "happened" in fields)
    )


def _told_once(found: Iterable[tuple[Note, F | None]]) -> tuple[F, ...]:
    """An entry that another section repeats gains its quote."""
    kept: list[F] = []
    told: list[tuple[str, frozenset[str]]] = []
    by_word: defaultdict[str, list[int]] = defaultdict(list)
    for note, finding in found:
        if not finding:
            continue
        heading, words = note.passage.heading, terms(note.statement.whole).words
        near = sorted({at for word in words for at in by_word[word][-_NEIGHBOURS:]})
        alike = (at for at in near if told[at][0] != heading and _same(words, told[at][1]))
        if (at := next(alike, None)) is not None:
            kept[at] = replace(kept[at], evidence=kept[at].evidence + finding.evidence[:1])
            continue
        for word in words:
            by_word[word].append(len(kept))
        told.append((heading, words))
        kept.append(finding)
    return tuple(kept)


def _same(a: frozenset[str], b: frozenset[str]) -> bool:
    # A long entry holds most of the words of many a short one.
    return a == b or (len(a & b) > 3 and overlap(a, b) >= 0.7 and likeness(a, b) >= 0.3)
