"""A run's result for the terminal, and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from analyzer.campaigns.findings import Finding, Findings
from analyzer.campaigns.sources import Campaign
from analyzer.run.result import NOT_OURS, Result
from analyzer.run.template_values import INFERRED, is_inferred
from analyzer.text.escaping import plural

_FORMATS = {
    "campaign": "campaign",
    "postmortem": "postmortem",
    "incident": "incident report",
    "solution": "solution",
    "gsd": "GSD file",
    "debug": "debug session",
    "learnings": "learnings log",
    "lessons": "lessons file",
    "retrospective": "retrospective",
}
_NAMED = 3
_INTERNAL_FIELDS = ("cost", "listed_in", "phase", "rejected")
_NEXT = (
    "review .planning/knowledge/ and promote useful rules to CLAUDE.md for permanent enforcement."
)


def summary(result: Result, *, dry_run: bool = False) -> str:
    return f"{_block(result)}\n{_next(dry_run)}"


def batch_summary(results: Sequence[Result], *, dry_run: bool, failed: int) -> str:
    """Each result, and then the totals."""
    found = Findings.joined(each.findings for each in results)
    rules = Counter(rule.status for each in results for rule in each.rules)
    waiting = rules["pending"] + rules["suggested"]
    repeats = sum(bool(failure.seen_before) for failure in found.antipatterns)
    totals = [
        f"=== Total: {plural(len(results), 'write-up')} ===",
        f"Read: {formats_read([each.campaign for each in results], ' | ')}"
        + f" | {failed} failed" * bool(failed),
        f"Extracted: {counts(found)} | {len(found.follow_ups)} follow-ups",
        f"Rules added to harness.json: {rules['added']}"
        + f" ({waiting} waiting: learn rules list)" * bool(waiting),
        *[f"Failures seen before: {repeats} (learn report)"] * bool(repeats),
        _next(dry_run),
    ]
    return "\n\n".join([*map(_block, results), "\n".join(totals)])


def formats_read(campaigns: Sequence[Campaign], between: str) -> str:
    formats = Counter(each.main.format for each in campaigns)
    return between.join(plural(count, _FORMATS[name]) for name, count in formats.most_common())


def totals_json(results: Sequence[Result]) -> dict[str, int]:
    sums = {
        kind: sum(len(getattr(each.findings, kind)) for each in results)
        for kind in vars(Findings())
    }
    added = sum(rule.status == "added" for each in results for rule in each.rules)
    return {"write_ups": len(results), **sums, "rules_added": added}


def batch_notices(results: Sequence[Result]) -> Iterator[str]:
    """Each notice once, with the campaigns that it is about."""
    about: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for result in results:
        for notice in result.notices:
            # Replacing a whole project's knowledge files is rarely what anyone wants.
            if not notice.endswith(NOT_OURS):
                about[_in_general(notice, result)].append((result.slug, notice))
    for general, told in about.items():
        slugs = list(dict.fromkeys(slug for slug, _ in told))
        more = f" and {len(slugs) - _NAMED} more" * (len(slugs) > _NAMED)
        yield f"{', '.join(slugs[:_NAMED])}{more}: {general if len(slugs) > 1 else told[0][1]}"


def left_alone(results: Sequence[Result]) -> Iterator[str]:
    if kept := sum(2 - len(result.files) for result in results):
        yield (
            f"Left alone, since learn did not write them: {plural(kept, 'file')} in "
            ".planning/knowledge. `learn import .planning/knowledge` stores their lessons."
        )


def _in_general(notice: str, result: Result) -> str:
    for source in result.campaign.sources:
        notice = notice.replace(f"{source.path} ", "the file ")
    notice = notice.replace(f"learn review {result.slug}`", "learn review TARGET`")
    return notice[0].upper() + notice[1:] if notice.startswith("the file") else notice


def counts(found: Findings) -> str:
    observations = sum(each.observation for each in found.patterns)
    return (
        f"{len(found.patterns) - observations} patterns | "
        + f"{observations} observations | " * bool(observations)
        + f"{len(found.antipatterns)} anti-patterns | {len(found.decisions)} decisions"
    )


def _next(dry_run: bool) -> str:
    return f"Next: {'run again without --dry-run; nothing was written.' if dry_run else _NEXT}"


def _sources(result: Result) -> str:
    campaign = result.campaign
    if not campaign.is_citadel:
        return f"{_FORMATS[campaign.main.format]} {campaign.main.path}"
    postmortems = ", ".join(each.path for each in campaign.postmortems) or "not found"
    return (
        f"campaign {campaign.file.path if campaign.file else 'none'} | "
        f"postmortem {postmortems} | {result.audit_entries} audit entries matched"
    )


def _block(result: Result) -> str:
    found = result.findings
    statuses = Counter(rule.status for rule in result.rules)
    added, duplicates = statuses["added"], statuses["duplicate"]
    first, *others = result.files or ["none written"]
    lines = [
        f"=== /learn: {result.slug} ===",
        f"Sources: {_sources(result)}",
        f"Extracted: {counts(found)}{f' ({INFERRED})' * is_inferred(result)} | "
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
    return "\n".join(lines)


def finding_json(finding: Finding) -> dict[str, Any]:
    fields = {key: value for key, value in vars(finding).items() if key not in _INTERNAL_FIELDS}
    return fields | {"evidence": [evidence.as_json() for evidence in finding.evidence]}


def result_json(result: Result) -> dict[str, Any]:
    campaign = result.campaign
    return {
        "slug": result.slug,
        "format": campaign.main.format,
        "sources": [source.path for source in campaign.sources],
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
