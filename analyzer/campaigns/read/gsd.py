"""GSD's plan summaries, phase learnings and project retrospective."""

from analyzer.campaigns.extract.listed import listed_findings
from analyzer.campaigns.read.front_matter import front_items
from analyzer.campaigns.read.outline import Passage
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.sources import Source

_FRONT_MATTER = {
    "key-decisions": "decisions",
    "decisions": "decisions",
    "decisions-made": "decisions",
    "patterns-established": "successes",
    "patterns": "successes",
    "tech-stack.patterns": "successes",
}


def claims(page: Page) -> bool:
    keys = page.document.front_matter.keys()
    return page.place == "gsd" or (
        "phase" in keys and bool(keys & {"subsystem", "counts", "key-decisions", "key_decisions"})
    )


def read(page: Page) -> Source:
    layout = page.layout("gsd")
    front = [
        Passage(page.path, role, item, key)
        for key, role in _FRONT_MATTER.items()
        for item in front_items(page.document, key)
        if " " in item.text  # One word is a tag, or a count.
    ]
    # The body leads, as it gives the reasons.
    findings = listed_findings([*layout.passages, *front], layout.vocabulary)
    return page.source("gsd", findings, layout, page.latest_entry)
