"""What `learn report` found across campaigns."""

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


class Cover(NamedTuple):
    rule: str
    state: str
    """live, dead or pending."""


class Repeat(NamedTuple):
    title: str
    sightings: list[Sighting]
    """One for each episode, oldest first."""
    advice: str | None
    minutes: int
    """The cost that its sightings record."""
    guard: Cover | None = None


class RuleHealth(NamedTuple):
    name: str
    state: str
    hits: int
    problem: str | None


class Gap(NamedTuple):
    episode: Episode
    lacks: list[str]


class Report(NamedTuple):
    projects: list[str]
    episodes: list[Episode]
    repeats: list[Repeat]
    confirmed: list[Repeat]
    conflicts: list[tuple[Sighting, Sighting]]
    follow_ups: list[Sighting]
    rules: list[RuleHealth]
    gaps: list[Gap]
    notices: list[str]
