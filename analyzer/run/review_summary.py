"""A review's result for the terminal, and as JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from analyzer.run.reviewing import Reviewed
from analyzer.run.summary import counts, result_json
from analyzer.run.template_values import guarding
from analyzer.text.escaping import plural


def tally(done: Sequence[Reviewed]) -> str:
    verdicts = [verdict for each in done for verdict in each.verdicts]
    applied = Counter(v.item.partition("s[")[0] for v in verdicts if v.status == "applied")
    made = ", ".join(plural(applied[part], part) for part in ("edit", "guard", "rule"))
    if all(each.about == "repeats" for each in done):
        made = plural(applied["repeat"], "set")
    return f"{made} applied; {sum(v.status == 'refused' for v in verdicts)} refused"


def review_summary(done: Reviewed, *, dry_run: bool) -> str:
    lines = [f"=== /learn review: {done.target or done.about} ===", tally([done])]
    if done.result:
        found = done.result.findings
        lines.append(f"Now: {counts(found)} | {len(found.follow_ups)} follow-ups")
        lines.append(f"Files: {', '.join(done.result.files) or 'none written'}")
    added = (v for v in done.verdicts if v.reason.startswith("Added"))
    lines += (f"Added {v.id}: {v.name}" for v in added)
    lines += (f"Guard {g.id} {guarding(g)}{g.reason and '. '}{g.reason}" for g in done.guards)
    for rule in done.rules:
        waits = f"{rule.status} (learn rules accept {rule.id})"
        lines.append(f"Rule {rule.name or waits}: {rule.pattern}")
    lines += (f"Refused {v.item}: {v.reason}" for v in done.verdicts if v.status == "refused")
    return "\n".join(lines + ["Nothing was written."] * dry_run)


def review_json(done: Sequence[Reviewed]) -> dict[str, Any]:
    return {
        "verdicts": [v._asdict() | {"target": each.target} for each in done for v in each.verdicts],
        "guards": [guard.as_json() for each in done for guard in each.guards],
        "rules": [rule.as_json() for each in done for rule in each.rules],
        "campaigns": [result_json(each.result) for each in done if each.result],
    }
