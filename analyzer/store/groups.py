"""Several tellings of one lesson become one lesson, with all of their evidence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.repeats.identity import relate
from analyzer.repeats.incidents import independent
from analyzer.store.claims import claim, sightings
from analyzer.store.events import Telling
from analyzer.store.model import Learning

_UNCONFIRMED = 6


class Member(NamedTuple):
    learning: Learning
    """In its own words and under its own id, with what the whole group adds."""
    is_voice: bool
    """Whether these are the words by which the lesson is listed."""


def members(tellings: Sequence[Telling]) -> Iterator[Member]:
    """`tellings` must hold everything that any of them is linked to."""
    for group in linked(tellings):
        active = sorted((t for t in group if t.learning.status == "active"), key=_seniority)
        alone = group if len(active) < 2 else [t for t in group if t.learning.status != "active"]
        yield from (Member(_single(each.learning), True) for each in alone)
        if len(active) > 1:
            yield from _gathered(active)


def linked(tellings: Sequence[Telling]) -> list[list[Telling]]:
    """A link is void once an edit has made one side the opposite of the other."""
    by_id = {each.learning.id: each for each in tellings}
    leader = {id: id for id in by_id}

    def top(id: str) -> str:
        while leader[id] != id:
            leader[id] = id = leader[leader[id]]
        return id

    for id, telling in by_id.items():
        for other in filter(None, map(by_id.get, telling.repeats)):
            if relate(claim(telling.learning), claim(other.learning)) != "opposite":
                leader[top(id)] = top(other.learning.id)
    groups: defaultdict[str, list[Telling]] = defaultdict(list)
    for id, telling in by_id.items():
        groups[top(id)].append(telling)
    return list(groups.values())


def _seniority(telling: Telling) -> tuple[object, ...]:
    """The first to be stored names the lesson, so no later arrival changes its id."""
    first = next(each for each in telling.history if each.name in ("stored", "found"))
    return first.at if first.name == "found" else "", telling.learning.age


def _single(learning: Learning) -> Learning:
    """Format 1 noted the campaigns that confirmed a lesson on its own row."""
    return (
        learning._replace(strikes=len(learning.campaigns)) if learning.campaigns[1:] else learning
    )


def _gathered(group: list[Telling]) -> Iterator[Member]:
    head = group[0].learning
    told = sorted((each.learning for each in group), key=lambda each: each.age)
    strikes = len(independent([seen for each in told for seen in sightings(each)]))
    events = sorted((event for each in group for event in each.history), key=lambda e: e.at)
    confidence = max(each.confidence for each in told)
    if strikes > 1:
        confidence = max(confidence, min(10, min(confidence, _UNCONFIRMED) + strikes))
    # A figure that a person gave stands until the lesson is confirmed again.
    news = [each for each in events if each.name in ("confirmed", "repeats")]
    confidence = (news[-1].fields.get("confidence") if news else None) or confidence
    confirmations = [each.at for each in news if strikes > 1]
    campaigns = tuple(dict.fromkeys(slug for each in told for slug in each.campaigns))
    corrected = [each for each in told if each.corrected]
    cured = [each for each in told if each.kind == "antipattern" and each.solution]
    voice = (corrected or cured or [head])[-1]
    evidence = [quote for each in reversed(told) for quote in each.evidence]
    for each in told:
        words = voice if corrected else each
        whole = words._replace(
            id=each.id,
            layer=each.layer,
            occasion=each.occasion,
            same_as=head.id if each is not head else None,
            confidence=confidence,
            strikes=strikes,
            campaigns=campaigns,
            evidence=tuple(dict.fromkeys((*words.evidence, *evidence))),
            artifacts=tuple(
                dict.fromkeys(path for one in (words, *told) for path in one.artifacts)
            ),
            validated=max([*confirmations, *(one.validated or "" for one in told)]) or None,
            reviewed=max(one.reviewed or "" for one in told) or None,
            promoted=head.promoted,
        )
        yield Member(whole, each is voice)
