"""BA-Kit's ~/.ba-kit/projects/{repo}/learnings.jsonl."""

from analyzer.store.exchange import foreign
from analyzer.store.exchange.foreign import Format, Row
from analyzer.store.model import USER_STATED, Learning

_TYPES = {"antipattern": "pitfall", "decision": "preference", "snippet": "pattern"}


def _read(row: Row) -> Learning:
    return foreign.learning(
        row.get("insight"),
        row.get("type"),
        {},
        key=foreign.string(row.get("key")),
        confidence=foreign.confidence(row.get("confidence")),
        source=foreign.string(row.get("source")) or "observed",
        namespace=foreign.string(row.get("skill")),
        artifacts=foreign.strings(row.get("artifacts")),
        created=foreign.moment(row.get("ts")),
    )


def _write(learning: Learning) -> Row:
    return {
        "ts": learning.created,
        "skill": learning.namespace or "learn",
        "type": _TYPES.get(learning.kind, learning.kind),
        "key": foreign.key_for(learning),
        "insight": learning.text,
        "confidence": learning.confidence,
        "source": USER_STATED if learning.source == USER_STATED else "observed",
        "artifacts": list(learning.artifacts),
    }


FORMAT = Format("ba-kit", _read, _write, foreign.json_lines)
