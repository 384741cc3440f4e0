"""Retrospectives: BMAD's for an epic, and any team's for a sprint."""

from analyzer.campaigns.extract.listed import listed_findings
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.sources import Source

_LOOKING_BACK = {"successes", "failures", "patterns"}


def claims(page: Page) -> bool:
    if page.is_called("manual") and not page.date:
        return False
    if {"epic", "verdict"} <= page.document.front_matter.keys():
        return True
    roles = page.as_incident.roles
    if page.place in ("retrospective", "incident") or page.is_called("retrospective"):
        return bool(roles & _LOOKING_BACK or page.date)
    weighs_both = {"successes", "failures"} <= roles
    return weighs_both and bool(page.place == "listed" or page.is_called("incident"))


def read(page: Page) -> Source:
    layout = page.layout("retrospective")
    findings = listed_findings(layout.passages, layout.vocabulary)
    return page.source("retrospective", findings, layout)
