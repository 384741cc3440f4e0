"""Lessons in the forms that `repeats` compares."""

from collections.abc import Iterator
from datetime import UTC, datetime

from analyzer.base.evidence import Evidence
from analyzer.repeats.identity import Claim
from analyzer.repeats.model import Episode, Sighting
from analyzer.store.model import Learning
from analyzer.store.statement import beyond_title
from analyzer.text.prose import join_sentences


def claim(learning: Learning) -> Claim:
    failure = learning.kind == "antipattern"
    detail = learning.solution or "" if failure else beyond_title(learning, learning.solution)
    # Format 1 had the outcome only in the text.
    reverted = learning.outcome == "reverted" or learning.text.endswith("(Outcome: reverted.)")
    return Claim(learning.title or learning.text, detail, failure, reverted)


def kept_apart(a: Learning, b: Learning) -> bool:
    """Of two lessons: a review has compared both, and left them two."""
    return bool(a.occasion and b.occasion)


def sightings(learning: Learning) -> Iterator[Sighting]:
    """One, or in format 1 one for each campaign that confirmed it."""
    story = join_sentences(learning.context, beyond_title(learning, learning.problem))
    evidence = next(iter(learning.evidence), Evidence(""))
    for at, slug in enumerate(learning.campaigns or [learning.id]):
        episode = Episode("", slug, None if at else _day(learning.date))
        title = learning.title or learning.text
        occasion = None if at else learning.occasion
        yield Sighting(
            episode, title, story, learning.solution, evidence, learning.id, occasion=occasion
        )


def _day(date: str) -> datetime | None:
    try:
        return datetime.fromisoformat(date).replace(tzinfo=UTC)
    except ValueError:
        return None
