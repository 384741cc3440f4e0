"""bullpen's .bullpen/memory.json."""

import json
from typing import Any

from analyzer.store.exchange import foreign
from analyzer.store.exchange.foreign import Format, Row
from analyzer.store.model import Learning

# The namespace that a record was filed under, where that is not its own role.
_FILED_UNDER = "_namespace"
_TYPES = {"antipattern": "failure", "ambiguity": "pattern", "stakeholder": "preference"}


def rows(memory: dict[str, Any]) -> list[Any]:
    return [
        row | {_FILED_UNDER: name}
        if isinstance(row, dict) and row.get("agent_role") != name
        else row
        for name, records in memory["namespaces"].items()
        for row in (records if isinstance(records, list) else [records])
    ]


def _read(row: Row) -> Learning:
    return foreign.learning(
        row.get("text"),
        row.get("type"),
        {},
        namespace=foreign.string(row.get(_FILED_UNDER) or row.get("agent_role")),
        artifacts=foreign.strings(row.get("ref_files")),
        created=foreign.moment(row.get("created_at")),
    )


def _write(learning: Learning) -> Row:
    return {
        "id": learning.id,
        "text": learning.text,
        "type": _TYPES.get(learning.kind, learning.kind),
        "agent_role": learning.namespace or "bullpen-shared",
        "project_path": ".",
        "created_at": learning.created,
        "session_id": "",
        "ref_files": ",".join(learning.artifacts),
    }


def _dump(records: list[Row]) -> str:
    namespaces: dict[str, list[Row]] = {}
    for row in records:
        name = str(row.get(_FILED_UNDER) or row.get("agent_role"))
        namespaces.setdefault(name, []).append({k: v for k, v in row.items() if k != _FILED_UNDER})
    return json.dumps({"namespaces": namespaces}, indent=2, ensure_ascii=False) + "\n"


FORMAT = Format("bullpen", _read, _write, _dump)
