"""A parsed file on its way to a reader, and what all readers but Citadel's do with one."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.extract.stated_rules import stated_rules
from analyzer.campaigns.findings import Findings
from analyzer.campaigns.read.document import Document, Section, subsections
from analyzer.campaigns.read.header import cited_commits, date_notice
from analyzer.campaigns.read.layout import Layout
from analyzer.campaigns.read.note import read_notes
from analyzer.campaigns.read.outline import words_in
from analyzer.campaigns.sources import Period, Source
from analyzer.text.dates import date_in_name, find_dates, first_date
from analyzer.text.prose import plain
from analyzer.text.vocabulary import Vocabulary

_HEADER_LINES = 30
_LABELLED = lazy_regex(r"(?m)(?:^|\| )[\W_]{0,6}(\w[\w ]{0,24}?)[*_ ]*[:：|][*_ ]*([^|\n]{6,60})")
_ENTRY_DATE = lazy_regex(r"(?m)^(?:#{2,4} |\W{0,4}(?:Logged|Shipped|Date)\W{1,4})(.{6,60})")
_PLACEHOLDER = lazy_regex(r"(?i)\{[^{}]*\}|<[^<>]*>|\[[^\[\]\d]*\]|yyyy-mm(?:-dd)?|\btemplate\b")


@dataclass
class Page:
    document: Document
    vocabulary: Vocabulary
    place: str
    """As `places.place_of` names it."""

    @property
    def path(self) -> str:
        return self.document.path

    @cached_property
    def top(self) -> Section:
        """The whole document, as one section under its title."""
        root, named = self.document.root, self.document.front_matter.get("title", "")
        untitled = Section(named, 1, root.items, root.children)
        if not root.children:
            return untitled
        first, *others = root.children
        has_title = self.document.text.split("\n")[first.line - 1].startswith("# ")
        is_section = self.vocabulary.of("").whole_role(first.heading)
        if has_title and is_section and others and not first.children:
            return untitled
        if not has_title and (named or is_section or (others and self.place == "lessons")):
            return untitled
        children = first.children + others
        return Section(first.heading, first.line, root.items + first.items, children)

    @property
    def title(self) -> str:
        return plain(self.top.heading)

    @cached_property
    def as_incident(self) -> Layout:
        return self.layout("incident")

    def layout(self, format: str, entries: str | None = None) -> Layout:
        vocabulary, story = self.vocabulary.of(format), format in ("incident", "solution")
        return Layout(self.document, vocabulary, self.top, entries, has_story=story)

    def is_called(self, cue: str) -> bool:
        name = re.sub(r"[-_.]", " ", PurePosixPath(self.path).stem)
        return self.vocabulary.has(cue, f"{self.title} ; {name}")

    @property
    def is_template(self) -> bool:
        """Whether its title is a gap to fill in, with no subject beside it."""
        rest, gaps = _PLACEHOLDER.subn(" ", self.title)
        cues = ("title_word", "retrospective", "incident", "period")
        words = re.findall(r"[^\W\d_]+", rest)
        return bool(gaps) and all(any(self.vocabulary.has(cue, w) for cue in cues) for w in words)

    @cached_property
    def _stated_dates(self) -> list[str]:
        start = self.document.front_lines
        head = "\n".join(self.document.text.split("\n")[start : start + _HEADER_LINES])
        stated = [*self.document.front_matter.items(), *_LABELLED.findall(head)]
        fields = [(self.vocabulary.of("").field(label), value) for label, value in stated]
        return [v for kind in ("completed", "date", "started") for f, v in fields if f == kind]

    @cached_property
    def date(self) -> datetime | None:
        """From its header, else its title, else its file's name."""
        text = re.sub(r"(\d)[年月](?=\d)", r"\1-", " ; ".join([*self._stated_dates, self.title]))
        moment = first_date(text) or date_in_name(self.path)
        return moment.last if moment else None

    @property
    def latest_entry(self) -> datetime | None:
        """The date of a file that people keep adding to."""
        dates = find_dates(" ; ".join(_ENTRY_DATE.findall(self.document.text)))
        return max((moment.last for moment in dates), default=self.date)

    def source(
        self, format: str, findings: Findings, layout: Layout | None, date: datetime | None = None
    ) -> Source:
        """`layout` says what went unread."""
        document, stem = self.document, PurePosixPath(self.path).stem
        passages = layout.passages if layout else []
        # Rules are stated with Citadel's labels, in whichever format.
        stating = passages if re.search(r"(?i)regex|file ?pattern", document.text) else []
        notes = list(read_notes(stating, self.vocabulary))
        return Source(
            path=self.path,
            slug=stem,
            format=format,
            title=self.title or stem,
            direction="",
            status=None,
            finished=True,
            completed=date or self.date,
            period=Period(),
            campaign=None,
            after="",
            scope=(),
            cited_commits=cited_commits(document.text, self.vocabulary),
            phases=(),
            findings=findings,
            corroborations=(),
            stated_rules=tuple(stated_rules(notes, stating, self.vocabulary)),
            unknown_sections=tuple(layout.unknown if layout else ()),
            notices=(*document.notices, *date_notice(self.path, self._stated_dates[:1])),
            words=sum(words_in(each.items) for each in (self.top, *subsections(self.top))),
            unread_words=layout.unread_words if layout else 0,
        )
