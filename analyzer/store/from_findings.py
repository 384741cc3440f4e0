"""Findings as lessons."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from analyzer.campaigns.findings import AntiPattern, Decision, Finding, Pattern
from analyzer.campaigns.sources import Source
from analyzer.store.model import BANDS, CAMPAIGN, IMPORTED, Learning, stamp
from analyzer.text.paths import files_named
from analyzer.text.prose import join_sentences, sentences, shorten

WORDING = ("text", "title", "context", "problem", "solution", "outcome")
LETTERS = {"pattern": "P", "antipattern": "A", "decision": "D"}
SUGGESTED = " (A model's suggestion.)"
_QUOTES, _QUOTE_CHARS = 2, 300


def lesson_id(finding_id: str) -> str:
    return "L-" + finding_id[2:]


def finding_id(learning: Learning) -> str:
    return LETTERS.get(learning.kind, "P") + learning.id[1:]


def lessons(findings: Iterable[Finding], anonymise: Callable[[str], str]) -> Iterator[Learning]:
    """Not follow-ups, which are tasks, nor the plans and decisions that only restate phases."""
    for finding in findings:
        teaches = finding.origin != "derived" or isinstance(finding, AntiPattern)
        if teaches and (fields := wording(finding)):
            yield _lesson(finding, fields, anonymise)


def _lesson(finding: Finding, fields: dict[str, Any], anonymise: Callable[[str], str]) -> Learning:
    quotes = [
        each._replace(quote=shorten(each.quote, _QUOTE_CHARS))
        if each.quote[_QUOTE_CHARS:]
        else each
        for each in finding.evidence[:_QUOTES]
    ]
    # Few have anything to hide, and one look at all their words is the quickest way to know.
    whole = "\n".join(filter(None, (*fields.values(), *(each.quote for each in quotes))))
    if anonymise(whole) != whole:
        fields = {name: text and anonymise(text) for name, text in fields.items()}
        quotes = [each._replace(quote=anonymise(each.quote)) for each in quotes]
    shown = (fields.get(name) for name in ("text", "context", "problem", "solution"))
    doubtful = isinstance(finding, Pattern) and finding.observation
    return Learning(
        lesson_id(finding.id),
        source=CAMPAIGN,
        evidence=tuple(quotes),
        artifacts=files_named("\n".join(filter(None, shown))),
        confidence=BANDS["hypothesis" if doubtful else "emerging"],
        **fields,
    )


def knowledge_lessons(
    source: Source, days: Mapping[str, str], anonymise: Callable[[str], str]
) -> Iterator[Learning]:
    """Of a knowledge file that another tool wrote. `days` has the known campaigns' dates."""
    start, campaign = source.period.start, campaign_of(source)
    # A file may have been extracted long after its campaign.
    known = (days.get(campaign), f"{start:%Y-%m-%d}" if start else None)
    day = min((each for each in known if each), default="")
    for lesson in lessons(source.findings, anonymise):
        yield lesson._replace(
            source=IMPORTED,
            campaigns=(campaign,),
            campaign_title=anonymise(source.title),
            created=stamp(start) if start else "",
            date=day,
        )


def campaign_of(knowledge_file: Source) -> str:
    """The campaign that its header names. Without one, it stands for a session of its own."""
    named = (knowledge_file.campaign or "").partition(".md")[0]
    return named if re.fullmatch(r"\w[\w.-]*", named) else knowledge_file.slug


def wording(finding: Finding) -> dict[str, Any]:
    if isinstance(finding, AntiPattern):
        cure = finding.avoidance and finding.avoidance + SUGGESTED * finding.suggestion
        return {
            "kind": "antipattern",
            "title": finding.name,
            "text": _headline(finding.name, finding.avoidance or finding.failure_mode),
            "context": finding.what_was_done,
            "problem": _beyond(finding.name, finding.failure_mode),
            "solution": cure,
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
        outcome = "rejected" if finding.rejected else finding.outcome
        text = join_sentences(finding.decision, reason, undone)
        return {
            "kind": "decision",
            "title": finding.decision,
            "text": text,
            "context": finding.applicability,
            "outcome": outcome,
        }
    return {}


def _beyond(name: str, text: str | None) -> str:
    return text if text and text.startswith(name.rstrip("…")) else join_sentences(name, text)


def _headline(name: str, text: str | None) -> str:
    return _beyond(name, text and sentences(text)[0])
