"""Rules and their diagnoses, for the terminal and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from analyzer.jsregex.matching import Hit
from analyzer.rules.diagnose import Diagnosis
from analyzer.rules.model import Rule
from analyzer.text.escaping import plural
from analyzer.text.overrides import withheld

_SHOWN_HITS = 5


def hit_lines(hits: Sequence[Hit]) -> Iterator[str]:
    yield from (f"    {h.path}:{h.line}: {h.text.strip()[:120]}" for h in hits[:_SHOWN_HITS])
    if len(hits) > _SHOWN_HITS:
        yield f"    and {len(hits) - _SHOWN_HITS} more"


def rule_text(rule: Rule, state: str) -> str:
    lines = [f"{rule.name or rule.id}  {state}" + (f"  ({rule.id})" if rule.name else "")]
    fields = [
        ("pattern", rule.pattern),
        ("files", rule.file_pattern),
        ("message", withheld(rule.message)),
        ("why", rule.reason),
        *(("evidence", f"{each.place}: {withheld(each.quote)[:100]}") for each in rule.evidence),
        ("fires on", rule.bad and rule.bad.text),
        ("spares", rule.good and rule.good.text),
        ("hits", str(len(rule.hits))),
    ]
    lines += (f"  {label:9}{value}" for label, value in fields if value)
    return "\n".join([*lines, *hit_lines(rule.hits)])


def diagnosis_text(diagnosis: Diagnosis) -> str:
    rule, hits = diagnosis.rule, diagnosis.hits
    lines = [f"{'live' if diagnosis.live else 'dead'}  {rule.name or rule.pattern or '(empty)'}"]
    lines += (f"  - {problem}" for problem in diagnosis.faults)
    if hits:
        lines += [f"  {plural(len(hits), 'hit')} in today's tree:", *hit_lines(hits)]
    if diagnosis.repaired and diagnosis.repair_is_quiet:
        lines.append("  `learn rules doctor --fix` repairs it.")
    elif diagnosis.repaired:
        risk = "nag on this code" if hits else "slow the hook"
        lines.append(
            f"  Repaired, it would {risk}. To go ahead: learn rules doctor --fix {rule.name}"
        )
    return "\n".join(lines)


def diagnosis_json(diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "name": diagnosis.rule.name,
        "live": diagnosis.live,
        "problems": diagnosis.problems,
        "hits": len(diagnosis.hits),
        "sites": [hit._asdict() for hit in diagnosis.hits[:50]],
        "repairable": diagnosis.repaired is not None,
    }
