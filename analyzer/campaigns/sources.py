"""Campaigns, other write-ups and the history around them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from analyzer.base.commit import Commit
from analyzer.base.evidence import Evidence
from analyzer.campaigns.findings import Findings
from analyzer.text.dates import date_in_name

PhaseState = Literal["completed", "rework", "failed", "reverted", "deferred", "open"]
_NOTABLE_WORDS = 50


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
    """All that one write-up says by itself."""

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
    format: str = "campaign"
    """campaign, postmortem, incident, solution, gsd, debug, learnings, lessons or retrospective."""
    campaign_path: str = ""
    """For a postmortem: the path that its header gives, which tells namesakes apart."""
    words: int = 0
    unread_words: int = 0
    """Those under headings that we do not know."""

    @property
    def is_citadel(self) -> bool:
        return self.format in ("campaign", "postmortem")

    @property
    def partly_read(self) -> bool:
        """Whether so much went unread that the findings may well miss its point."""
        unread = self.unread_words if any(self.findings) or self.is_citadel else self.words
        return unread >= max(_NOTABLE_WORDS, self.words / 3)


@dataclass(frozen=True)
class Campaign:
    """A campaign file with its postmortems, or without one: a write-up that stands alone."""

    slug: str
    file: Source | None
    postmortems: tuple[Source, ...]

    @property
    def told(self) -> Findings:
        """What its sources state, before incidents are merged or anything is derived."""
        return Findings.joined(source.findings for source in self.sources)

    @property
    def sources(self) -> tuple[Source, ...]:
        """Postmortems first: they tell an incident best."""
        return (*self.postmortems, self.file) if self.file else self.postmortems

    @property
    def main(self) -> Source:
        return self.file or self.postmortems[0]

    @property
    def is_citadel(self) -> bool:
        """Only then has it phases, telemetry and a period of work."""
        return self.main.is_citadel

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
        stated = next(filter(None, [*known, self.period.end, self.period.start]), None)
        named = filter(None, (date_in_name(source.path) for source in self.sources))
        return stated or next((moment.last for moment in named), None)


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
