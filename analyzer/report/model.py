"""What `learn report` found. A team's own templates read these fields, so none may be renamed."""

from collections.abc import Sequence
from typing import NamedTuple

from analyzer.repeats.model import Disproof, Episode, Sighting


class Cover(NamedTuple):
    """A rule or a guard that bears on a repeat."""

    rule: str
    """A rule's name, or a guard's id."""
    state: str
    """live, dead, pending or suggested."""
    on: str = ""
    """A guard's moment; empty for a rule."""
    pattern: str = ""
    since: str = ""
    """The day on which it was made, if that is known."""
    remedy: str | None = None
    """The command that would make it live."""


class Repeat(NamedTuple):
    title: str
    sightings: list[Sighting]
    """One for each incident, oldest first."""
    cure: Sighting | None
    """The telling whose advice stands."""
    minutes: int
    """The cost that its sightings record."""
    superseded: Sequence[Disproof] = ()
    covers: Sequence[Cover] = ()
    """The best first."""
    lesson: str | None = None
    """Its id, once it is in the store."""
    offered: bool = False
    """`learn review --unguarded` has had its turn with it, and now passes over it."""
    told: int = 0
    looked_up: int = 0

    @property
    def advice(self) -> str | None:
        return self.cure and self.cure.advice

    @property
    def compared(self) -> bool:
        """Whether a review has said that its sightings are one failure."""
        return all(each.occasion for each in self.sightings)

    @property
    def guard(self) -> Cover | None:
        return next(iter(self.covers), None)

    @property
    def guarded(self) -> bool:
        return any(each.state == "live" for each in self.covers)

    @property
    def guarded_since(self) -> str:
        """The day of its newest live guard. Empty if it has none, or the day is not known."""
        return max((each.since for each in self.covers if each.state == "live"), default="")

    @property
    def struck_since(self) -> list[Sighting] | None:
        since = self.guarded_since
        return [each for each in self.sightings if each.episode.day > since] if since else None


class RuleHealth(NamedTuple):
    """Of a rule or a guard."""

    name: str
    state: str
    hits: int
    """Its matches in today's code, or for a command guard in the audit log."""
    problems: Sequence[str]
    pattern: str
    files: str
    message: str
    remedy: str | None
    """A command, if one can make it live."""
    caution: str = ""
    """Why the remedy is not applied unless it is named."""
    on: str = ""
    project: str = ""

    @property
    def problem(self) -> str | None:
        waiting = self.state in ("pending", "suggested")
        return self.pattern if waiting else next(iter(self.problems), None)


class Conflict(NamedTuple):
    older: Sighting
    newer: Sighting


class Gap(NamedTuple):
    episode: Episode
    lacks: list[str]


class Backlog(NamedTuple):
    """What a project has written down, and has yet to take in."""

    project: str
    unlearned: list[str]
    unimported: list[str]
    """Paths of knowledge files that another tool wrote."""
    unreviewed: list[str]


class Action(NamedTuple):
    kind: str
    """repeat, rules, conflict, learn, import or review."""
    title: str
    reason: str
    command: str
    anchor: str
    """Where the report says more."""


class Report(NamedTuple):
    projects: list[str]
    episodes: list[Episode]
    repeats: list[Repeat]
    confirmed: list[Repeat]
    conflicts: list[Conflict]
    follow_ups: list[Sighting]
    """Oldest first."""
    rules: list[RuleHealth]
    gaps: list[Gap]
    notices: list[str]
    guards: list[RuleHealth]
    backlogs: list[Backlog]
    rules_unread: bool
    """Whether a harness.json could not be read, so that `rules` is not the whole truth."""
    searched: list[str]
    """Where write-ups were looked for."""
    actions: Sequence[Action] = ()

    @property
    def settled(self) -> set[Conflict]:
        """The conflicts in which a failure has disproved the older advice."""
        return {Conflict(e.advised, e.failed) for each in self.repeats for e in each.superseded}
