"""Campaigns, postmortems and the history around them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from analyzer.base.commit import Commit
from analyzer.base.evidence import Evidence
from analyzer.campaigns.findings import Findings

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


class StatedRule(NamedTuple):
    """A regex and its scope, as a source, a proposal or a person gave them."""

    pattern: str
    files: str
    """A glob or a regex."""
    message: str
    evidence: Evidence | None
    bad: str | None = None
    good: str | None = None
    doubtful: bool = False
    path: str | None = None
    """The file that the examples are from."""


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
    corroborations: tuple[Evidence, ...]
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


class Revert(NamedTuple):
    commit: Commit
    undone: str
    """The subject of the commit that it took back."""


class TelemetryEntry(NamedTuple):
    """A line of telemetry."""

    path: str
    time: datetime | None
    fields: dict[str, object]
    text: str
