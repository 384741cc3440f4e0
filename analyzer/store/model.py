"""A lesson as it stands today."""

import json
import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any, NamedTuple

from analyzer.base.errors import LearnError
from analyzer.base.evidence import Evidence, fingerprint

KINDS = ("pattern", "antipattern", "decision", "preference", "ambiguity", "stakeholder", "snippet")
KIND_ALIASES = {"pitfall": "antipattern", "failure": "antipattern", "anti-pattern": "antipattern"}
CATEGORIES = (
    *("pricing", "channel", "icp", "positioning", "conversion"),
    *("retention", "ops", "tech", "competition", "personal"),
)
BANDS = {"hypothesis": 3, "emerging": 6, "validated": 8}
STATUSES = ("active", "pending-review", "held", "superseded", "withdrawn", "deprecated")
CURRENT = STATUSES[:3]
USER_STATED = "user-stated"
CAMPAIGN = "campaign"
"""The source of a lesson that `learn run` wrote."""
IMPORTED = "imported"
"""The source of a lesson from a knowledge file that another tool wrote."""
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Learning(NamedTuple):
    """docs/store.md describes each field."""

    id: str
    kind: str
    text: str
    confidence: int = 6
    key: str | None = None
    context: str | None = None
    problem: str | None = None
    solution: str | None = None
    evidence: tuple[Evidence, ...] = ()
    artifacts: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    category: str = "tech"
    namespace: str | None = None
    source: str = "observed"
    status: str = "active"
    supersedes: str | None = None
    title: str | None = None
    campaigns: tuple[str, ...] = ()
    project: str | None = None
    seen_in: tuple[str, ...] = ()
    promoted: bool = False
    was_portfolio: bool = False
    created: str = ""
    validated: str | None = None
    reviewed: str | None = None
    revision: int = 1
    foreign: Mapping[str, Any] = _NOTHING
    unknown: Mapping[str, Any] = _NOTHING
    """Keys of a stored row that this release does not know, kept for the one that does."""
    layer: str = "project"
    """Where it was read from."""
    date: str = ""
    """The day of its campaign."""
    campaign_title: str | None = None
    outcome: str | None = None
    """Of a decision."""
    imported: str | None = None
    strikes: int = 1
    """How many independent sources tell it."""
    same_as: str | None = None
    """For a later telling of a lesson: the id of the first."""
    corrected: str | None = None
    """The place in a knowledge file where a person gave it this wording."""
    occasion: str | None = None
    """Once a review has compared a failure with others: the same for all that tell one event."""

    @property
    def band(self) -> str:
        return (
            "validated"
            if self.confidence >= 8
            else "emerging"
            if self.confidence >= 4
            else "hypothesis"
        )

    @property
    def wording(self) -> str:
        """Every word that could be shown to an agent."""
        return "\n".join(filter(None, (self.text, self.context, self.problem, self.solution)))

    @property
    def age(self) -> tuple[str, str, bool, str]:
        """Sorts the older first: by when it happened, and not by when it was stored."""
        return self.date or self.created[:10], self.created, bool(self.corrected), self.id

    @property
    def place(self) -> str | None:
        return next(filter(None, (each.place for each in self.evidence)), None)

    def as_lesson(self) -> "Learning":
        """A telling, under the id of the lesson that it tells."""
        return self._replace(id=self.same_as, same_as=None) if self.same_as else self

    def masked(self) -> "Learning":
        text = f"[held: `learn show {self.id}` on a terminal gives its words]"
        places = tuple(each._replace(quote="") for each in self.evidence)
        kept = {
            field: getattr(self, field)
            for field in ("confidence", "status", "layer", "source", "created", "date")
        }
        return Learning(self.id, self.kind, text, evidence=places, campaigns=self.campaigns, **kept)

    def as_row(self) -> dict[str, Any]:
        """For storing: without what is empty."""
        row: dict[str, Any] = {key: value for key in _TYPES if (value := getattr(self, key))}
        if self.evidence:
            row["evidence"] = [each.as_json() for each in self.evidence]
        return {**row, **self.unknown}

    def packed(self) -> str:
        """Every field, for the index, which reads it back without checking."""
        return json.dumps(self, default=dict)

    @classmethod
    def unpacked(cls, text: str) -> "Learning":
        fields: list[Any] = [tuple(v) if type(v) is list else v for v in json.loads(text)]
        learning = cls(*fields)
        return learning._replace(evidence=tuple(Evidence(*each) for each in learning.evidence))

    def as_json(self) -> dict[str, Any]:
        row = self._asdict() | {"evidence": [each.as_json() for each in self.evidence]}
        del row["foreign"], row["unknown"], row["imported"], row["occasion"]
        return row | {"band": self.band}

    @classmethod
    def from_row(cls, row: Mapping[str, Any], layer: str = "project") -> "Learning":
        """Raises ValueError, naming the field, for a row that a hand edit has broken."""
        known: dict[str, Any] = {"layer": layer}
        unknown = {}
        for key, value in row.items():
            expected = _TYPES.get(key)
            if expected is None:
                unknown[key] = value
            elif expected is tuple and isinstance(value, list | tuple):
                known[key] = _entries(key, value)
            elif type(value) is expected:
                known[key] = value
            elif value is not None:
                raise ValueError(f"its {key} has the wrong type")
        unknown.pop("version", None)
        if missing := [key for key in ("kind", "text") if not known.get(key)]:
            raise ValueError(f"it has no {missing[0]}")
        known["kind"] = KIND_ALIASES.get(known["kind"], known["kind"])
        learning = cls(
            **{"id": known.get("id") or text_id(known["text"]), **known}, unknown=unknown
        )
        if learning.kind not in KINDS or learning.status not in STATUSES:
            raise ValueError("its kind or status is unknown")
        if not (1 <= learning.confidence <= 10 and 0 <= learning.revision < 2**31):
            raise ValueError("its confidence or revision is out of range")
        return learning


_DERIVED = ("unknown", "layer", "strikes", "same_as", "corrected", "occasion")
_TYPES: dict[str, type] = {
    **{field: str for field in Learning._fields if field not in _DERIVED},
    **dict.fromkeys(("evidence", "artifacts", "tags", "campaigns", "seen_in"), tuple),
    "confidence": int,
    "revision": int,
    "promoted": bool,
    "was_portfolio": bool,
    "foreign": dict,
}


def _entries(key: str, values: Any) -> tuple[Any, ...]:
    if key == "evidence" and all(
        isinstance(v, dict) and isinstance(v.get("quote"), str) for v in values
    ):
        return tuple(map(Evidence.from_json, values))
    if key == "evidence" or not all(isinstance(value, str) for value in values):
        raise ValueError(f"its {key} has the wrong type")
    return tuple(values)


class Dossier(NamedTuple):
    lesson: Learning
    history: list[dict[str, Any]]
    guards: list[dict[str, Any]]
    opposites: list[Learning]


class Filter(NamedTuple):
    kind: str | None = None
    key: str | None = None
    category: str | None = None
    namespace: str | None = None
    tag: str | None = None
    min_confidence: int = 1
    max_confidence: int = 10
    statuses: tuple[str, ...] = CURRENT
    layers: tuple[str, ...] = ("project", "private")
    this_project_only: bool = False
    every_telling: bool = False
    """Each telling of a lesson under its own id, and not the lesson once."""


def same_text(text: str) -> str:
    """What two spellings of one sentence have in common."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。")


def text_id(text: str) -> str:
    """From the words, so that two branches which add one lesson merge into one row."""
    return "L-" + fingerprint(same_text(text))


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def parse_kind(word: str) -> str:
    kind = KIND_ALIASES.get(word.lower(), word.lower())
    if kind not in KINDS:
        raise LearnError(f"'{word}' is not a kind. Use one of {', '.join(KINDS)}.")
    return kind


def parse_category(word: str) -> str:
    if word.lower() not in CATEGORIES:
        raise LearnError(f"'{word}' is not a category. Use one of {', '.join(CATEGORIES)}.")
    return word.lower()


def parse_confidence(value: int | str) -> int:
    word = str(value).strip().lower()
    if word not in BANDS and word not in map(str, range(1, 11)):
        raise LearnError(f"'{value}' is not a confidence. Use 1 to 10, or {', '.join(BANDS)}.")
    return BANDS.get(word) or int(word)
