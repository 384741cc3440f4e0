"""What the foreign stores share: lenient reading, and a round trip that loses no field."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from analyzer.base.evidence import Evidence
from analyzer.store.model import BANDS, KIND_ALIASES, KINDS, Learning, stamp, text_id
from analyzer.text.dates import first_date

Row = dict[str, Any]
OURS = "learn"
"""The key under which a foreign row carries the fields that its own format has no place for."""


class Format(NamedTuple):
    name: str
    read: Callable[[Row], Learning]
    """Raises ValueError for a row that holds no lesson."""
    write: Callable[[Learning], Row]
    dump: Callable[[list[Row]], str]


def imported(format: Format, row: Row) -> Learning:
    carried = row.get(OURS)
    theirs = format.read(row)
    if not isinstance(carried, dict):
        return theirs._replace(foreign={"format": format.name, "row": row})
    # It left from us: take our record back, with whatever the other tool has changed since.
    ours = Learning.from_row(carried)
    as_sent = format.read(format.write(ours))
    changes = zip(Learning._fields, as_sent, theirs, strict=True)
    changed: Row = {field: now for field, sent, now in changes if sent != now}
    return ours._replace(**changed)


def exported(format: Format, learning: Learning) -> Row:
    written = format.write(learning)
    original = (
        learning.foreign.get("row") if learning.foreign.get("format") == format.name else None
    )
    if not isinstance(original, dict):
        return {**written, OURS: learning.as_row()}
    # It came from there: give their row back, with whatever we have changed since.
    as_read = format.read(original)
    before = format.write(as_read._replace(created=as_read.created or learning.created))
    changes = {key: value for key, value in written.items() if before.get(key) != value}
    row = {**original, **changes}
    if as_read.text != learning.text:
        row.pop("_tokens", None)  # bullpen's search words for the old text.
    return row


def json_lines(rows: Iterable[Row]) -> str:
    """ASCII, because BA-Kit reads its store in the locale's encoding."""
    return "".join(json.dumps(row) + "\n" for row in rows)


def learning(text: object, kind: object, kinds: Mapping[str, str], **fields: Any) -> Learning:
    """`kinds` maps the format's own types; any other unknown type is a pattern."""
    if not isinstance(text, str) or not text.strip():
        raise ValueError("it has no text")
    word = str(kind).lower()
    ours = kinds.get(word) or KIND_ALIASES.get(word) or (word if word in KINDS else "pattern")
    return Learning(text_id(text), ours, text.strip(), **fields)


def string(value: object) -> str | None:
    return value.strip() or None if isinstance(value, str) else None


def strings(value: object) -> tuple[str, ...]:
    listed = value.split(",") if isinstance(value, str) else value
    return tuple(filter(None, map(string, listed))) if isinstance(listed, list) else ()


def confidence(value: object) -> int:
    if re.fullmatch(r"[0-9]{1,3}(?:\.[0-9]+)?", word := str(value).strip().lower()):
        return max(1, min(10, round(float(word))))
    return BANDS.get(word, 6)


def moment(value: object) -> str:
    found = first_date(str(value))
    return stamp(found.first) if found else ""


def quoted(value: object) -> tuple[Evidence, ...]:
    return (Evidence(text),) if (text := string(value)) else ()


def key_for(learning: Learning) -> str:
    """BA-Kit and gstack keep one row a key, so a row without one would be lost."""
    return learning.key or learning.id
