"""Failures, whether a section lists them or a log mentions them in passing."""

import re
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from analyzer.base.evidence import Evidence
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.extract.patterns import is_complaint
from analyzer.campaigns.findings import AntiPattern
from analyzer.campaigns.read.note import FIELD_CHARS, LOG_ROLES, Note, is_nothing
from analyzer.text.prose import (
    beyond,
    capitalised,
    join_sentences,
    mask,
    sentences,
    short_name,
    split_once,
    whole_sentences,
)
from analyzer.text.terms import terms
from analyzer.text.vocabulary import Vocabulary

_RECOUNTING_ROLES = (*LOG_ROLES, "decisions", "review")
_CHECKPOINT = lazy_regex(r"(?i)\W*checkpoint[\w -]{0,20}:")
_LESSON = lazy_regex(r"\b[Ll]esson\b[^:.\"]{0,40}(?::| is| was)(?: that)? (.+)")
_NAME_WORDS = 4
_SHORT_NOTE = 250


class _Account(NamedTuple):
    name: str
    done: str
    failure: str
    cure: str
    cost: str = ""


def antipattern(note: Note, vocabulary: Vocabulary, *, in_order: bool = True) -> AntiPattern | None:
    """Citadel tells what happened `in_order`: what was done first, and what came of it last."""
    if note.role == "failures" or (note.role == "patterns" and is_complaint(note, vocabulary)):
        account = _listed(note, vocabulary, in_order)
    elif note.role == "numbers" and (aside := _counted_aside(note, vocabulary)):
        story, cure = _split_cure([aside], vocabulary)
        account = _Account(short_name(story[0]), "", join_sentences(*story), join_sentences(*cure))
    elif _recounts_failure(note, vocabulary):
        account = _recounted(note, vocabulary)
    else:
        return None
    if not account:
        return None
    found = AntiPattern(
        id=note.id("A"),
        evidence=(note.showing("failure", vocabulary), *note.stated_evidence),
        name=account.name,
        what_was_done=_field(account.done),
        failure_mode=_field(account.failure),
        avoidance=_field(account.cure),
        cost=account.cost or None,
        listed_in=note.passage.path if note.role == "failures" else None,
    )
    return without_filler(found, vocabulary)


def without_filler(failure: AntiPattern, vocabulary: Vocabulary) -> AntiPattern:
    """Leave out a field that repeats the name, and a cure such as "Added." that tells nothing."""
    cure = failure.avoidance or ""
    has_code = bool(terms(cure).code or "`" in cure)
    bare = len(cure.split()) <= 2 and cure.isascii() and not has_code
    if bare and (vocabulary.has("repair", cure) or re.search(r"(?i)fix|done|yes", cure)):
        cure = ""
    return replace(
        failure,
        what_was_done=beyond(failure.name, failure.what_was_done),
        failure_mode=beyond(failure.name, failure.failure_mode),
        avoidance=beyond(failure.name, cure),
    )


def corroboration(note: Note, vocabulary: Vocabulary) -> Evidence | None:
    """A safety system's catch, or a count of blocks: support for an incident told elsewhere."""
    if note.role == "safety" and _fired(note, vocabulary):
        return note.passage.evidence
    counted = note.role == "numbers" and _count(note) and vocabulary.has("setback", _metric(note))
    return note.passage.evidence if counted else None


def _field(text: str) -> str | None:
    return whole_sentences(capitalised(text), FIELD_CHARS) or None


def _fired(note: Note, vocabulary: Vocabulary) -> bool:
    fields = note.statement.fields
    idle = fields.get("times", "").startswith("0") or vocabulary.has("idle", note.statement.whole)
    return (
        note.passage.item.kind != "paragraph"
        and not idle
        and not is_nothing(fields.get("happened", "caught"), vocabulary)
    )


def _metric(note: Note) -> str:
    return re.split(r"[|:]", note.passage.item.text, maxsplit=1)[0].strip("* ")


def _count(note: Note) -> re.Match[str] | None:
    return re.search(r"[|:][* ]*([1-9]\d*)\b[^(]{0,20}(?:\((.*)\))?", note.passage.item.text)


def _counted_aside(note: Note, vocabulary: Vocabulary) -> str | None:
    """The story behind a count of rework cycles, trips or repeated blocks."""
    count, metric = _count(note), _metric(note)
    if not (count and count[2] and vocabulary.has("setback", metric)):
        return None
    return count[2] if int(count[1][:9]) > 1 or not vocabulary.has("block", metric) else None


def _recounts_failure(note: Note, vocabulary: Vocabulary) -> bool:
    text = note.statement.whole
    if note.role == "breakers":
        return vocabulary.says("tripped", text)
    if note.role == "safety":
        return _fired(note, vocabulary) and vocabulary.has("breaker", note.statement.title)
    if note.role not in _RECOUNTING_ROLES or note.passage.item.checked is False:
        return False
    if vocabulary.opens("aside", text) or vocabulary.opens("next", text) or _CHECKPOINT.match(text):
        return False
    if note.role == "decisions":  # There, brackets describe the subject.
        mended = vocabulary.says("repair", text) or re.search(r"(?i)\b(?:found|fix|bug:)", text)
        return vocabulary.says("failure", mask(text), but_not="idiom" if mended else "fault")
    # A short note may keep its story in brackets; a long one keeps its inventory there.
    return vocabulary.says("failure", text if len(text) < _SHORT_NOTE else mask(text))


def _listed(note: Note, vocabulary: Vocabulary, in_order: bool) -> _Account | None:
    title, body, fields, _ = note.statement
    story = sentences(join_sentences(body, fields.get("happened")))
    cure = [_labelled_cure(fields, vocabulary)]
    if not cure[0]:
        story, cure = _split_cure(story, vocabulary, after_title=bool(title))
    lead = "" if body or "happened" in list(fields)[:1] else fields.get("failure")
    name = short_name(title or lead or next(iter(story), note.statement.whole))
    # "X now does Y" in a list of fixes gives the cure and leaves the fault unsaid.
    only_fix = not (title or cure or fields) and _only_cures(join_sentences(*story), vocabulary)
    if only_fix and re.search(r"(?i)fix", note.passage.heading):
        return None
    if cause := join_sentences(fields.get("failure"), fields.get("reason")):
        done, failure = story, [cause]
    elif "happened" in fields:
        done, failure = _split_story(story, vocabulary, default=len(story) - in_order)
        done, failure = (done, failure) if done else (story[:1], story[1:])
    else:
        done, failure = _split_story(story, vocabulary)
    # Where the story is one sentence, the title is what says how it went wrong.
    failure = failure or [title] * (short_name(title) != title.rstrip(":"))
    cost = fields.get("cost", "")
    free = not cost or is_nothing(cost, vocabulary) or cost.startswith("0")
    cost = "" if free else sentences(cost)[0]
    failure_mode = join_sentences(*failure, cost and f"Cost: {cost}")
    return _Account(name, join_sentences(*done), failure_mode, join_sentences(*cure), cost)


def _labelled_cure(fields: dict[str, str], vocabulary: Vocabulary) -> str:
    afterword = fields.get("infrastructure", "")
    lesson = _LESSON.search(afterword)
    unfixed = vocabulary.opens("no_advice", fields.get("fix", ""))
    built = "" if unfixed else afterword
    return join_sentences(
        _advice_in(fields.get("fix", ""), vocabulary),
        fields.get("lesson")
        or capitalised(sentences(lesson[1])[0] if lesson else _advice_in(built, vocabulary)),
    )


def _advice_in(text: str, vocabulary: Vocabulary) -> str:
    """Nothing if it says that there was no fix; else all but its remarks on what recurred."""
    if is_nothing(text, vocabulary) or vocabulary.opens("no_advice", text):
        return ""
    # In "None, but the guide should say so", the advice follows the "but".
    if vocabulary.opens("nothing", text):
        text = text.partition(" but ")[2]
    told = sentences(text)
    remarks = [
        each
        for each in told[1:]
        if vocabulary.opens("pronoun", each) and vocabulary.has("repeated", each)
    ]
    return " ".join(each for each in told if each not in remarks)


def _recounted(note: Note, vocabulary: Vocabulary) -> _Account:
    title, body, fields, _ = note.statement
    texts = (title, fields.get("decision"), body, fields.get("happened"), fields.get("failure"))
    noted = (fields.get(key) for key in ("reason", "notes", "outcome"))
    story = sentences(join_sentences(*texts, *noted)) or [note.statement.whole]
    if vocabulary.says("failure", status := fields.get("status", "")):
        story[0] = f"{story[0].rstrip('.')}: {status}."
    story, cure = _split_cure(story, vocabulary)
    done, failure = _split_story(story, vocabulary)
    # In a log the entry often opens with the remedy, and its reason is the failure.
    if done and not cure and vocabulary.says("repair", done[0]) and note.role == "decisions":
        done, cure = done[1:], done[:1]
    failure = failure or [note.statement.whole]
    failure[0] = _without_progress_report(failure[0], vocabulary)
    name = _failure_name(failure[0], story[0], vocabulary)
    avoidance = _labelled_cure(fields, vocabulary) or join_sentences(*cure[:2])
    # A log entry runs on about other things, so only the sentences next to the failure count.
    rules = [each for each in done if vocabulary.has("obligation", each)]
    done = [
        each for each in done[-2:] if each not in rules and not vocabulary.says("journal", each)
    ]
    sequel = takewhile(lambda each: not vocabulary.says("journal", each), failure[1:3])
    failure, avoidance = [failure[0], *sequel], avoidance or join_sentences(*rules[-1:])
    return _Account(name, join_sentences(*done), join_sentences(*failure), avoidance)


def _without_progress_report(sentence: str, vocabulary: Vocabulary) -> str:
    """From "Phase 1 complete: a, b, the cache was reverted", the part that tells the failure."""
    rest, reporting = sentence, False
    while halves := split_once(rest, r"; |: |, (?!while)(?:but )?"):
        if vocabulary.says("failure", halves[0]) or not vocabulary.says("failure", halves[1]):
            break
        reporting = reporting or vocabulary.says("journal", halves[0])
        rest = halves[1]
    return rest if reporting and len(rest.split()) >= _NAME_WORDS else sentence


def _failure_name(failure: str, opening: str, vocabulary: Vocabulary) -> str:
    """The fullest wording that fits, still tells the failure, and can stand alone."""
    wordings = [failure]
    for separator in (r"; |: |, but ", r" [—–] |, "):
        rest = failure
        while halves := split_once(rest, separator):
            wordings.append(rest := halves[1])
    for name in map(short_name, wordings):
        stands = len(name.split()) >= _NAME_WORDS and not vocabulary.opens("pronoun", name)
        if stands and vocabulary.says("failure", name):
            return name
    if vocabulary.opens("pronoun", failure) or len(failure.split()) < _NAME_WORDS:
        failure = opening if opening == failure else f"{opening.rstrip('.')}: {failure}"
    return short_name(failure)


def _split_story(
    story: list[str], vocabulary: Vocabulary, default: int = 0
) -> tuple[list[str], list[str]]:
    """What led up to the first sentence that reports a failure, and the rest."""
    turns = (
        at
        for at, each in enumerate(story)
        if vocabulary.says("failure", each) or (default and vocabulary.opens("turn", each))
    )
    turn = next(turns, default)
    return story[:turn], story[turn:]


def _split_cure(
    story: list[str], vocabulary: Vocabulary, *, after_title: bool = False
) -> tuple[list[str], list[str]]:
    """Take out the sentences, or the last clause, that say how it was put right."""
    cures = partial(_only_cures, vocabulary=vocabulary)
    before, after = _split_story(story, vocabulary)
    opening = after[0] if after_title and after and not before else ""
    if vocabulary.opens("advice", opening) or (
        opening and cures(opening) and vocabulary.opens("repair", opening)
    ):
        return [], after
    told, cure = after[:1], []
    if told and (halves := split_once(told[0], r"; | [—–-] |, so ", 3)) and cures(halves[1]):
        told, cure = [halves[0] + "."], [halves[1]]
    for sentence in after[1:]:
        (cure if cures(sentence) or vocabulary.opens("choice", sentence) else told).append(sentence)
    return before + told, cure


def _only_cures(text: str, vocabulary: Vocabulary) -> bool:
    if vocabulary.field(" ".join(text.split()[:2])) == "fix":  # "The fix was to …"
        return True
    if re.match(r"(?i)\w+ by ", text) and vocabulary.opens("repair", text):  # "Fixed by …"
        return True
    mends = vocabulary.says("repair", text) or vocabulary.opens("advice", text)
    return mends and not vocabulary.says("failure", text)
