"""Tell which tool wrote a file, and split it into rows."""

import json
from typing import Any, NamedTuple

from analyzer.base.errors import LearnError, NewerFormatError
from analyzer.store.events import FORMAT_VERSION, Event, fold
from analyzer.store.exchange import ba_kit, bullpen, gstack, money_learn, skill_md, wiki_staging
from analyzer.store.exchange.foreign import Format, Row, json_lines
from analyzer.store.model import Learning

EXPORTABLE = {m.FORMAT.name: m.FORMAT for m in (ba_kit, bullpen, money_learn, skill_md, gstack)}
NATIVE = Format("learn", Learning.from_row, Learning.as_row, json_lines)


class Rows(NamedTuple):
    format: Format
    rows: list[tuple[str, Any]]
    """Where each is, and what stands there; None for a line that is not JSON."""


def detect(text: str, path: str) -> Rows | None:
    """None for markdown that is no skill's learnings.md."""
    if skill_md.claims(text):
        return Rows(skill_md.FORMAT, [(f"{path}:{line}", row) for line, row in skill_md.rows(text)])
    if path.lower().endswith(".md"):
        return None
    whole = _json(text)
    if isinstance(whole, dict) and isinstance(whole.get("namespaces"), dict):
        records = enumerate(bullpen.rows(whole), 1)
        return Rows(bullpen.FORMAT, [(f"{path}, record {at}", row) for at, row in records])
    lines = enumerate(text.split("\n"), 1)
    rows = [(f"{path}:{number}", _json(line)) for number, line in lines if line.strip()]
    objects = [row for _, row in rows if isinstance(row, dict)]
    if not (format := _jsonl_format(objects, path)):
        raise unknown_format(path)
    return Rows(format, _folded(rows) if format is NATIVE else rows)


def unknown_format(path: str) -> LearnError:
    return LearnError(f"{path} is in none of the formats that import knows: see docs/formats.md.")


def _folded(rows: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """Our own store, with each lesson's events as the one row that they come to."""
    events: dict[str, tuple[str, list[Event]]] = {}
    broken = []
    for where, row in rows:
        try:
            event = Event.from_row(row)
            events.setdefault(event.id, (where, []))[1].append(event)
        except (ValueError, TypeError, KeyError, AttributeError):
            broken.append((where, row))
    tellings = ((where, fold(each)) for where, each in events.values())
    return broken + [(where, each.learning.as_row()) for where, each in tellings if each]


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _jsonl_format(rows: list[Row], path: str) -> Format | None:
    keys = {key for row in rows for key in row}
    words = {str(row.get(key)) for row in rows for key in ("type", "source")}
    if {"version", "kind", "text"} <= keys:
        newest = max((v for row in rows if isinstance(v := row.get("version"), int)), default=1)
        if newest > FORMAT_VERSION:
            raise NewerFormatError(path, newest)
        return NATIVE
    if "pattern" in keys and keys & {"captured_at", "from_skill", "category"}:
        return money_learn.FORMAT
    if "insight" in keys or {"text", "key"} <= keys:
        theirs = keys & {"trusted", "files", "text"} or words & {
            *gstack.OWN_TYPES,
            "inferred",
            "cross-model",
        }
        return gstack.FORMAT if theirs or ".gstack" in path else ba_kit.FORMAT
    staged = words & {*wiki_staging.FAILURES, "pattern", "decision", "quality-rule", "empty"}
    return wiki_staging.FORMAT if staged and (keys & {"name", "what"} or "empty" in words) else None
