"""A skill's learnings.md, as skillbrain writes it: one-line `key: value` pairs, not YAML."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from analyzer.base.lazy_regex import lazy_regex
from analyzer.store.exchange import foreign
from analyzer.store.exchange.foreign import Format, Row
from analyzer.store.model import Learning

START, END = "<!-- LEARNINGS START -->", "<!-- LEARNINGS END -->"
_HEADING = lazy_regex(r"#{2,4} +Learning +(\S+)", re.IGNORECASE)
_PAIR = lazy_regex(r"(?:- )?([A-Za-z_][\w-]*): ?(.*)")
_PROSE = ("context", "problem", "solution", "reason")
_KINDS = {"bug-fix": "antipattern", "negative": "antipattern"}
_TYPES = {"antipattern": "anti-pattern", "preference": "preference", "stakeholder": "preference"}


def claims(text: str) -> bool:
    """A marker in the middle of a line is only mentioned, as by a lesson in another format."""
    return bool(re.search(rf"(?m)^(?:[ \t]*{START}|## Learning L-)", text))


def rows(text: str) -> Iterator[tuple[int, Row]]:
    """Each learning with its line. Outside the markers stands the template's sample."""
    found: list[tuple[int, Row]] = []
    inside = START not in text
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        inside = line == START or (inside and line != END)
        if inside and (heading := _HEADING.match(line)):
            found.append((number, {"id": heading[1]}))
        elif inside and found and (pair := _PAIR.match(line)):
            found[-1][1][pair[1]] = _value(pair[2].strip())
    return iter(found)


def _value(text: str) -> object:
    if text[:1] in ('"', "{") or re.fullmatch(r"0|[1-9][0-9]{0,9}|null", text):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        return text[1:-1]
    if text.startswith("[") and text.endswith("]"):
        listed = re.findall(r'\s*("(?:\\.|[^"\\])*"|[^,]+)', text[1:-1])
        return [str(_value(each.strip().lstrip("["))) for each in listed if each.strip()]
    return text


def _spelled(key: str, value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_spelled('', each) for each in value)}]"
    bare = isinstance(value, str) and re.fullmatch(r"[\w./:+-]+", value) and _value(value) == value
    return str(value) if bare and key not in _PROSE else json.dumps(value, ensure_ascii=False)


def _read(row: Row) -> Learning:
    context, problem, solution, reason = (foreign.string(row.get(key)) for key in _PROSE)
    status = (
        row.get("status") if row.get("status") in ("pending-review", "deprecated") else "active"
    )
    skill = re.fullmatch(r"L-(.+)-\d+", str(row.get("id")))
    specific = row.get("scope") == "project-specific"
    return foreign.learning(
        " ".join(filter(None, (problem, solution))) or context,
        row.get("type"),
        _KINDS,
        context=context,
        problem=problem,
        solution=solution,
        evidence=foreign.quoted(reason),
        confidence=foreign.confidence(row.get("confidence")),
        tags=foreign.strings(row.get("tags")),
        namespace=skill[1] if skill else None,
        status="superseded" if status == "active" and row.get("superseded_by") else status,
        project=foreign.string(row.get("project")) if specific else None,
        supersedes=foreign.string(row.get("supersedes")),
        created=foreign.moment(row.get("date")),
        validated=foreign.moment(row.get("last_validated")) or None,
    )


def _write(learning: Learning) -> Row:
    told = learning.problem or learning.solution
    statuses = {"active": "active", "pending-review": "pending-review", "held": "pending-review"}
    skill = re.sub(r"[^\w-]+", "-", learning.namespace or "learn")
    return {
        "id": f"L-{skill}-{int.from_bytes(learning.id.encode()[-10:]) % 999_999_937:03}",
        "date": learning.created[:10],
        "type": _TYPES.get(learning.kind, "pattern"),
        "status": statuses.get(learning.status, "deprecated"),
        "project": learning.project or "global",
        "scope": "project-specific" if learning.project else "global",
        "tags": list(learning.tags),
        "confidence": learning.confidence,
        "context": learning.context or "",
        "problem": learning.problem or "",
        "solution": (learning.solution or "") if told else learning.text,
        "reason": "; ".join(each.quote for each in learning.evidence),
        "validated_by": list(learning.campaigns[1:]),
        "created_in": "".join(learning.campaigns[:1]),
        "supersedes": learning.supersedes,
        "superseded_by": None,
        "reinforces": [],
        "contradicts": [],
        **({"last_validated": learning.validated[:10]} if learning.validated else {}),
    }


def _dump(records: list[Row]) -> str:
    blocks = (
        "\n".join([f"## Learning {row['id']}", *(f"{k}: {_spelled(k, v)}" for k, v in row.items())])
        for row in records
    )
    return "\n\n".join(["# Learnings", START, *blocks, END]) + "\n"


FORMAT = Format("skill-md", _read, _write, _dump)
