"""What the knowledge templates are given."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from analyzer.base.evidence import Evidence
from analyzer.campaigns.findings import Finding
from analyzer.knowledge.blocks import mark
from analyzer.review.kinds import fields_of
from analyzer.rules.guards.model import WAITING, Guard
from analyzer.rules.model import Rule
from analyzer.run.result import Result
from analyzer.store.from_findings import lesson_id
from analyzer.text.escaping import cell, code, href, inline
from analyzer.text.prose import collapse, plain, readable, shorten

INFERRED = "inferred from phase descriptions"
MERGED = "In harness.json"
_FOLDER = ".planning/knowledge"
_SHOWN_QUOTE_CHARS, _EXAMPLE_CHARS = 160, 70
_LABELS = {"what_was_done": "what was done", "failure_mode": "failure mode", "avoidance": "advice"}


def link(evidence: Evidence) -> str:
    if evidence.commit:
        return f"commit {code(evidence.commit[:8])}"
    path = evidence.path or ""
    if not evidence.line:
        return inline(" at ".join(filter(None, (path.rpartition("/")[2], evidence.timestamp))))
    kind = re.match(r"\.planning/(campaign|postmortem)s/", path)
    name = kind[1] if kind else inline(path.rpartition("/")[2])
    return f"[{name}, line {evidence.line}]({href(evidence, _FOLDER)})"


def links(evidence: Iterable[Evidence]) -> str:
    """Further lines of one file are shown by their numbers alone."""
    files: dict[object, dict[object, str]] = {}
    for each in evidence:
        shown = files.setdefault(each.path if each.line else link(each), {})
        short = shown and each.line and f"[{each.line}]({href(each, _FOLDER)})"
        shown.setdefault(each.line, short or link(each))
    return "; ".join(", ".join(shown.values()) for shown in files.values())


def cited(evidence: Evidence, finding: Finding | None = None) -> str:
    """The link, and the quote unless the finding's own fields already show its words."""
    if (
        finding
        and evidence == finding.evidence[0]
        and finding.origin == "extracted"
        and not finding.by_model
    ):
        return link(evidence)
    quoted = shorten(plain(evidence.quote), _SHOWN_QUOTE_CHARS)
    return f"{link(evidence)}: “{inline(quoted)}”"


def passage(finding: Finding) -> str:
    """The source's own words, for a reader to hold against a model's. Not a heading, if it can."""
    said = [readable(each.quote) for each in finding.evidence]
    return shorten(next((each for each in said if len(each) > 80), said[0]), _SHOWN_QUOTE_CHARS)


def whose(finding: Finding) -> str:
    """Whose wording it is, unless it is the source's."""
    written = [name for name in fields_of(finding) if name != "outcome"]
    if not finding.by_model:
        return "" if finding.origin == "extracted" else finding.origin
    part = ", ".join(_LABELS.get(name, name) for name in finding.by_model)
    said = "worded by a model" if set(written) <= {*finding.by_model} else f"{part} by a model"
    return said + "; these lines have changed since, so look again" * finding.stale


def guarding(guard: Guard) -> str:
    """By an example, which reads better than its regex. `learn rules list` has that."""
    moment = {"command": "a command", "error": "output", "edit": "an edit"}[guard.on]
    example = guard.bad and f"such as {code(shorten(collapse(guard.bad[0]), _EXAMPLE_CHARS))}"
    waits = f" ({guard.state}: `learn rules accept {guard.id}`)" * (guard.state != "active")
    manner = "stops" if guard.stop else "tells at"
    return f"{manner} {moment} {example or f'of {code(guard.files)}'}{waits}"


def standing(rule: Rule) -> str:
    """Worded so that it reads the same on the run that adds a rule and on every later one."""
    if rule.status in ("added", "duplicate"):
        return f"{MERGED} as {code(rule.name)}" if rule.name else MERGED
    if rule.status == "rejected":
        return "Rejected"
    return f"{rule.status.capitalize()} (`learn rules accept {rule.id}`)"


FILTERS: dict[str, Callable[..., Any]] = {
    "inline": inline,
    "cell": cell,
    "code": code,
    "link": link,
    "links": links,
    "cited": cited,
    "standing": standing,
    "whose": whose,
    "passage": passage,
    "guarding": guarding,
    "mark": mark,
}


def is_inferred(result: Result) -> bool:
    return any(decision.origin == "derived" for decision in result.findings.decisions)


def template_values(result: Result, extracted: str) -> dict[str, Any]:
    campaign = result.campaign
    return {
        "slug": campaign.slug,
        "title": campaign.main.title,
        "extracted": extracted,
        "source": None if campaign.is_citadel else campaign.main.path,
        "campaign": campaign.file.path if campaign.file else None,
        "postmortems": [postmortem.path for postmortem in campaign.postmortems],
        "inferred": is_inferred(result),
        "rules": result.rules,
        "guards": {
            failure.id: [
                guard
                for guard in result.guards
                if lesson_id(failure.id) in guard.lessons and guard.state in ("active", *WAITING)
            ]
            for failure in result.findings.antipatterns
        },
        **vars(result.findings),
    }
