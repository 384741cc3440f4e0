"""Citadel's .planning/wiki/_staging/*.jsonl. We read it and do not write it."""

import re

from analyzer.store.exchange import foreign
from analyzer.store.exchange.foreign import Format, Row
from analyzer.store.model import BANDS, Learning
from analyzer.text.prose import join_sentences

FAILURES = ("anti-pattern", "pitfall")
UNTYPED = "finding"
"""Its mechanism may be that of a success or of a failure, so it is not offered as a cure."""
_CONFIDENCE = {"high": "validated", "medium": "emerging", "low": "hypothesis"}


def _read(row: Row) -> Learning:
    def field(*names: str) -> str | None:
        return next(filter(None, (foreign.string(row.get(name)) for name in names)), None)

    kind = str(row.get("type")).lower()
    if kind == "quality-rule":
        raise ValueError("it is a rule, which `learn rules add` can prove and merge")
    if kind == "empty":
        raise ValueError("it records that nothing was found")
    name, cure, mechanism = field("name", "what"), field("avoidance"), field("mechanism")
    reason, conflict = field("rationale"), field("conflict")
    if kind in FAILURES:  # Its mechanism is how it fails.
        problem, solution = join_sentences(name, field("failure-mode", "mechanism")), cure
    else:
        advice = kind != UNTYPED and (cure or mechanism)
        problem, solution = None, join_sentences(name, advice) if advice else None
    rating = re.split(r"\W", (field("confidence") or "").lower())[0]
    return foreign.learning(
        join_sentences(
            name,
            cure or mechanism,
            reason and f"Reason: {reason}",
            conflict and f"Disputed: {conflict}",
        ),
        kind,
        {},
        title=name,
        context=field("what-was-tried", "applicability", "applies-to"),
        problem=problem,
        solution=solution,
        confidence=BANDS["hypothesis" if conflict else _CONFIDENCE.get(rating, "emerging")],
        evidence=foreign.quoted(row.get("evidence")),
        tags=foreign.strings(row.get("topic")),
    )


FORMAT = Format("wiki-staging", _read, lambda learning: {}, foreign.json_lines)
