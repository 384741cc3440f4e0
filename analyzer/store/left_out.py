"""Campaigns that a person has forgotten. They share the lessons' file, and their kind of events."""

from collections.abc import Iterable

from analyzer.store.events import Event, following, standing
from analyzer.store.store import Store

_PREFIX = "campaign:"


def _histories(store: Store) -> dict[str, list[Event]]:
    keys = store.index.rows(
        "SELECT DISTINCT telling FROM events WHERE telling GLOB ?", _PREFIX + "*"
    )
    found = store.index.events(key for [key] in keys) if keys else {}
    return {key.removeprefix(_PREFIX): events for key, events in found.items()}


def left_out(store: Store) -> set[str]:
    return {slug for slug, events in _histories(store).items() if standing(events)}


def leaving_out(store: Store, slug: str, why: str | None) -> list[Event]:
    events = _histories(store).get(slug, [])
    at, fields = following(events, store.now), {"why": why} if why else {}
    return [] if standing(events) else [Event(_PREFIX + slug, "forgotten", at, fields)]


def taking_back(store: Store, slugs: Iterable[str]) -> list[Event]:
    histories = _histories(store)
    return [
        Event(_PREFIX + slug, "restored", following(histories[slug], store.now), {"undoes": keys})
        for slug in slugs
        if (keys := [each.key for each in standing(histories.get(slug, ()))])
    ]
