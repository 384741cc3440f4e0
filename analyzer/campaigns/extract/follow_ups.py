"""Work that the sources leave open."""

from analyzer.campaigns.findings import FollowUp
from analyzer.campaigns.read.note import FIELD_CHARS, LOG_ROLES, Note, is_nothing
from analyzer.text.prose import join_sentences, sentences, whole_sentences
from analyzer.text.vocabulary import Vocabulary


def follow_up(note: Note, vocabulary: Vocabulary) -> FollowUp | None:
    checked = note.passage.item.checked
    struck_out = note.passage.item.source.removeprefix("[ ] ").startswith("~~")
    if (
        checked
        or struck_out
        or vocabulary.opens("finished", note.statement.fields.get("status", ""))
    ):
        return None
    text = note.statement.whole
    listed = note.role in ("follow_ups", "deferred", "review")
    # Boxes under a phase heading are its plan, and finished campaigns leave them unticked.
    open_box = checked is False and note.role in LOG_ROLES and not note.passage.phase
    if not (listed or open_box):
        text = _left_open(note, vocabulary) if note.role in LOG_ROLES else ""
    if not text:
        return None
    return FollowUp(
        id=note.id("F"),
        evidence=(note.showing("undone", vocabulary),),
        text=whole_sentences(text, FIELD_CHARS),
    )


def _left_open(note: Note, vocabulary: Vocabulary) -> str:
    text = note.statement.whole
    if vocabulary.opens("next", text):
        wanted = text.partition(":")[2].strip()
        return "" if is_nothing(wanted, vocabulary) else wanted
    if text.endswith(":"):
        return ""
    said = sentences(text)
    at = next((at for at, each in enumerate(said) if vocabulary.says("undone", each)), None)
    if at is None:
        return ""
    # A short sentence needs the one before it to say what is left.
    leans = len(said[at].split()) < 12 and not vocabulary.says("journal", said[at - 1])
    return join_sentences(*said[at - 1 if at and leans else at : at + 1])
