"""The few sentences of a task's summary that will still be true next time."""

import re
from collections.abc import Iterator

from analyzer.base.lazy_regex import lazy_regex
from analyzer.store.model import Learning, text_id
from analyzer.text.prose import capitalised, plain, sentences
from analyzer.text.terms import terms
from analyzer.text.vocabulary import Vocabulary

SHORTEST_SUMMARY = 200
MOST_CAPTURED = 3
_LEAST_CONFIDENCE = 5
_LONGEST_SUMMARY = 200_000
# What a client wraps round the agent's words, and what it writes when it compacts a conversation.
_WRAPPED = lazy_regex(r"(?ms)^[ \t]*<([a-z][\w:-]*)(?: [^<>\n]*)?>.*?(?:</\1>|\Z)")
_COMPACTION = lazy_regex(
    r"\A\s*<(?:analysis|summary)>|continued from a previous conversation|Primary Request and Intent"
)
_TO_THE_READER = lazy_regex(
    r"(?i)(?:now,? |note that )?you(?:'ll| will)? (?:must|need|have|should|can|may|might)"
)
_KINDS = {
    "preference": "preference",
    "dead_end": "antipattern",
    "chosen": "decision",
    "convention": "pattern",
}


def distil(summary: str, vocabulary: Vocabulary) -> list[Learning]:
    """Every durable sentence, the surest first."""
    if len(summary.strip()) < SHORTEST_SUMMARY or _COMPACTION.search(summary[:2000]):
        return []
    found = filter(None, (_learning(each, vocabulary) for each in _sentences(summary)))
    return sorted(found, key=lambda learning: -learning.confidence)


def _sentences(summary: str) -> Iterator[str]:
    prose = re.sub(r"(?ms)^\s{0,3}```.*?(?:^\s{0,3}```|\Z)", "", summary[-_LONGEST_SUMMARY:])
    prose = _WRAPPED.sub("", prose)
    for block in re.split(r"\n[ \t]*(?:\n|(?=[-*+#|>] |\d+[.)] ))|(?<=[.!?:])\n", prose):
        if not block.lstrip().startswith(("#", "|", ">")):
            yield from sentences(plain(re.sub(r"^\s*(?:[-*+]|\d+[.)]) +", "", block)))


def _learning(sentence: str, vocabulary: Vocabulary) -> Learning | None:
    if not 5 <= len(sentence.split()) <= 60 or sentence.endswith(("?", ":", "!")):
        return None
    leans_back = vocabulary.opens("pronoun", sentence) and not vocabulary.has(
        "convention", sentence
    )
    if leans_back or vocabulary.has("chatter", sentence):
        return None
    if _TO_THE_READER.match(sentence) or vocabulary.has("progress", sentence):
        return None
    explained = vocabulary.has("explanation", sentence)
    kind = next((kind for cue, kind in _KINDS.items() if vocabulary.has(cue, sentence)), None)
    if explained and vocabulary.says("failure", sentence) and kind != "decision":
        kind = "antipattern"
    if not kind:
        return None
    # Advice that names nothing of this project is generic, and the agent knows it already.
    specific = bool(terms(sentence).code or re.search(r"(?<=[a-z,] )[A-Z]\w|\d", sentence))
    confidence = 4 + specific + explained + (kind in ("preference", "decision"))
    if confidence < _LEAST_CONFIDENCE:
        return None
    text = capitalised(sentence.rstrip(".") + ".")
    return Learning(text_id(text), kind, text, confidence)
