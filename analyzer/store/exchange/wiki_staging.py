"""Citadel's .planning/wiki/_staging/*.jsonl. We read it and do not write it."""

from analyzer.store.exchange import foreign
from analyzer.store.exchange.foreign import Format, Row
from analyzer.store.model import Learning
from analyzer.text.prose import join_sentences


def _read(row: Row) -> Learning:
    def field(*names: str) -> str | None:
        return next(filter(None, (foreign.string(row.get(name)) for name in names)), None)

    if row.get("type") == "quality-rule":
        raise ValueError("it is a rule, which `learn rules add` can prove and merge")
    if row.get("type") == "empty":
        raise ValueError("it records that nothing was found")
    name, cure = field("name", "what"), field("avoidance", "mechanism")
    failed = row.get("type") == "anti-pattern"
    reason = field("rationale")
    return foreign.learning(
        join_sentences(name, cure, reason and f"Reason: {reason}"),
        row.get("type"),
        {},
        title=name,
        context=field("what-was-tried", "applicability"),
        problem=join_sentences(name, field("failure-mode")) if failed else None,
        solution=cure if failed else cure and join_sentences(name, cure),
        evidence=foreign.quoted(row.get("evidence")),
        tags=foreign.strings(row.get("topic")),
    )


FORMAT = Format("wiki-staging", _read, lambda learning: {}, foreign.json_lines)
