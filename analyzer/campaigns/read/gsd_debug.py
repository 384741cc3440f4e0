"""GSD's resolved debug sessions, and the knowledge base that sums them up."""

import re
from collections import defaultdict
from collections.abc import Iterator

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.extract.account import Parts, incident, subject_of
from analyzer.campaigns.extract.listed import listed_findings
from analyzer.campaigns.findings import Findings
from analyzer.campaigns.read.document import Item
from analyzer.campaigns.read.entries import Entries
from analyzer.campaigns.read.layout import STORY
from analyzer.campaigns.read.outline import Passage
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.sources import Source
from analyzer.text.markup import standing
from analyzer.text.vocabulary import plain_label

# The body is YAML in looks only, and markdown would run its keys together.
_KEY = lazy_regex(
    r"(?:[-*] )?[*_]{0,2}([A-Za-z][A-Za-z_ ]{1,24}?)[*_]{0,2}:[*_]{0,2}(?: +|(?=\n)|$)"
)
_ROLES = {"root cause": "cause", "fix": "cure", "fix applied": "cure", "actual": "effect"}
_OTHER_KEYS = (
    *("expected", "errors", "reproduction", "started", "timeline"),
    *("verification", "files changed", "commit", "commits", "status"),
)
_WORKING_NOTES = ("current focus", "evidence", "eliminated")
_LIST_MARK = lazy_regex(r"(?m)^\s*(?:[-*]|\d+[.)]) +")


def _is_knowledge_base(page: Page) -> bool:
    return page.path.lower().endswith("/knowledge-base.md")


def claims(page: Page) -> bool:
    front = page.document.front_matter
    if page.place != "debug" and not {"status", "trigger"} <= front.keys():
        return False
    resolved = "/resolved/" in page.path or page.vocabulary.opens(
        "finished", front.get("status", "")
    )
    return resolved or _is_knowledge_base(page)


def read(page: Page) -> Source:
    layout = page.as_incident
    if _is_knowledge_base(page):
        entries = Entries(page.document.text.split("\n"), layout.vocabulary)
        # Each is headed "slug — what went wrong".
        sections = (s._replace(heading=s.heading.split(" — ", 1)[-1]) for s in page.top.children)
        passages = [Passage(page.path, "failures", entries.whole(each), "") for each in sections]
        findings = listed_findings(passages, layout.vocabulary)
        return page.source("debug", findings, None, page.latest_entry)
    keyed: Parts = defaultdict(list)
    for role, item in _keyed(page):
        keyed[role].append(item)
    parts = {role: keyed.get(role) or layout.part(role) for role in STORY}
    trigger = page.document.front_matter.get("trigger", "")
    # Often it is the command that began the session, and only then the symptom.
    trigger = re.sub(
        r"(?i)^(?:investigate(?: issue)?:? )?(?:\w+(?:-\w+)+(?:$| ?[—–:-] ))?", "", trigger
    )
    titles = (subject_of(each, layout.vocabulary) for each in (page.title, trigger))
    title = next((each for each in titles if " " in each), "")
    failures = incident(title, parts, page.path, layout.vocabulary)
    return page.source("debug", Findings(antipatterns=failures), None)


def _keyed(page: Page) -> Iterator[tuple[str, Item]]:
    """The value of each key that tells the story, with the lines below it."""
    lines = page.document.text.split("\n")
    starts, heading = list[tuple[int, str | None]](), ""
    for at in range(page.document.front_lines, len(lines)):
        if re.match(r"#{1,4} ", lines[at]):
            heading = plain_label(lines[at])
            starts.append((at, None))
        elif (key := _KEY.match(lines[at])) and heading not in _WORKING_NOTES:
            name = plain_label(key[1])
            if name in _ROLES or name in _OTHER_KEYS:
                starts.append((at, _ROLES.get(name)))
    for (start, role), (end, _) in zip(starts, [*starts[1:], (len(lines), None)], strict=False):
        if role:
            source = "\n".join(lines[start:end]).strip()
            value = re.sub(r"(?s)^[|>][-+]?\s|```.*?(?:```|$)", "", _KEY.sub("", source, count=1))
            text = _LIST_MARK.sub("", standing(value)).strip().strip('"')
            yield role, Item("paragraph", start + 1, text, source.removeprefix("- "))
