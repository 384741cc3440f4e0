"""Campaigns, postmortems and the history around them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from analyzer.base.evidence import Evidence
from analyzer.campaigns.findings import Findings
from analyzer.rules.model import StatedRule

PhaseState = Literal["completed", "rework", "failed", "reverted", "deferred", "open"]


class Period(NamedTuple):
    """A span of time in UTC; None is an unknown bound."""

    start: datetime | None = None
    end: datetime | None = None

    def holds(self, moment: datetime) -> bool:
        """Whether the moment is known to be inside."""
        return self.start is not None and self.end is not None and self.start <= moment <= self.end

    def may_hold(self, moment: datetime) -> bool:
        return (self.start or moment) <= moment <= (self.end or moment)


class Phase(NamedTuple):
    number: str | None
    name: str
    state: PhaseState | None
    note: str
    evidence: Evidence


@dataclass(frozen=True)
class Source:
    """All that one campaign or postmortem says by itself."""

    path: str
    slug: str
    title: str
    direction: str
    status: str | None
    finished: bool
    completed: datetime | None
    period: Period
    campaign: str | None
    """For a postmortem: the slug that its header names, or "" if it says that there is none."""
    after: str
    """What the header says that this campaign builds on."""
    scope: tuple[str, ...]
    cited_commits: tuple[str, ...]
    """Hashes, and `a..b` ranges."""
    phases: tuple[Phase, ...]
    findings: Findings
    sightings: tuple[Evidence, ...]
    """Passages that only support an incident told elsewhere."""
    stated_rules: tuple[StatedRule, ...]
    unknown_sections: tuple[Evidence, ...]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Campaign:
    """A campaign file with its postmortems, or postmortems that have no campaign file."""

    slug: str
    file: Source | None
    postmortems: tuple[Source, ...]

    @property
    def told(self) -> Findings:
        """What its sources state, before incidents are merged or anything is derived."""
        return sum((source.findings for source in self.sources), Findings())

    @property
    def sources(self) -> tuple[Source, ...]:
        """Postmortems first: they tell an incident best."""
        return (*self.postmortems, self.file) if self.file else self.postmortems

    @property
    def main(self) -> Source:
        return self.file or self.postmortems[0]

    @property
    def finished(self) -> bool:
        return self.file is None or self.file.finished

    @property
    def period(self) -> Period:
        return self.main.period

    @property
    def date(self) -> datetime | None:
        """When it ended, as nearly as its files say."""
        known = [self.main.completed, *(source.completed for source in self.postmortems)]
        return next(filter(None, [*known, self.period.end, self.period.start]), None)


class Commit(NamedTuple):
    hash: str
    time: datetime
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.subject, commit=self.hash)


class Revert(NamedTuple):
    commit: Commit
    undone: str
    """The subject of the commit that it took back."""


class Hunk(NamedTuple):
    commit: Commit
    path: str
    removed: list[str]
    added: list[str]


class Event(NamedTuple):
    """A line of telemetry."""

    path: str
    time: datetime | None
    fields: dict[str, object]
    text: str
