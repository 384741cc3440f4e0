"""Give each item of a document the role that its heading or lead-in implies."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from analyzer.base.evidence import Evidence
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.document import Document, Item, Section, descendants
from analyzer.text.dates import without_leading_date
from analyzer.text.prose import collapse, plain, sentences, shorten
from analyzer.text.vocabulary import Vocabulary, plain_label

# In these sections every item is a finding, and a subheading opens one entry.
LISTING_ROLES = frozenset(
    (
        "decisions",
        "rejected",
        "deferred",
        "failures",
        "successes",
        "patterns",
        "follow_ups",
        "rules",
    )
)
PHASE_HEADING = lazy_regex(
    r"\W*(?:\d+[.)] +)?(?:phase|tier|wave|step|milestone) +(\d+(?:\.\d+)?[a-z]?)\b"
    r"\**\s*(?:[:.—–-]+\**\s*|(?=[(\[])|$)",
    re.IGNORECASE,
)
_GROUP_HEADING = lazy_regex(r"\W*(?:session|day|sprint|round|loop) +\d", re.IGNORECASE)
_LABEL = lazy_regex(r"[*_]{0,2}([^:*\n]{2,40})[*_]{0,2}:")
_PROPERTY = lazy_regex(r"\*\*[^*:]{2,30}(?::\*\*|\*\*:)")
_TITLE_LABELS = ("campaign", "postmortem", "post mortem")
_QUOTE_CHARS = 300
_QUOTE_LINES = 40
_LEAD_IN_WORDS = 14


class Passage(NamedTuple):
    path: str
    role: str
    """A key of `sections` in the vocabulary, "header", "phase" or "unknown"."""
    item: Item
    heading: str
    phase: str | None = None

    @property
    def whole(self) -> bool:
        """Whether what is nested in the item is part of it, or has passages of its own."""
        return self.role in LISTING_ROLES

    @property
    def evidence(self) -> Evidence:
        return quote(self.path, self.item)


def quote(path: str, item: Item, telling: Callable[[str], bool] | None = None) -> Evidence:
    """The item's opening, and its first `telling` sentence if that comes later."""
    source = item.source
    if "<!--" in source and "<!--" not in item.text:
        source = source.partition("<!--")[0].rstrip() or source
    source = collapse(source)
    quoted = shorten(source, _QUOTE_CHARS)
    if telling and quoted != source and item.source.count("\n") < _QUOTE_LINES:
        sentence = next(filter(telling, sentences(source)), "")
        if source.find(sentence) > _QUOTE_CHARS // 2:
            quoted = f"{shorten(source, _QUOTE_CHARS // 4)} {shorten(sentence, _QUOTE_CHARS)}"
    return Evidence(quoted, path, item.line)


def words_in(items: Iterable[Item]) -> int:
    """How much prose there is. Six characters count as a word, since Chinese has no spaces."""
    every = (each for item in items for each in (item, *descendants(item)))
    return sum(len(each.text) for each in every if each.kind != "code") // 6


def statements(item: Item) -> list[Item]:
    """A paragraph with a sentence or a `Key: value` on each line is a list without bullets."""
    texts, sources = item.text.split("\n"), item.source.split("\n")
    apart = all(a.endswith(".") or _LABEL.match(b) for a, b in pairwise(texts))
    if item.kind != "paragraph" or not apart or len(texts) != len(sources):
        return [item]
    lines = enumerate(zip(texts, sources, strict=True), item.line)
    return [Item("paragraph", line, text.strip(), source) for line, (text, source) in lines]


class Outline:
    """A document's title, passages, phase headings and unrecognised sections."""

    def __init__(self, document: Document, vocabulary: Vocabulary, entries: str | None) -> None:
        self.path, self._vocabulary = document.path, vocabulary
        self._lines = document.text.split("\n")
        self.passages: list[Passage] = []
        self.phase_sections: list[Section] = []
        self.status_headings: list[str] = []
        self.unknown: list[Evidence] = []
        self.title = document.front_matter.get("title", "")
        self._items(document.root.items, "header", "", None)
        sections = document.root.children
        title = self._title_among(sections)
        for at, section in enumerate(sections):
            if at == title:
                self.title = plain(section.heading)
                self._items(section.items, "header", "", None)
            for part in section.children if at == title else [section]:
                self._section(part, None if vocabulary.role(part.heading) else entries, None)

    def heading_item(self, section: Section) -> Item:
        source = self._lines[section.line - 1].strip("#> \t")
        return Item("entry", section.line, section.heading, source)

    def _title_among(self, sections: list[Section]) -> int | None:
        fronts = [plain_label(section.heading.partition(":")[0]) for section in sections]
        if named := [at for at, front in enumerate(fronts) if front in _TITLE_LABELS]:
            return named[0]
        if not sections or (len(sections) > 1 and PHASE_HEADING.match(sections[0].heading)):
            return None
        is_section = self._vocabulary.role(sections[0].heading, exact=True) or fronts[0] == "status"
        return None if is_section else 0

    def _section(self, section: Section, inherited: str | None, phase: str | None) -> None:
        heading = section.heading
        listing = inherited in LISTING_ROLES
        numbered = PHASE_HEADING.match(heading)
        # An entry may well be called "Bug in the parser": only a section's full name beats that.
        role = None if numbered else self._vocabulary.role(heading, exact=listing)
        if listing and role is None and not self._is_group(section):
            self.passages.append(Passage(self.path, inherited or "", self._entry(section), heading))
            return
        if numbered:
            phase = numbered[1].lower()
            if inherited in (None, "unknown", "phases", "phase"):
                self.phase_sections.append(section)
                role = "phase"
        if role == "status":
            self.status_headings.append(heading)
        if role is None and inherited is None:
            self.unknown.append(quote(self.path, self.heading_item(section)))
        role = role or inherited or "unknown"
        self._items(section.items, role, heading, phase)
        for child in section.children:
            self._section(child, role, phase)

    def _is_group(self, section: Section) -> bool:
        """Whether a subheading only files the items below it, by date, phase or area."""
        heading = without_leading_date(section.heading)
        if not heading:
            return True
        if any(map(self._labelled, section.items)) or re.match(r"\W*\d+[.)]", heading):
            return False
        if any(self._vocabulary.field(child.heading) for child in section.children):
            return False
        if section.items and all(_PROPERTY.match(item.text) for item in section.items):
            return False
        listed = all(item.kind in ("bullet", "row") for item in section.items)
        filed = PHASE_HEADING.match(heading) or _GROUP_HEADING.match(heading)
        has_content = bool(section.items or section.children)
        return listed and has_content and bool(filed or len(heading.split()) <= 2)

    def _entry(self, section: Section) -> Item:
        children = list(section.items)
        for part in section.children:
            body = " ".join(item.text for item in part.items if item.kind != "code")
            children.append(self.heading_item(part)._replace(text=f"{part.heading}: {body}"))
            children.extend(item for item in part.items if item.kind == "code")
        return self.heading_item(section)._replace(children=tuple(children))

    def _labelled(self, item: Item) -> str | None:
        label = _LABEL.match(item.text) if item.kind in ("paragraph", "bullet") else None
        return self._vocabulary.field(label[1]) if label else None

    def _items(self, items: list[Item], role: str, heading: str, phase: str | None) -> None:
        for item, following in self._grouped(items, role):
            announced = self._announces(item) if following or item.children else None
            listed = [*item.children, *following]
            if announced:
                self._items(listed, announced, plain(item.text).split("\n")[-1], phase)
            elif role not in LISTING_ROLES:
                for each in (*statements(item), *descendants(item)):
                    self.passages.append(Passage(self.path, role, each, heading, phase))
                self._items(following, role, heading, phase)
            elif listed and self._only_introduces(item, listed):
                self._items(listed, role, heading, phase)
            else:
                whole = item._replace(children=tuple(listed))
                self.passages.append(Passage(self.path, role, whole, heading, phase))

    def _grouped(self, items: list[Item], role: str) -> Iterator[tuple[Item, list[Item]]]:
        """Each item with those that belong to it: a paragraph's list, an entry's fields."""
        at = 0
        while at < len(items):
            first, end = items[at], at + 1
            seen = {self._labelled(first)} if role in LISTING_ROLES else None
            while end < len(items):
                label = self._labelled(items[end]) if seen else None
                is_list = first.kind == "paragraph" and items[end].kind in ("bullet", "row")
                is_code = bool(seen) and items[end].kind == "code" and first.kind != "code"
                is_field = label not in (None, "title", "decision") and label not in (seen or ())
                if not (is_list or is_code or is_field):
                    break
                if seen and label:
                    seen.add(label)
                end += 1
            yield first, items[at + 1 : end]
            at = end

    def _announces(self, item: Item) -> str | None:
        """The role that a line such as `Bugs fixed:` gives the list below it."""
        last_line = item.text.rpartition("\n")[2].strip()
        bold = last_line.startswith("**") and last_line.endswith("**")
        if not (last_line.rstrip("*").endswith(":") or bold):
            return None
        if len(last_line.split()) > _LEAD_IN_WORDS:
            return None
        role = self._vocabulary.role(
            last_line.strip("*: "), exact=":" not in last_line[-3:] and len(last_line.split()) > 4
        )
        return role if role in LISTING_ROLES else None

    def _only_introduces(self, item: Item, listed: list[Item]) -> bool:
        if any(map(self._labelled, listed)) or all(each.kind == "code" for each in listed):
            return False
        text = plain(without_leading_date(item.text))
        if item.kind == "bullet":
            return not text or (text.endswith(":") and len(text.split()) <= 2)
        bold_led = item.text.startswith("**")
        return not bold_led or len(text.split()) <= 2
