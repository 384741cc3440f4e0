"""Lines of Citadel's JSONL logs."""

import json
from datetime import UTC, datetime

from analyzer.campaigns.sources import TelemetryEntry


def parse_entry(line: str, path: str) -> TelemetryEntry | None:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict):
        return None
    return entry_of(fields, path, line.strip())


def entry_of(fields: dict[str, object], path: str, text: str) -> TelemetryEntry:
    return TelemetryEntry(path, _time(fields.get("timestamp")), fields, text)


def _time(value: object) -> datetime | None:
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value / 1000 if value > 1e11 else value, UTC)
        time = datetime.fromisoformat(str(value))
    except (ValueError, OverflowError, OSError):
        from analyzer.text.dates import first_date

        moment = first_date(str(value))
        return moment.first if moment else None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
