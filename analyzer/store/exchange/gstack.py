"""gstack's ~/.gstack/projects/{owner-repo}/learnings.jsonl."""

import re

from analyzer.store.exchange import foreign
from analyzer.store.exchange.foreign import Format, Row
from analyzer.store.model import USER_STATED, Learning

OWN_TYPES = ("architecture", "tool", "operational", "investigation")
_SOURCES = (USER_STATED, "observed", "inferred", "cross-model")
_TYPES = {
    "pattern": "pattern",
    "antipattern": "pitfall",
    "decision": "architecture",
    "preference": "preference",
    "stakeholder": "preference",
    "ambiguity": "investigation",
    "snippet": "tool",
}


def _read(row: Row) -> Learning:
    kind = str(row.get("type"))
    key = foreign.string(row.get("key"))
    return foreign.learning(
        row.get("insight") or row.get("text"),
        kind,
        {"architecture": "decision"},
        # Three of its types are all patterns here, and must not supersede each other by key.
        key=f"{kind}-{key}" if key and kind in OWN_TYPES[1:] else key,
        confidence=foreign.confidence(row.get("confidence")),
        source=foreign.string(row.get("source")) or "observed",
        namespace=foreign.string(row.get("skill")),
        artifacts=foreign.strings(row.get("files")),
        created=foreign.moment(row.get("ts")),
    )


def _write(learning: Learning) -> Row:
    key = foreign.key_for(learning)
    safe = re.sub(r"[^A-Za-z0-9_-]+", "-", key)
    return {
        "ts": learning.created,
        "skill": learning.namespace or "learn",
        "type": _TYPES[learning.kind],
        "key": key if safe == key else f"{safe}-{learning.id}",
        "insight": learning.text,
        "confidence": learning.confidence,
        "source": learning.source if learning.source in _SOURCES else "observed",
        "trusted": learning.source == USER_STATED,
        "files": list(learning.artifacts),
    }


FORMAT = Format("gstack", _read, _write, foreign.json_lines)
