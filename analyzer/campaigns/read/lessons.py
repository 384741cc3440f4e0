"""Free-form lessons files, such as `tasks/lessons.md`: only the name says what the entries are."""

from analyzer.campaigns.extract.account import told_in_episodes
from analyzer.campaigns.extract.listed import listed_findings
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.sources import Source


def claims(page: Page) -> bool:
    if page.place not in ("lessons", "listed", ""):
        return False
    # A folder of lessons may as well hold a course.
    called_so = page.is_called("lessons") or "critical-patterns" in page.path
    kept_so = page.place == "lessons" and bool(page.date or page.path.startswith(".learnings/"))
    return (called_so or kept_so) and "timeline" not in page.as_incident.roles


def read(page: Page) -> Source:
    layout = page.layout("lessons", entries="patterns")
    findings = told_in_episodes(page.document, layout)
    findings += listed_findings(layout.passages, layout.vocabulary, only_list=True)
    return page.source("lessons", findings, layout, page.latest_entry)
