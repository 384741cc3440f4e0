"""Incident postmortems, after Google's, PagerDuty's or Atlassian's template or after none."""

from analyzer.campaigns.extract.account import told_in
from analyzer.campaigns.read.layout import STORY
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.sources import Source


def claims(page: Page) -> bool:
    if page.is_called("manual") and not page.date:
        return False
    layout = page.as_incident
    parts = {role for role in STORY if layout.part(role)} | (layout.roles & {"timeline"})
    marked = page.place in ("incident", "postmortem") or page.is_called("incident")
    if layout.episodes:
        return marked or page.place == "listed"
    if "cause" in parts:
        in_time = bool(page.date and parts & {"timeline", "effect"})
        return marked or in_time or (page.place == "listed" and len(parts) > 1)
    # The postmortem of a project, and not of an incident, is a retrospective.
    looks_back = page.is_called("retrospective") or "successes" in layout.roles
    if looks_back and not parts & {"timeline", "effect", "cure"}:
        return False
    return marked and bool(page.date or len(parts) > 1)


def read(page: Page) -> Source:
    layout = page.as_incident
    return page.source("incident", told_in(page.document, layout, page.title), layout)
