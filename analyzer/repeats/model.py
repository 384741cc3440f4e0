"""Findings across campaigns, and those that recur."""

from datetime import datetime
from typing import NamedTuple

from analyzer.base.evidence import Evidence


class Episode(NamedTuple):
    """A campaign, a lone postmortem, or a session that left only knowledge files."""

    project: str
    slug: str
    date: datetime | None
    after: str = ""
    """What its header says that it builds on."""
    is_campaign: bool = False

    @property
    def day(self) -> str:
        return f"{self.date:%Y-%m-%d}" if self.date else ""

    @property
    def name(self) -> str:
        return f"{self.project}/{self.slug}" if self.project else self.slug


class Sighting(NamedTuple):
    """One finding of one episode."""

    episode: Episode
    title: str
    story: str
    advice: str | None
    evidence: Evidence
    id: str = ""
    cost: str = ""
    occasion: str | None = None
    """Once a review has compared it: the same for all that tell one event."""


class Disproof(NamedTuple):
    """A cure, and the later failure that came of following it."""

    command: str
    advised: Sighting
    failed: Sighting


class Recurrence(NamedTuple):
    title: str
    sightings: list[Sighting]
    """One for each incident, oldest first."""
    tellings: list[Sighting]
    """Also those that tell an incident again."""
    minutes: int
    """The cost that its sightings record."""
