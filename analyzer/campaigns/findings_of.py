"""Everything that a campaign's sources and history say, as one set of findings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from analyzer.base.evidence import fingerprint
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns import derived
from analyzer.campaigns.findings import AntiPattern, Decision, Finding, Findings
from analyzer.campaigns.incidents import merge_incidents, with_evidence
from analyzer.campaigns.sources import Campaign, Phase, Revert, TelemetryEntry
from analyzer.text.prose import sentences
from analyzer.text.similarity import overlap
from analyzer.text.terms import terms
from analyzer.text.vocabulary import Vocabulary

_SETBACK = lazy_regex("rework|redo|revert|fail")
_PHASE = lazy_regex(r"\bphase (\d+(?:\.\d+)?[a-z]?)\b")
F = TypeVar("F", bound=Finding)


def campaign_failures(
    campaign: Campaign, shown: Iterable[AntiPattern] = ()
) -> tuple[AntiPattern, ...]:
    """Its incidents: those that a section lists first, then those told in passing or shown."""
    told = [failure for source in campaign.sources for failure in source.findings.antipatterns]
    told.sort(key=lambda failure: not failure.listed_in)
    blaming = {
        number: at for at, each in reversed(list(enumerate(told))) for number in _blamed(each)
    }
    for phase in campaign.main.phases:
        for trouble in derived.troubled_phases([phase]):
            if (at := blaming.get(phase.number or "")) is None:
                told.append(trouble)
            else:
                told[at] = with_evidence(told[at], trouble.evidence)
    failures = [*told, *shown]
    corroborations = [
        corroboration for source in campaign.sources for corroboration in source.corroborations
    ]
    return _settled(merge_incidents(failures, corroborations), campaign.slug)


def _blamed(failure: AntiPattern) -> list[str]:
    """The phases whose setback this is the story of."""
    story = failure.story.lower()
    if "phase " not in story:
        return []
    setbacks = (each for each in sentences(story) if _SETBACK.search(each))
    return [number for each in setbacks for number in _PHASE.findall(each)]


def campaign_findings(
    campaign: Campaign,
    reverts: Sequence[Revert],
    events: Sequence[TelemetryEntry],
    vocabulary: Vocabulary,
) -> Findings:
    told = campaign.told
    phases = campaign.main.phases
    # An incident's own document tells of its revert.
    undone = reverts if campaign.main.format not in ("incident", "solution", "debug") else ()
    shown = [*derived.reverted_commits(undone), *derived.telemetry_failures(events)]
    failures = campaign_failures(campaign, shown)
    accounts = [failure.story for failure in failures]
    accounts += [each.quote for source in campaign.sources for each in source.corroborations]
    accounts += [each.quote for failure in failures for each in failure.evidence]
    troubled = bool(reverts) or any(
        vocabulary.says("rework", text) or vocabulary.says("reverted", text) for text in accounts
    )
    plan = [] if troubled or failures else list(derived.clean_plan(campaign.main))
    smooth = campaign.finished and not troubled and {p.state for p in phases} == {"completed"}
    numbered = {phase.number: phase for phase in reversed(phases) if phase.number}
    decisions = [_with_outcome(each, numbered, reverts, smooth) for each in told.decisions]
    return Findings(
        _settled([*told.patterns, *plan], campaign.slug),
        failures,
        _settled(decisions or derived.phase_decisions(phases), campaign.slug),
        _settled([*told.follow_ups, *derived.deferred_phases(phases)], campaign.slug),
    )


def _with_outcome(
    decision: Decision, phases: Mapping[str, Phase], reverts: Sequence[Revert], smooth: bool
) -> Decision:
    if decision.outcome:
        return decision
    for revert in reverts:
        chosen, undone = terms(decision.decision).words, terms(revert.undone).words
        if len(chosen & undone) >= 2 and overlap(chosen, undone) >= 0.6:
            evidence = (*decision.evidence, revert.commit.evidence)
            return replace(decision, outcome="reverted", evidence=evidence)
    if decision.rejected:
        return decision
    if phase := phases.get(decision.phase or ""):
        return replace(decision, outcome=derived.OUTCOMES.get(phase.state))
    return replace(decision, outcome="completed") if smooth else decision


def _settled(findings: Iterable[F], slug: str) -> tuple[F, ...]:
    """Make ids unique across campaigns, and join what two files open with the same words."""
    by_id: dict[str, F] = {}
    for finding in findings:
        id = finding.id[:2] + fingerprint(slug, finding.id)
        first = by_id.get(id)
        evidence = first.evidence + finding.evidence if first else finding.evidence
        by_id[id] = replace(first or finding, id=id, evidence=evidence)
    return tuple(by_id.values())
