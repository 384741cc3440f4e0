"""The `.learnings/` logs of the self-improving-agent skill: learnings, errors and requests."""

import re

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.extract.listed import findings_of_notes
from analyzer.campaigns.read.document import Item, Section, subsections
from analyzer.campaigns.read.entries import label_of
from analyzer.campaigns.read.note import keyed
from analyzer.campaigns.read.outline import Passage, statements
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.read.statement import Statement, prose_of
from analyzer.campaigns.sources import Source
from analyzer.text.escaping import code
from analyzer.text.prose import join_sentences
from analyzer.text.vocabulary import plain_label

_ENTRY = lazy_regex(r"\W*(LRN|ERR|FEAT)-\d{8}-\w+\W*(.*)")
_FIELDS = {
    "summary": "title",
    "requested capability": "title",
    "details": "happened",
    "context": "happened",
    "user context": "happened",
    "error": "failure",
    "suggested action": "fix",
    "suggested fix": "fix",
    "resolution": "outcome",
}
_ROLES = {
    "ERR": "failures",
    "FEAT": "follow_ups",
    "correction": "failures",
    "knowledge gap": "failures",
    "best practice": "successes",
}


def _entries(page: Page) -> list[tuple[Section, re.Match[str]]]:
    sections = subsections(page.document.root)
    return [(each, found) for each in sections if (found := _ENTRY.match(each.heading))]


def claims(page: Page) -> bool:
    return bool(_entries(page))


def read(page: Page) -> Source:
    told = filter(None, (_entry(page, *each) for each in _entries(page)))
    findings = findings_of_notes(list(keyed(told)), page.vocabulary.of(""), only_list=True)
    return page.source("learnings", findings, None, page.latest_entry)


def _entry(page: Page, entry: Section, heading: re.Match[str]) -> tuple[Passage, Statement] | None:
    role = _ROLES.get(heading[1]) or _ROLES.get(plain_label(heading[2]), "patterns")
    parts = {plain_label(each.heading): each.items for each in entry.children}
    for line in (each for item in entry.items for each in statements(item)):
        if label := label_of(line):
            parts.setdefault(plain_label(label.name), [line._replace(text=label.rest)])
    status = prose_of(parts.get("status", []))
    if role == "follow_ups" and status and not page.vocabulary.opens("unfinished", status):
        return None
    told = {_FIELDS[name]: items for name, items in parts.items() if name in _FIELDS and items}
    fields = {field: _text(field, items) for field, items in told.items()}
    fields["fix"] = join_sentences(fields.get("fix"), fields.pop("outcome", ""))
    if role == "successes":
        fields["lesson"] = fields.pop("fix")
    title = fields.pop("title", "")
    cited = next((told[field][0] for field in ("title", "happened") if field in told), None)
    statement = Statement(title, "", {key: text for key, text in fields.items() if text}, {})
    if not (cited and statement.whole):
        return None
    return Passage(page.path, role, cited, entry.heading), statement


def _text(field: str, items: list[Item]) -> str:
    if field == "outcome":
        labels = filter(None, map(label_of, items))
        return join_sentences(*(each.rest for each in labels if plain_label(each.name) == "notes"))
    lines = (line for item in items if item.kind == "code" for line in item.text.split("\n"))
    printed = [line.strip() for line in lines if line.strip()] if field == "failure" else []
    telling = (line for line in printed if re.search(r"(?i)error\b|exception|fatal|fail", line))
    message = next(telling, printed[0] if printed else "")
    return join_sentences(prose_of(items), message and code(message[:300]))
