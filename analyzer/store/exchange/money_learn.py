"""money-learn's ~/.smtm/projects/{folder}/learnings.jsonl, and its portfolio."""

from analyzer.store.exchange import foreign
from analyzer.store.exchange.foreign import Format, Row
from analyzer.store.model import CATEGORIES, USER_STATED, Learning


def _read(row: Row) -> Learning:
    skill = foreign.string(row.get("from_skill"))
    return foreign.learning(
        row.get("pattern"),
        "pattern",
        {},
        confidence=foreign.confidence(row.get("confidence")),
        category=row["category"] if row.get("category") in CATEGORIES else "ops",
        evidence=foreign.quoted(row.get("evidence")),
        tags=foreign.strings(row.get("tags")),
        namespace=None if skill == "manual" else skill,
        source=USER_STATED if skill == "manual" else "observed",
        supersedes=foreign.string(row.get("supersedes")),
        promoted=row.get("promoted_to_portfolio") is True,
        was_portfolio=row.get("was_portfolio") is True,
        created=foreign.moment(row.get("captured_at")),
    )


def _write(learning: Learning) -> Row:
    flags = {"promoted_to_portfolio": learning.promoted, "was_portfolio": learning.was_portfolio}
    return {
        "id": learning.id,
        "captured_at": learning.created,
        "from_skill": learning.namespace or "manual",
        "category": learning.category,
        "pattern": learning.text,
        "evidence": "; ".join(each.quote for each in learning.evidence),
        "confidence": learning.band,
        "supersedes": learning.supersedes,
        "tags": list(learning.tags),
        **{flag: True for flag, raised in flags.items() if raised},
    }


FORMAT = Format("money-learn", _read, _write, foreign.json_lines)
