"""The telemetry behind a campaign's findings, kept with them.

Telemetry is local, so each teammate has another. That of the checkout which first wrote the
campaign's files counts, and everybody else reads it from here.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from analyzer.base import limits
from analyzer.base.files import read_bytes
from analyzer.base.jsonl import parse_rows
from analyzer.base.project import KNOWLEDGE, page_path
from analyzer.campaigns.derived import setback
from analyzer.campaigns.sources import TelemetryEntry
from analyzer.campaigns.telemetry_entries import entry_of
from analyzer.knowledge.page import CURRENT_RECORD
from analyzer.store.store import Store

SETBACKS = f"{KNOWLEDGE}/telemetry.jsonl"
_FIELDS = ("timestamp", "hook", "metric", "action", "event", "detail", "title")
_QUOTED, _CHARS = 3, 400
# A row is read back as that many entries, so counting stops somewhere.
_MOST_TIMES = 5000
Row = dict[str, Any]


class Setbacks:
    def __init__(self, store: Store, *, insist: bool) -> None:
        """`insist`: the user asked for this machine's telemetry."""
        self._store, self._project, self._insist = store, store.project, insist
        self._table = f"first-written-{store.project.tree_key}"
        self._ours = store.project.private(self._table)
        self._claimed: dict[str, bool] = {}
        self._kept: defaultdict[str, dict[str, Row]] = defaultdict(dict)
        self._new: list[Row] = []
        self.notices: list[str] = []
        data = read_bytes(self._project.path(SETBACKS), SETBACKS, limits.IMPORT_BYTES) or b""
        for row in parse_rows(data, SETBACKS, _checked, self.notices):
            kept = self._kept[row["campaign"]]
            kept[row["name"]] = max(row, kept.get(row["name"], row), key=_weight)

    def of(self, slug: str, local: list[TelemetryEntry]) -> list[TelemetryEntry]:
        page = self._project.path(page_path(slug, "antipatterns"))
        if not page.exists() or (local and CURRENT_RECORD.encode() not in page.read_bytes()):
            self._claimed[slug] = True
        kept = self._kept[slug]
        for row in (
            _rows(slug, local)
            if self._insist or slug in self._ours or slug in self._claimed
            else ()
        ):
            if row["times"] > kept.get(row["name"], {}).get("times", 0):
                kept[row["name"]] = row
                self._new.append(row)
        return [entry for row in kept.values() for entry in _entries(row)]

    def save(self) -> None:
        self._project.append(SETBACKS, self._new)
        if self._claimed.keys() - self._ours.keys():
            self._store.project.save_private(self._table, self._ours | self._claimed)


def _rows(slug: str, entries: list[TelemetryEntry]) -> Iterator[Row]:
    groups: defaultdict[tuple[str, int], list[TelemetryEntry]] = defaultdict(list)
    for entry in entries:
        if kind := setback(entry):
            groups[kind].append(entry)
    for (name, needed), group in groups.items():
        if len(group) >= needed:
            quoted = [
                {"path": each.path, "text": each.text[:_CHARS], **_telling_fields(each)}
                for each in group[:_QUOTED]
            ]
            times = min(len(group), _MOST_TIMES)
            yield {"campaign": slug, "name": name, "times": times, "entries": quoted}


def _telling_fields(entry: TelemetryEntry) -> Row:
    given = ((key, entry.fields[key]) for key in _FIELDS if key in entry.fields)
    return {key: value[:_CHARS] if isinstance(value, str) else value for key, value in given}


def _entries(row: Row) -> list[TelemetryEntry]:
    quoted = [entry_of(each, each["path"], each["text"]) for each in row["entries"]]
    return quoted + quoted[-1:] * (int(row["times"]) - len(quoted))


def _weight(row: Row) -> tuple[int, str]:
    return row["times"], str(row["entries"])


def _checked(row: Row) -> Row:
    texts = (
        row["campaign"],
        row["name"],
        *(e[key] for e in row["entries"] for key in ("path", "text")),
    )
    times = int(min(row["times"], _MOST_TIMES)) if row["times"] >= 1 else 0
    if not (times and all(isinstance(text, str) for text in texts)):
        raise ValueError("a field has the wrong type")
    return row | {"times": times}
