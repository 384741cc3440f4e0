"""A few lessons as one short message."""

from collections.abc import Sequence
from typing import NamedTuple

from analyzer.store.model import Learning
from analyzer.store.statement import statement
from analyzer.text.prose import collapse, join_sentences, shorten

MOST_NOTES, MESSAGE_CHARS = 3, 1200
_SOURCE_CHARS = 220


class Note(NamedTuple):
    key: str
    """The id under which it is told only once."""
    wrong: str
    cure: str
    source: str
    detail: str = ""
    """More of what went wrong, if there is room."""
    guard: str = ""


def note_of(lesson: Learning, *, older: bool = False) -> Note:
    said = dict(statement(lesson))
    name = said.get("") or said.pop("Problem", "")
    name = f"Older, and contradicted by the above: {name}" if older else name
    source = ", ".join(
        filter(
            None, (lesson.id, lesson.place, lesson.corrected and f"edited at {lesson.corrected}")
        )
    )
    return Note(lesson.id, name, said.get("Solution", ""), source, said.get("Problem", ""))


def message(opening: str, notes: Sequence[Note], closing: str = "") -> str:
    """The room is shared out evenly, and what one note does not need goes to the next."""
    lines, left = [opening], MESSAGE_CHARS - len(opening) - len(closing) - 1
    for at, note in enumerate(notes):
        lines.append(_line(note, left // (len(notes) - at) - 1))
        left -= len(lines[-1]) + 1
    return "\n".join(filter(None, [*lines, closing]))


def _line(note: Note, room: int) -> str:
    source = f" ({collapse(note.source)[:_SOURCE_CHARS]})"
    room -= len(source) + len("- . Do: ……")
    wrong, cure = collapse(note.wrong), collapse(note.cure)
    wrong = shorten(wrong, max(room // 3, room - len(cure)))
    cure = shorten(cure, room - len(wrong))
    spare = room - len(wrong) - len(cure) - 3
    detail = shorten(collapse(note.detail), min(spare, 200)) if spare > 60 else ""
    return f"- {join_sentences(wrong, detail, cure and f'Do: {cure}')}{source}"
