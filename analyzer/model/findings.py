"""What a campaign taught, each finding tied to the words that say so."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Origin = Literal["extracted", "derived", "proposed"]
Outcome = Literal["completed", "rework", "reverted", "deferred"]


def fingerprint(*parts: str) -> str:
    joined = "\0".join(parts).encode("utf-8", "backslashreplace")
    return hashlib.sha256(joined).hexdigest()[:10]


class Evidence(NamedTuple):
    """A quote from a file's line, from a commit, or from a telemetry entry."""

    quote: str
    path: str | None = None
    line: int | None = None
    commit: str | None = None
    timestamp: str | None = None

    def as_json(self) -> dict[str, Any]:
        keys = ("path", "line", "commit", "timestamp", "quote")
        return {key: value for key in keys if (value := getattr(self, key)) is not None}

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> "Evidence":
        return cls(**{key: row[key] for key in cls._fields if key in row})

    @property
    def place(self) -> str:
        if self.commit:
            return f"commit {self.commit[:8]}"
        if self.timestamp:
            return f"{self.path} at {self.timestamp}"
        return f"{self.path}:{self.line}" if self.line else self.path or ""


@dataclass(frozen=True, kw_only=True)
class Finding:
    id: str
    evidence: tuple[Evidence, ...]
    origin: Origin = "extracted"

    def __post_init__(self) -> None:
        if not self.evidence:
            raise ValueError("a finding needs evidence")


@dataclass(frozen=True, kw_only=True)
class Pattern(Finding):
    name: str
    description: str | None = None
    applicability: str | None = None


@dataclass(frozen=True, kw_only=True)
class AntiPattern(Finding):
    name: str
    what_was_done: str | None = None
    failure_mode: str | None = None
    avoidance: str | None = None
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
    outcome: Outcome | None = None
    phase: str | None = None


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

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(
            self.patterns + other.patterns,
            self.antipatterns + other.antipatterns,
            self.decisions + other.decisions,
            self.follow_ups + other.follow_ups,
        )
