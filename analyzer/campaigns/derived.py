"""Findings that no passage states, but that phases, commits or telemetry show."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from analyzer.base.evidence import Evidence, fingerprint
from analyzer.campaigns.findings import AntiPattern, Decision, FollowUp, Outcome, Pattern
from analyzer.campaigns.sources import Phase, Revert, Source, TelemetryEntry
from analyzer.text.prose import collapse, short_name, shorten

OUTCOMES: dict[str | None, Outcome] = {
    "completed": "completed",
    "rework": "rework",
    "failed": "rework",
    "reverted": "reverted",
    "deferred": "deferred",
}
_SETBACKS = {"failed": "failed", "rework": "needed rework", "reverted": "was reverted"}
_QUOTED_EVENTS = 3


def clean_plan(campaign: Source) -> Iterator[Pattern]:
    phases = campaign.phases
    if len(phases) < 2 or any(phase.state != "completed" for phase in phases):
        return
    steps = " → ".join(short_name(phase.name) for phase in phases)
    yield Pattern(
        id="P-" + fingerprint("plan"),
        origin="derived",
        evidence=(phases[0].evidence, phases[-1].evidence),
        name=f"{len(phases)}-phase plan for {short_name(campaign.title)}",
        description=f"Every phase is marked as finished: {steps}.",
    )


def troubled_phases(phases: Sequence[Phase]) -> Iterator[AntiPattern]:
    for phase in phases:
        if setback := _SETBACKS.get(phase.state or ""):
            label = f"Phase {phase.number}" if phase.number else "A phase"
            yield AntiPattern(
                id="A-" + fingerprint("phase", phase.number or "", phase.name),
                origin="derived",
                evidence=(phase.evidence,),
                name=f"{label} {setback}: {short_name(phase.name)}",
                what_was_done=phase.name,
                failure_mode=f"Its status reads “{phase.note}”.",
                listed_in="phases",
            )


def phase_decisions(phases: Sequence[Phase]) -> Iterator[Decision]:
    for phase in phases:
        yield Decision(
            id="D-" + fingerprint("phase", phase.number or "", phase.name),
            origin="derived",
            evidence=(phase.evidence,),
            decision=phase.name,
            outcome=OUTCOMES.get(phase.state),
            phase=phase.number,
        )


def deferred_phases(phases: Sequence[Phase]) -> Iterator[FollowUp]:
    for phase in phases:
        if phase.state == "deferred" and re.match(
            r"(?i)\W*(?:deferred|postponed|parked)", phase.note
        ):
            yield FollowUp(
                id="F-" + fingerprint("phase", phase.number or "", phase.name),
                origin="derived",
                evidence=(phase.evidence,),
                text=f"{phase.name} ({phase.note})",
            )


def reverted_commits(reverts: Sequence[Revert]) -> Iterator[AntiPattern]:
    for commit, undone in reverts:
        lines = commit.message.split("\n")[1:]
        trailers = ("This reverts commit", "Co-Authored-By", "Co-authored-by", "Signed-off-by")
        reason = collapse(" ".join(line for line in lines if not line.startswith(trailers)))
        yield AntiPattern(
            id="A-" + fingerprint("revert", undone),
            origin="derived",
            evidence=(commit.evidence,),
            name=f"Reverted: {short_name(undone)}",
            what_was_done=undone,
            failure_mode=shorten(reason, 400) or None,
            listed_in="history",
        )


def telemetry_failures(events: Sequence[TelemetryEntry]) -> Iterator[AntiPattern]:
    """From events that can belong to no other campaign. One block alone is no lesson."""
    groups: defaultdict[tuple[str, int], list[TelemetryEntry]] = defaultdict(list)
    for event in events:
        if kind := setback(event):
            groups[kind].append(event)
    for (name, needed), group in groups.items():
        if len(group) >= needed:
            times = "once" if len(group) == 1 else f"{len(group)} times"
            yield AntiPattern(
                id="A-" + fingerprint("telemetry", name),
                origin="derived",
                evidence=tuple(map(_evidence, group[:_QUOTED_EVENTS])),
                name=name,
                failure_mode=f"Logged {times} during this campaign.",
                listed_in="telemetry",
            )


def setback(event: TelemetryEntry) -> tuple[str, int] | None:
    """What went wrong, and how many such events make a finding."""
    fields = event.fields
    hook, metric = fields.get("hook"), fields.get("metric")
    if hook == "circuit-breaker" and metric == "trips":
        return "The circuit breaker tripped", 1
    if hook == "quality-gate" and metric == "violations":
        return "The quality gate kept finding violations", 2
    if fields.get("action") == "blocked":
        return short_name(collapse(f"Repeatedly blocked by {hook}: {fields.get('detail', '')}")), 2
    if fields.get("event") == "task-failed" and fields.get("title"):
        return short_name(collapse(f"Task failed: {fields['title']}")), 1
    return None


def _evidence(event: TelemetryEntry) -> Evidence:
    quoted = event.fields.get("detail") or event.fields.get("title") or event.text
    timestamp = event.time.isoformat() if event.time else "unknown"
    written = event.fields.get("timestamp")
    return Evidence(
        shorten(collapse(str(quoted)), 200),
        event.path,
        timestamp=written if event.time and isinstance(written, str) else timestamp,
    )
