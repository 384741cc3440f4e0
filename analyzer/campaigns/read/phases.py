"""A campaign's phases, from a table, a list or headings."""

import re
from collections.abc import Iterable

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.document import Section
from analyzer.campaigns.read.outline import PHASE_HEADING, Outline, Passage, quote
from analyzer.campaigns.sources import Phase, PhaseState
from analyzer.text.prose import plain
from analyzer.text.vocabulary import Vocabulary, plain_label

_NUMBER = lazy_regex(r"(?:phase |p)?(\d+(?:\.\d+)?[a-z]?)", re.IGNORECASE)
_NAME_COLUMNS = ("name", "title", "phase", "description", "goal", "summary", "task", "scope")
_TRAILING_STATE = lazy_regex(r"(.*\S) +(?:[(\[]([^()\[\]]*)[)\]]|[—–←-] ([^—–←]*))$")


def read_phases(outline: Outline, vocabulary: Vocabulary) -> tuple[Phase, ...]:
    """The first of the dialects that gives any phase."""

    def rows(role: str) -> Iterable[Phase | None]:
        found = (p for p in outline.passages if p.role == role and p.item.kind == "row")
        return (_from_row(passage, vocabulary, strict=role != "phases") for passage in found)

    bullets = [p for p in outline.passages if p.role == "phases" and p.item.kind == "bullet"]
    nested = {child.line for passage in bullets for child in passage.item.children}
    top = (passage for passage in bullets if passage.item.line not in nested)
    dialects = (
        rows("phases"),
        (_from_bullet(passage, at, vocabulary) for at, passage in enumerate(top, 1)),
        (_from_heading(section, outline, vocabulary) for section in outline.phase_sections),
        rows("conditions"),
    )
    return next(filter(None, (tuple(filter(None, dialect)) for dialect in dialects)), ())


def phase_state(status: str, vocabulary: Vocabulary) -> PhaseState | None:
    status = re.sub(r"^\W+", "", plain(status).replace("✅", "done ").replace("❌", "failed "))
    if vocabulary.says("reverted", status):
        return "reverted"
    if vocabulary.opens("failed", status):
        return "failed"
    if vocabulary.says("rework", status):
        return "rework"
    if vocabulary.opens("postponed", status):
        return "deferred"
    if vocabulary.opens("finished", status):
        return "completed"
    return "open" if vocabulary.opens("unfinished", status) else None


def _from_row(passage: Passage, vocabulary: Vocabulary, *, strict: bool) -> Phase | None:
    cells = [(plain_label(column), plain(cell)) for column, cell in passage.item.cells]
    status = next((cell for column, cell in cells if vocabulary.field(column) == "status"), None)
    if status is None and not any(column for column, _ in cells):
        status = next((cell for _, cell in reversed(cells) if phase_state(cell, vocabulary)), None)
    words = [(col, cell) for col, cell in cells if cell != status and not _NUMBER.fullmatch(cell)]
    by_column = dict(reversed(words))
    name = next((by_column[column] for column in _NAME_COLUMNS if by_column.get(column)), None)
    if strict and not (name and status):
        return None
    name = name or max((cell for _, cell in words), key=len, default="")
    numbered = _NUMBER.match(cells[0][1])
    name = re.sub(r"^\d+[a-z]?[.:] ", "", PHASE_HEADING.sub("", name, count=1) or name)
    notes = [cell for column, cell in words if vocabulary.field(column) == "notes"]
    state = phase_state(status or "", vocabulary)
    if state == "completed" and vocabulary.says("rework", " ; ".join(notes)):
        state = "rework"
    note = "; ".join(filter(None, [status, *notes]))
    number = numbered[1].lower() if numbered else None
    return Phase(number, name, state, note, passage.evidence) if name else None


def _from_bullet(passage: Passage, position: int, vocabulary: Vocabulary) -> Phase:
    text = plain(passage.item.text)
    status = {True: "done", False: "pending", None: ""}[passage.item.checked]
    if tagged := re.match(r"\[([^\[\]]*)\] *(.+)", text):
        status, text = tagged.groups()
    numbered = PHASE_HEADING.match(text)
    name, trailing = _split_state(text[numbered.end() :] if numbered else text, vocabulary)
    status = "; ".join(filter(None, (status, trailing)))
    number = numbered[1].lower() if numbered else str(position)
    return Phase(number, name or text, phase_state(status, vocabulary), status, passage.evidence)


def _from_heading(section: Section, outline: Outline, vocabulary: Vocabulary) -> Phase | None:
    heading = plain(section.heading)
    if not (numbered := PHASE_HEADING.match(heading)):
        return None
    name, status = _split_state(heading[numbered.end() :], vocabulary)
    lines = (line for item in section.items for line in item.text.split("\n"))
    for label, _, value in (plain(line).partition(":") for line in lines if ":" in line[:20]):
        if vocabulary.field(label) == "status":
            status = value.strip()
            break
    evidence = quote(outline.path, outline.heading_item(section))
    state = phase_state(status, vocabulary)
    return Phase(numbered[1].lower(), name or heading, state, status, evidence)


def _split_state(text: str, vocabulary: Vocabulary) -> tuple[str, str]:
    match = _TRAILING_STATE.match(text[:400])
    if match and phase_state(status := match[2] or match[3] or "", vocabulary):
        return match[1], status
    return text, ""
