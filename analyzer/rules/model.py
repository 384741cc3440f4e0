"""Quality rules, from a candidate to an entry of harness.json."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from analyzer.base.evidence import Evidence, fingerprint
from analyzer.jsregex.matching import Hit, Position

Confidence = Literal["high", "medium", "low"]
Ruling = Literal["added", "duplicate", "pending", "suggested", "rejected"]
"""What one run or command did with a rule."""
RuleState = Literal["merged", "pending", "suggested", "withdrawn", "removed"]
"""Where a rule stands between runs."""
RuleSource = Literal["stated", "catalogue", "contrast", "mined"]


class Example(NamedTuple):
    path: str
    text: str


class HarnessRule(NamedTuple):
    """An entry of `qualityRules.custom`, ours or not. What it lacks is empty."""

    name: str
    pattern: str
    file_pattern: str
    message: str


class Violation(NamedTuple):
    hit: Hit
    rule: HarnessRule
    end: Position


class Hazard(NamedTuple):
    """An entry of the catalogue."""

    id: str
    language: str
    pattern: str
    message: str
    severe: bool
    hint: str
    phrases: list[str]
    bad: list[str]
    good: list[str]


@dataclass(frozen=True, kw_only=True)
class Candidate:
    source: RuleSource
    pattern: str
    file_pattern: str
    message: str
    confidence: Confidence
    reason: str
    evidence: tuple[Evidence, ...]
    bad: Example | None = None
    good: Example | None = None

    @property
    def id(self) -> str:
        return "R-" + fingerprint(self.pattern)[:8]


@dataclass(frozen=True, kw_only=True)
class Rule(Candidate):
    """A candidate after its proof."""

    campaign: str
    status: Ruling
    name: str | None = None
    hits: tuple[Hit, ...] = ()

    @property
    def entry(self) -> HarnessRule:
        return HarnessRule(self.name or self.id, self.pattern, self.file_pattern, self.message)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "campaign": self.campaign,
            "source": self.source,
            "pattern": self.pattern,
            "filePattern": self.file_pattern,
            "message": self.message,
            "confidence": self.confidence,
            "reason": self.reason,
            "evidence": [evidence.as_json() for evidence in self.evidence],
            "status": self.status,
            "bad": self.bad._asdict() if self.bad else None,
            "good": self.good._asdict() if self.good else None,
            "hits": [hit._asdict() for hit in self.hits],
        }

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> "Rule":
        return cls(
            name=row["name"],
            campaign=row["campaign"],
            source=row["source"],
            pattern=row["pattern"],
            file_pattern=row["filePattern"],
            message=row["message"],
            confidence=row["confidence"],
            reason=row["reason"],
            evidence=tuple(map(Evidence.from_json, row["evidence"])),
            status="pending",
            bad=Example(**row["bad"]) if row["bad"] else None,
            good=Example(**row["good"]) if row["good"] else None,
        )


class LoggedRule(NamedTuple):
    """A rule's newest line in rules.jsonl."""

    rule: Rule
    state: RuleState
    revision: int
