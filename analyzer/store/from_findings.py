"""Findings as learnings, and what a campaign's run changes in the store."""

from collections.abc import Callable, Iterator

from analyzer.campaigns.findings import AntiPattern, Decision, Finding, Findings, Pattern
from analyzer.store.model import Learning
from analyzer.text.prose import join_sentences, sentences, shorten

CAMPAIGN = "campaign"
"""The source of a learning that `learn run` wrote."""
CONTENT = ("text", "title", "context", "problem", "solution")


def lesson_id(finding_id: str) -> str:
    return "L-" + finding_id[2:]


def lessons(findings: Findings, anonymise: Callable[[str], str]) -> Iterator[Learning]:
    """Not follow-ups, which are tasks, nor the plans and decisions that only restate phases."""
    for finding in findings:
        if finding.origin != "derived" or isinstance(finding, AntiPattern):
            fields = {name: anonymise(text) for name, text in _content(finding).items() if text}
            if "text" in fields:
                evidence = finding.evidence[0]
                row = {"id": lesson_id(finding.id), "source": CAMPAIGN, **fields}
                quoted = evidence._replace(quote=anonymise(shorten(evidence.quote, 200)))
                yield Learning.from_row(row)._replace(evidence=(quoted,))


def _content(finding: Finding) -> dict[str, str | None]:
    if isinstance(finding, AntiPattern):
        return {
            "kind": "antipattern",
            "title": finding.name,
            "text": _headline(finding.name, finding.avoidance or finding.failure_mode),
            "context": finding.what_was_done,
            "problem": _beyond(finding.name, finding.failure_mode),
            "solution": finding.avoidance,
        }
    if isinstance(finding, Pattern):
        return {
            "kind": "pattern",
            "title": finding.name,
            "text": _headline(finding.name, finding.description),
            "context": finding.applicability,
            "solution": _beyond(finding.name, finding.description),
        }
    if isinstance(finding, Decision):
        undone = f"(Outcome: {finding.outcome}.)" if finding.outcome == "reverted" else None
        reason = finding.rationale and f"Reason: {finding.rationale}"
        text = join_sentences(finding.decision, reason, undone)
        return {"kind": "decision", "title": finding.decision, "text": text}
    return {}


def _beyond(name: str, text: str | None) -> str:
    return text if text and text.startswith(name.rstrip("…")) else join_sentences(name, text)


def _headline(name: str, text: str | None) -> str:
    return _beyond(name, text and sentences(text)[0])


def confirmed(learning: Learning, slug: str, now: str) -> Learning:
    """A second independent sighting validates a lesson; each one after that adds a point."""
    rise = 2 if len(learning.campaigns) <= 1 else 1
    confidence = min(10, learning.confidence + rise)
    return learning.revised(
        confidence=confidence, campaigns=(*learning.campaigns, slug), validated=now
    )
