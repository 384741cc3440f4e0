"""What happens to a lesson, and the state that follows from it.

A union merge interleaves and repeats lines, so the state depends on the set of events alone. Each
field is the latest event's that gives it. A lesson that was put aside stays so until a `restored`
event names that very event: a branch that never saw it cannot bring the lesson back.
"""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from analyzer.base.evidence import fingerprint
from analyzer.store.admission import screened
from analyzer.store.model import BANDS, Learning, stamp

FORMAT_VERSION = 2
# Each event that puts a lesson aside, and the status that it gives. The first outweighs the rest.
CLOSINGS = {"forgotten": "deprecated", "superseded": "superseded", "withdrawn": "withdrawn"}
_FROM_SOURCE = ("stored", "found", "reworded", "moved", "withdrawn")
_CHANGES = ("reworded", "moved", "marked")
_VOUCHING = ("confirmed", "kept")
_MARKS = ("promoted", "was_portfolio", "seen_in")
_TEXTS = ("of", "why", "by", "wording", "place", "occasion")


class Event(NamedTuple):
    id: str
    name: str
    at: str
    fields: Mapping[str, Any]
    layer: str = "project"
    here: bool = True
    """False if only another work tree's file has it."""
    by_pen: bool = False
    """It is read from a knowledge file, and is not stored."""

    @property
    def key(self) -> str:
        """How a `restored` event names it."""
        return f"{self.name} {self.at}"

    def as_row(self) -> dict[str, Any]:
        if self.name == "stored":
            return dict(self.fields)
        head = {"version": FORMAT_VERSION, "id": self.id, "event": self.name, "at": self.at}
        return {**head, **self.fields}

    @classmethod
    def from_row(cls, row: dict[str, Any], layer: str = "project", here: bool = True) -> "Event":
        """Raises ValueError for a row that a hand edit has broken. A format 1 row is `stored`."""
        if "event" not in row:
            whole = Learning.from_row(row)
            return cls(whole.id, "stored", f"#{whole.revision}", row, layer, here)
        id, name, at = row["id"], row["event"], row["at"]
        fields = {k: v for k, v in row.items() if k not in ("version", "id", "event", "at")}
        texts = (id, name, at, *(fields.get(key, "") for key in _TEXTS))
        undoes = fields.get("undoes", [])
        if not (isinstance(undoes, list) and all(isinstance(t, str) for t in (*texts, *undoes))):
            raise ValueError("a field has the wrong type")
        datetime.fromisoformat(at)
        rest = {} if name == "found" else {"kind": "pattern", "text": "-"}
        Learning.from_row({"id": id, **rest, **fields})
        return cls(id, name, at, fields, layer, here)


def found(learning: Learning, now: str) -> Event:
    fields = {k: v for k, v in learning.as_row().items() if k not in ("id", "revision")}
    return Event(learning.id, "found", now, fields, learning.layer)


def standing(events: Iterable[Event]) -> list[Event]:
    """The closings that nobody has undone."""
    events = list(events)
    undone = {key for e in events if e.name == "restored" for key in e.fields.get("undoes", ())}
    return [each for each in events if each.name in CLOSINGS and each.key not in undone]


def following(events: Iterable[Event], now: str) -> str:
    """A time after all of these, even if a teammate's clock runs ahead of ours."""
    last = max((each.at for each in events), default="")
    return now if now > last else stamp(datetime.fromisoformat(last) + timedelta(milliseconds=1))


class Telling(NamedTuple):
    """A lesson as one source or one person told it, with all that has happened to it."""

    learning: Learning
    said: Learning
    """The same without the edits and deletions of its knowledge file."""
    history: list[Event]
    closings: list[Event]

    @property
    def here(self) -> bool:
        return any(each.here and each.name in ("stored", "found") for each in self.history)

    @property
    def compared(self) -> Event | None:
        return _last_comparison(self.history)

    @property
    def repeats(self) -> list[str]:
        """A review's word outweighs a likeness of words. One that stands alone names itself."""
        alike = [each for each in self.history if each.name == "repeats"]
        links = [self.compared] if self.compared else alike
        return [each.fields.get("of", each.id) for each in links]

    def then(self, name: str, now: str, **fields: Any) -> Event:
        given = {
            key: value for key, value in fields.items() if value is not None or name in _CHANGES
        }
        return Event(self.said.id, name, following(self.history, now), given, self.said.layer)

    def brought_here(self) -> list[Event]:
        """Its events, if only another work tree has it. After a merge they count once."""
        return (
            [] if self.here else [each for each in self.history if not (each.here or each.by_pen)]
        )

    def restoring(self, now: str, *names: str) -> list[Event]:
        """Undo its stored closings of these kinds."""
        keys = [each.key for each in self.closings if each.name in names and not each.by_pen]
        return [self.then("restored", now, undoes=keys)] if keys else []


def fold(events: Iterable[Event]) -> Telling | None:
    """All the events of one id. None if none of them gives the lesson itself."""
    history = _in_order(list(events))
    stated = [each for each in history if each.name in ("stored", "found")]
    if not stated:
        return None
    row: dict[str, Any] = {}
    old = max((each for each in stated if each.name == "stored"), key=_precedence, default=None)
    closed = list(history)
    if old:
        row = dict(old.fields)
        if name := next((n for n, status in CLOSINGS.items() if status == row.get("status")), None):
            closed.append(old._replace(name=name, fields={}))
    for event in history:
        if event.name == "found":
            row = {key: row[key] for key in _MARKS if key in row} | dict(event.fields)
            if name := next((n for n, s in CLOSINGS.items() if s == row.get("status")), None):
                closed.append(event._replace(name=name, fields={}))
        elif event.name in _CHANGES and row:
            row |= event.fields
    layer = "project" if any(each.layer == "project" for each in stated) else stated[-1].layer
    revision = (int(old.at[1:]) if old else 0) + sum(
        e.name != "stored" and not e.by_pen for e in history
    )
    base = Learning.from_row(row | {"id": stated[0].id, "revision": revision}, layer)
    if compared := _last_comparison(history):
        base = base._replace(occasion=compared.fields.get("occasion"))
    closings = standing(closed)
    said = learning = _judged(base, history, [each for each in closings if not each.by_pen])
    if any(each.by_pen for each in history):
        for edit in (each for each in history if each.name == "corrected"):
            wording = {key: value for key, value in edit.fields.items() if key != "place"}
            base = base._replace(**wording, corrected=edit.fields["place"])
        learning = _judged(base, history, closings)
    return Telling(learning, said, history, closings)


def _last_comparison(history: list[Event]) -> Event | None:
    """One that only passed over it, perhaps on another branch, undoes none that named it."""
    compared = (each for each in reversed(history) if each.name == "compared")
    return max(compared, key=lambda each: "of" in each.fields, default=None)


def _in_order(events: list[Event]) -> list[Event]:
    if len(events) == 1:
        return events
    # What a source says may differ by branch, so this work tree's word on that is the only one.
    if any(each.here and each.name in ("stored", "found") for each in events):
        events = [each for each in events if each.here or each.name not in _FROM_SOURCE]
    distinct = {
        (each.by_pen, each.at, each.name != "found", each.name, _spelled(each), each.layer): each
        for each in sorted(events, key=lambda each: each.here)
    }
    return [distinct[key] for key in sorted(distinct)]


def _spelled(event: Event) -> str:
    return json.dumps(dict(event.fields), sort_keys=True)


def _precedence(event: Event) -> tuple[object, ...]:
    """Of format 1's rows for one id, the highest revision counts, and then a closed one."""
    closed = event.fields.get("status", "active") != "active"
    return int(event.at[1:]), closed, event.fields.get("confidence") or 0, _spelled(event)


def _judged(learning: Learning, history: list[Event], closings: list[Event]) -> Learning:
    released = False
    for event in (each for each in history if each.name in _VOUCHING):
        least = max(learning.confidence, BANDS["validated"] if event.name == "confirmed" else 1)
        learning = learning._replace(
            confidence=event.fields.get("confidence") or least,
            status="active" if learning.status == "pending-review" else learning.status,
            validated=event.at,
            reviewed=event.at,
        )
        # A person released these very words; other words are screened again.
        released |= event.fields.get("wording") == fingerprint(learning.wording)
    names = {each.name for each in closings}
    status = next((status for name, status in CLOSINGS.items() if name in names), None)
    status = status or ("pending-review" if learning.status == "pending-review" else "active")
    learning = learning._replace(status=status) if status != learning.status else learning
    return learning if released else screened(learning)
