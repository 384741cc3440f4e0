"""What a campaign taught, each finding tied to the words that say so."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from analyzer.base.evidence import Evidence

Origin = Literal["extracted", "derived", "proposed"]
Outcome = Literal["completed", "rework", "reverted", "deferred"]


@dataclass(frozen=True, kw_only=True)
class Finding:
    id: str
    evidence: tuple[Evidence, ...]
    origin: Origin = "extracted"
    by_model: tuple[str, ...] = ()
    """The fields that are in a reviewing model's words."""
    stale: bool = False
    """The lines that the model cited have changed since."""

    def __post_init__(self) -> None:
        if not self.evidence:
            raise ValueError("a finding needs evidence")


@dataclass(frozen=True, kw_only=True)
class Pattern(Finding):
    name: str
    description: str | None = None
    applicability: str | None = None
    observation: bool = False
    """Its source says neither that it worked nor that it failed."""


@dataclass(frozen=True, kw_only=True)
class AntiPattern(Finding):
    name: str
    what_was_done: str | None = None
    failure_mode: str | None = None
    avoidance: str | None = None
    suggestion: bool = False
    """The avoidance is a model's own advice, which the source does not give."""
    cost: str | None = None
    seen_before: tuple[str, ...] = ()
    listed_in: str | None = None
    """The file or record that lists it as a failure; None if it is told in passing."""

    @property
    def story(self) -> str:
        """What went wrong, without the cure."""
        return " ".join(filter(None, (self.name + ".", self.what_was_done, self.failure_mode)))


@dataclass(frozen=True, kw_only=True)
class Decision(Finding):
    decision: str
    rationale: str | None = None
    applicability: str | None = None
    """When the same choice is right again. Only a review gives it."""
    outcome: Outcome | None = None
    phase: str | None = None
    rejected: bool = False
    """It is an option that was turned down."""


@dataclass(frozen=True, kw_only=True)
class FollowUp(Finding):
    text: str


@dataclass(frozen=True)
class Findings:
    patterns: tuple[Pattern, ...] = ()
    antipatterns: tuple[AntiPattern, ...] = ()
    decisions: tuple[Decision, ...] = ()
    follow_ups: tuple[FollowUp, ...] = ()

    def __iter__(self) -> Iterator[Finding]:
        return iter((*self.patterns, *self.antipatterns, *self.decisions, *self.follow_ups))

    @classmethod
    def joined(cls, several: Iterable["Findings"]) -> "Findings":
        listed = list(several)
        return cls(
            tuple(each for found in listed for each in found.patterns),
            tuple(each for found in listed for each in found.antipatterns),
            tuple(each for found in listed for each in found.decisions),
            tuple(each for found in listed for each in found.follow_ups),
        )

    def __add__(self, other: "Findings") -> "Findings":
        return Findings.joined((self, other))
