"""A run's result for the terminal, and as JSON."""

from collections import Counter
from typing import Any

from analyzer.campaigns.findings import Finding
from analyzer.run.result import Result
from analyzer.run.template_values import INFERRED, is_inferred

_INTERNAL_FIELDS = ("cost", "listed_in", "phase", "rejected")
_NEXT = (
    "review .planning/knowledge/ and promote useful rules to CLAUDE.md for permanent enforcement."
)


def summary(result: Result, *, dry_run: bool = False) -> str:
    campaign, found = result.campaign, result.findings
    statuses = Counter(rule.status for rule in result.rules)
    added, duplicates = statuses["added"], statuses["duplicate"]
    postmortems = ", ".join(each.path for each in campaign.postmortems) or "not found"
    first, *others = result.files or ["none written"]
    lines = [
        f"=== /learn: {result.slug} ===",
        f"Sources: campaign {campaign.file.path if campaign.file else 'none'} | "
        f"postmortem {postmortems} | {result.audit_entries} audit entries matched",
        f"Extracted: {len(found.patterns)} patterns | {len(found.antipatterns)} anti-patterns | "
        f"{len(found.decisions)} decisions{f' ({INFERRED})' * is_inferred(result)} | "
        f"{len(result.rules)} rule candidates ({added} added, {len(result.rules) - added} skipped)",
        f"Files: {', '.join([first, *(path.rpartition('/')[2] for path in others)])}",
        f"Rules added to harness.json: {added}"
        + f" ({duplicates} skipped — already exist)" * bool(duplicates),
    ]
    lines += (f"  {r.name}: {r.pattern}" for r in result.rules if r.status == "added")
    for rule in result.rules:
        if rule.status in ("pending", "suggested"):
            lines.append(f"Rule {rule.status}: {rule.pattern} (learn rules accept {rule.id})")
    for failure in found.antipatterns:
        if failure.seen_before:
            lines.append(
                f"Repeat: {failure.name} (seen before in {', '.join(failure.seen_before)})"
            )
    lines.append(
        f"Next: {'run again without --dry-run; nothing was written.' if dry_run else _NEXT}"
    )
    return "\n".join(lines)


def finding_json(finding: Finding) -> dict[str, Any]:
    fields = {key: value for key, value in vars(finding).items() if key not in _INTERNAL_FIELDS}
    return fields | {"evidence": [evidence.as_json() for evidence in finding.evidence]}


def result_json(result: Result) -> dict[str, Any]:
    campaign = result.campaign
    return {
        "slug": result.slug,
        "campaign": campaign.file.path if campaign.file else None,
        "postmortems": [postmortem.path for postmortem in campaign.postmortems],
        "audit_entries": result.audit_entries,
        "commits": result.commits,
        "files": result.files,
        "notices": result.notices,
        "proposals": [verdict._asdict() for verdict in result.proposals],
        **{kind: list(map(finding_json, each)) for kind, each in vars(result.findings).items()},
        "rules": [rule.as_json() for rule in result.rules],
    }
