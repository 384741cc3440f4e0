"""What the index keeps of each telling, to filter, order and search by."""

from typing import Any

from analyzer.store.claims import claim
from analyzer.store.events import Telling
from analyzer.store.groups import Member
from analyzer.store.keys import event_key, text_hash
from analyzer.store.model import CAMPAIGN, IMPORTED, USER_STATED, Learning, same_text
from analyzer.store.pen import page_name
from analyzer.text.search_text import index_text

_COPIED = ("layer", "kind", "key", "status", "confidence", "category", "namespace", "created")


def columns(member: Member, telling: Telling) -> dict[str, Any]:
    learning, said = member.learning, telling.said
    return {
        **{column: getattr(learning, column) for column in _COPIED},
        "telling": event_key(learning.id, learning.layer),
        "lesson": learning.same_as,
        "voice": member.is_voice,
        "standing": _standing(learning) if member.is_voice else 0,
        "project": learning.project and learning.project.casefold(),
        "tags": "\n".join(("", *learning.tags, "")).casefold(),
        "origin": origin(said),
        "path": said.evidence[0].path if said.evidence and said.source == CAMPAIGN else None,
        "page": page_name(said) if telling.here else None,
        "wording": text_hash(same_text(telling.learning.text)),
        "topic": text_hash(claim(said).topic),
    }


def origin(learning: Learning) -> str | None:
    """The campaign, or the imported knowledge file, that the lesson follows."""
    if learning.source == CAMPAIGN and learning.campaigns:
        return learning.campaigns[0]
    return learning.evidence[0].path if learning.source == IMPORTED and learning.evidence else None


def _standing(learning: Learning) -> int:
    """Above 0 for a lesson that holds whatever the task is. What a person stated comes first."""
    stated = learning.source == USER_STATED and learning.band != "hypothesis"
    if learning.status != "active" or not (stated or learning.band == "validated"):
        return 0
    cured = learning.kind == "antipattern" and bool(learning.solution)
    return 10_000 * stated + 1000 * cured + 20 * min(learning.strikes, 40) + learning.confidence


def word_columns(shown: Learning, own: Learning) -> dict[str, str]:
    """A telling is found by its own words, and by a correction that stands in for them."""
    both = (shown,) if shown.wording == own.wording else (shown, own)
    details = (text for each in both for text in (each.context, each.problem, each.solution))
    # What a person corrected must not be found by the quote that they disagreed with.
    quotes = (each.quote for each in (() if own.corrected else own.evidence))
    texts = {
        "text": (each.text for each in both),
        "details": details,
        "tags": (*own.tags, own.key),
        "evidence": (*quotes, own.campaign_title),
    }
    return {column: index_text(" ".join(filter(None, each))) for column, each in texts.items()}
