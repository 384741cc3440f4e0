"""Approaches that the sources say worked, and observations that take no side."""

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.findings import Pattern
from analyzer.campaigns.read.note import FIELD_CHARS, LOG_ROLES, Note
from analyzer.text.prose import (
    beyond,
    capitalised,
    join_sentences,
    sentences,
    short_name,
    whole_sentences,
)
from analyzer.text.vocabulary import Vocabulary

# "When" is left out of the group, since the field is shown as "Applies when".
_CONDITION = lazy_regex(
    r"\b(?:[Ww]hen(?:ever)? |(?=for any |as long as ))([^,.;—–()]{8,160})(?=[,.;]|$)"
)


def is_complaint(note: Note, vocabulary: Vocabulary) -> bool:
    """Sort an item of a mixed list. Its opening decides; a success often recalls a failure."""
    statement = note.statement
    opening, *rest = sentences(statement.whole)
    if vocabulary.says("friction", opening) or vocabulary.opens("warning", opening):
        return True
    if vocabulary.says("praise", opening):
        return False
    if vocabulary.says("failure", opening) or "failure" in statement.fields:
        return True
    complaints = sum(
        vocabulary.says("friction", each) or vocabulary.says("failure", each) for each in rest
    )
    return complaints > sum(vocabulary.says("praise", each) for each in rest)


def _is_endorsed(note: Note, vocabulary: Vocabulary) -> bool:
    """Whether it says that something worked, or tells the reader to do it."""
    statement = note.statement
    opening, *rest = sentences(statement.whole)
    if "lesson" in statement.fields or "applies" in statement.fields:
        return True
    if vocabulary.opens("advice", opening) or vocabulary.has("obligation", opening):
        return True
    if vocabulary.says("praise", opening):
        return True
    praised = any(vocabulary.says("praise", each) for each in rest)
    return praised and not any(
        vocabulary.says(cue, each) for each in rest for cue in ("failure", "friction")
    )


def pattern(note: Note, vocabulary: Vocabulary) -> Pattern | None:
    if note.role in LOG_ROLES:
        return _praised_in_passing(note, vocabulary)
    mixed = note.role == "patterns" and not is_complaint(note, vocabulary)
    if not mixed and note.role not in ("successes", "observations"):
        return None
    endorsed = _is_endorsed(note, vocabulary) if mixed else note.role == "successes"
    title, body, fields, _ = note.statement
    name = short_name(title or note.statement.whole)
    told_fields = (
        fields.get(key) for key in ("happened", "reason", "outcome", "caught", "fix", "lesson")
    )
    description = join_sentences(title if title.rstrip(":") != name else None, body, *told_fields)
    condition = _CONDITION.search(title or "") or _CONDITION.match(description)
    return Pattern(
        id=note.id("P"),
        evidence=(note.passage.evidence, *note.stated_evidence),
        name=name,
        description=beyond(name, whole_sentences(capitalised(description), FIELD_CHARS)),
        applicability=fields.get("applies") or (condition[1] if condition else None),
        observation=not endorsed,
    )


def _praised_in_passing(note: Note, vocabulary: Vocabulary) -> Pattern | None:
    text = note.statement.whole
    if not vocabulary.says("worked", text) or text.endswith(":"):
        return None
    praise = next((each for each in sentences(text) if vocabulary.says("worked", each)), text)
    name = short_name(text if vocabulary.opens("pronoun", praise) else praise)
    description = whole_sentences(text if len(text) <= FIELD_CHARS else praise, FIELD_CHARS)
    return Pattern(
        id=note.id("P"),
        evidence=(note.showing("worked", vocabulary),),
        name=name,
        description=beyond(name, description),
    )
