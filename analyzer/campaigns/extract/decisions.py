"""Choices and the reasons given for them."""

import re

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.findings import Decision, Outcome
from analyzer.campaigns.read.note import FIELD_CHARS, Note
from analyzer.text.prose import join_sentences, mask, sentences, split_once, whole_sentences
from analyzer.text.vocabulary import Vocabulary

_BECAUSE = r",? (?:because|since(?! \d| then| the (?:start|last))|so that|weil) "
_DASH = r" [—–] | --? "
_PURPOSE = (
    r",? (?=so (?!far)|(?:in order )?to (?:avoid|keep|prevent|reduce|save|ensure) |due to "
    r"|for (?:better|maximum|backward|simplicity|speed|safety|consistency))"
)
_PHASE = lazy_regex(r"\bphase (\d+(?:\.\d+)?[a-z]?)\b", re.IGNORECASE)
_PHASE_TAG = lazy_regex(r"^(?:Phase|Session|Wave) \d+[a-z]? ?[—–:-] ")


def decision(note: Note, vocabulary: Vocabulary, *, in_log: bool = True) -> Decision | None:
    """A log mixes its decisions with reports of progress."""
    if note.role not in ("decisions", "rejected", "deferred"):
        return None
    title, body, fields, _ = note.statement
    if in_log and note.role == "decisions" and _is_journal(note, vocabulary):
        return None
    body = _PHASE_TAG.sub("", join_sentences(fields.get("decision"), body, fields.get("happened")))
    what, why = _split_reason(title, body, fields.get("reason"), vocabulary)
    if not what and not in_log:
        what, why = note.statement.whole, None
    if not what:
        return None
    if note.role != "decisions" and not vocabulary.has("setting_aside", what[:60]):
        what = f"{note.role.capitalize()}: {what}"
    phase = _PHASE.search(note.statement.text[:120])
    return Decision(
        id=note.id("D"),
        evidence=(note.passage.evidence,),
        decision=whole_sentences(what, FIELD_CHARS // 2),
        rationale=whole_sentences(why, FIELD_CHARS) if why else None,
        outcome=_stated_outcome(note, what, vocabulary),
        rejected=note.role == "rejected",
        phase=phase[1].lower() if phase else note.passage.phase,
    )


def _is_journal(note: Note, vocabulary: Vocabulary) -> bool:
    opening = sentences(note.statement.whole)[0]
    if vocabulary.has("choice", opening):
        return False
    if vocabulary.says("failure", opening):
        return not any(vocabulary.has(cue, note.statement.whole) for cue in ("choice", "repair"))
    return vocabulary.says("journal", opening) and vocabulary.has("routine", opening)


def _split_reason(
    title: str, body: str, labelled: str | None, vocabulary: Vocabulary
) -> tuple[str, str | None]:
    title = title.rstrip(":")
    if labelled:
        return _titled(title, body), labelled
    if not body:
        title, body = "", title
    # A title that is a whole choice leaves the text below it to be the reason.
    refusal = vocabulary.opens("negation", title)
    if title and (refusal or vocabulary.has("choice", title) or len(title.split()) > 4):
        return title, body
    first, *rest = sentences(body) or [""]
    # "X failed. Used Y." decides on Y because of X.
    remedies = (
        each
        for each in rest
        if vocabulary.opens("choice", each) or vocabulary.opens("repair", each)
    )
    if vocabulary.says("failure", first) and (remedy := next(remedies, None)):
        return _titled(title, remedy), first
    if halves := _reason_within(first, vocabulary):
        return _titled(title, halves[0]), join_sentences(halves[1], *rest)
    for at, sentence in enumerate(rest[:2]):
        if halves := split_once(sentence, _BECAUSE) or split_once(sentence, _PURPOSE, 2):
            what = join_sentences(first, *rest[:at], halves[0])
            return _titled(title, what), join_sentences(halves[1], *rest[at + 1 :])
        if vocabulary.has("reason", mask(sentence)):
            return _titled(title, join_sentences(first, *rest[:at])), join_sentences(*rest[at:])
    if halves := _bracketed_reason(first, vocabulary):
        return _titled(title, join_sentences(halves[0], *rest)), halves[1]
    return _titled(title, body), None


def _titled(title: str, text: str) -> str:
    return f"{title}: {text}" if title and text else title or text


def _reason_within(sentence: str, vocabulary: Vocabulary) -> tuple[str, str] | None:
    marked = filter(None, (split_once(sentence, sign) for sign in (_BECAUSE, _DASH)))
    halves = min(marked, key=lambda pair: len(pair[0]), default=None)
    if halves := halves or split_once(sentence, _PURPOSE, 2):
        return halves
    for sign, needed in (("; ", 2), (": ", 4)):
        halves = split_once(sentence, sign, needed)
        if not halves or vocabulary.opens("choice", halves[1]):
            continue
        # After a colon comes more often the detail of a choice than its reason.
        if vocabulary.has("reason", halves[1]) or (
            sign == "; " and vocabulary.opens("choice", halves[0])
        ):
            return halves
    return None


def _bracketed_reason(sentence: str, vocabulary: Vocabulary) -> tuple[str, str] | None:
    aside = re.search(r" \(((?:[^()]|\([^()]*\))*)\)\.?$", sentence)
    # Brackets more often hold a list, a name or the rejected option than a reason.
    words = mask(aside[1]).replace("\0", "").split() if aside else []
    clause = aside and len(words) > 3 and aside[1].count(",") < 2
    reasons = aside and (clause or vocabulary.has("reason", aside[1]))
    explains = aside and reasons and not vocabulary.opens("contrast", aside[1])
    if aside and explains and mask(sentence).rstrip(".").endswith("\0"):
        return sentence[: aside.start()], aside[1]
    return None


def _stated_outcome(note: Note, what: str, vocabulary: Vocabulary) -> Outcome | None:
    fields = note.statement.fields
    stated = fields.get("outcome") or fields.get("status") or ""
    if vocabulary.says("reverted", stated) or vocabulary.says("taken_back", note.statement.whole):
        return "reverted"
    if vocabulary.says("rework", stated):
        return "rework"
    main_clause = re.split(r"[;,:]", mask(what.removeprefix("Deferred: ")), maxsplit=1)[0]
    if note.role == "deferred" or vocabulary.says("deferral", f"{stated} ; {main_clause}"):
        return "deferred"
    return "completed" if vocabulary.opens("finished", stated) else None
