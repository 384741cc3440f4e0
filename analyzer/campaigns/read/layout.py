"""A write-up's sections, sorted into the parts of an incident and the entries of its lists."""

from collections import defaultdict

from analyzer.base.evidence import Evidence
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.document import Document, Item, Section
from analyzer.campaigns.read.entries import (
    Entries,
    bold_line,
    by_label,
    is_list,
    is_numbered,
    label_of,
)
from analyzer.campaigns.read.note import says_none
from analyzer.campaigns.read.outline import Passage, quote, statements, words_in
from analyzer.text.prose import plain
from analyzer.text.vocabulary import Vocabulary

STORY = ("summary", "cause", "trigger", "effect", "cure", "prevention")
PARTS = (*STORY, "guidance", "applies", "reasons")
LISTS = (
    *("successes", "failures", "attempts", "patterns", "lucky", "findings", "deviations"),
    *("decisions", "rejected", "deferred", "follow_ups", "review", "readiness", "rules"),
)
# Their subheadings are more often sections than entries.
_CONTAINERS = ("patterns", "follow_ups", "deviations", *PARTS)
_UNREAD = ("timeline", "skipped")
_ENTRY_HEADING = lazy_regex(r"\W*([^\W\d][\w -]{2,24}?)( #?\d{1,2})? ?(?:[:：]| [—–-]) *(.+)")
_HEADING_WORDS = 6


class Layout:
    """With `entries`, what no heading gives a role is a list of that role.

    Where the document `has_story`, a cause or a cure inside a list is the whole document's.
    """

    def __init__(
        self,
        document: Document,
        vocabulary: Vocabulary,
        top: Section,
        entries: str | None = None,
        *,
        has_story: bool = True,
    ) -> None:
        self.path, self.vocabulary = document.path, vocabulary
        self._entries = Entries(document.text.split("\n"), vocabulary)
        self.passages: list[Passage] = []
        self.roles: set[str] = set()
        self.unknown: list[Evidence] = []
        self.unread_words = 0
        self.opening: list[Item] = []
        """Prose under no heading that we know."""
        self.episodes: list[Section] = []
        """Sections that each tell an incident, in parts of their own."""
        self._parts: defaultdict[str, list[Item]] = defaultdict(list)
        self._labelled: defaultdict[str, list[Item]] = defaultdict(list)
        self._has_story = has_story
        self._of_entries = entries is not None
        if entries:  # The words under the title say what the file is for.
            top = top._replace(items=[each for each in top.items if not _is_plain_prose(each)])
        self._section(top, entries or "header")

    def part(self, role: str) -> list[Item]:
        """What stands under its heading, or else after its label."""
        return self._parts.get(role) or self._labelled.get(role, [])

    def _section(self, section: Section, role: str) -> None:
        self.roles.add(role)
        items, bold = self._split_at_bold([e for i in section.items for e in by_label(i)], role)
        self._items(items, role, section)
        several = self._has_story and sum(map(self._is_episode, section.children)) > 1
        for child in (*bold, *section.children):
            if (several or self._of_entries) and self._is_episode(child):
                self.episodes.append(child)
            else:
                self._subsection(child, role, section.heading)

    def _subsection(self, section: Section, around: str, above: str) -> None:
        if around == "skipped":
            return
        named = self._named_entry(section, around)
        role = None if named else self._role(section, around)
        if named:
            self._entry(*named, above)
        elif role or around not in (*LISTS, *PARTS) or not plain(section.heading):
            unknown = around in ("header", "unknown")
            self._section(section, role or ("unknown" if unknown else around))
        elif around in LISTS and self._entries.only_files(section, tasks=around == "follow_ups"):
            self._section(section, around)
        else:
            self._entry(section, around, above)

    def _entry(self, section: Section, role: str, above: str) -> None:
        entry = self._entries.whole(section)
        self.roles.add(role)
        if role in PARTS:
            self._parts[role].append(entry)
        elif entry.children or len(section.heading.split()) > 3:
            self.passages.append(Passage(self.path, role, entry, above))

    def _role(self, section: Section, around: str) -> str | None:
        """The role that a heading gives. Inside a list it more often names one entry."""
        heading, vocabulary = section.heading, self.vocabulary
        if around not in (*LISTS, *PARTS, "timeline"):
            return vocabulary.likely_role(heading)
        role = vocabulary.whole_role(heading)
        holds_list = any(map(is_list, section.items[:2])) or bool(section.children)
        brief = len(heading.split()) <= _HEADING_WORDS and not is_numbered(heading)
        if not role and brief and holds_list and around in _CONTAINERS:
            likely = vocabulary.likely_role(heading)
            role = likely if likely in LISTS or (likely in STORY and around in PARTS) else None
        if around == "timeline" or role in _UNREAD:
            return role if vocabulary.whole_role(heading) else None
        if around in PARTS:
            return None if role == "summary" else role
        if around == "follow_ups":
            return role if role in ("decisions", "follow_ups") else None
        if role in STORY:
            return role if self._has_story and around != "attempts" else None
        return role if role in LISTS and (around == "patterns" or brief) else None

    def _named_entry(self, section: Section, around: str) -> tuple[Section, str] | None:
        """`Gotcha: …` and `Problem 2: …` head one entry, and say of which kind."""
        found = _ENTRY_HEADING.fullmatch(section.heading) if around != "timeline" else None
        role = found and self.vocabulary.whole_role(found[1])
        if not (found and role and (found[2] or self.vocabulary.only("entry_label", found[1]))):
            return None
        if around in LISTS and around != "patterns":
            role = around
        role = "failures" if role == "summary" else role
        return (section._replace(heading=found[3]), role) if role in (*LISTS, *PARTS) else None

    def _is_episode(self, section: Section) -> bool:
        headings = [child.heading for child in section.children]
        roles = set(map(self.vocabulary.likely_role, headings))
        if self._of_entries:
            labels_only = all(map(self.vocabulary.field, headings))
            is_container = self.vocabulary.whole_role(section.heading) in LISTS
            return not labels_only and not is_container and bool(roles & {"cause", "summary"})
        own = self.vocabulary.whole_role(section.heading)
        return "cause" in roles and len(roles.intersection(STORY)) > 1 and own in (None, "summary")

    def _split_at_bold(self, items: list[Item], role: str) -> tuple[list[Item], list[Section]]:
        """A bold line, or a line that names a list, is a subheading."""
        loose, sections = list[Item](), list[Section]()
        named: Section | None = None
        current: Section | None = None
        for at, item in enumerate(items):
            heading = None if role in _UNREAD else bold_line(item) or self._lead_in(item)
            below = _below_first_line(item) if heading else None
            following = items[at + 1 : at + 2]
            if heading and below is not None and (below or following):
                gives = self._role(Section(heading, item.line, below + following, []), role)
                in_entry = current is not named or (role in LISTS and bool(loose))
                is_field = self.vocabulary.field(heading) and (in_entry or not gives)
                # "**Examples:**" goes on with the entry above it.
                continues = (
                    current is not named and not gives and ":" in item.text.split("\n")[0][-3:]
                )
                if not is_field and not (continues and current and _has_prose(current)):
                    current = Section(heading, item.line, below, [])
                    if gives or (named and named.items):
                        named = None
                    (named.children if named else sections).append(current)
                    named = current if gives else named
                    continue
            # A bold line names the list below it, and not the prose that follows.
            after_list = (
                current and current is named and current.items and is_list(current.items[0])
            )
            if after_list and item.kind == "paragraph" and not self._entries.field_of(item):
                named = current = None
            (current.items if current else loose).append(item)
        return loose, sections

    def _lead_in(self, item: Item) -> str | None:
        line = item.text.partition("\n")[0].strip()
        names = item.kind == "paragraph" and line.endswith((":", "：")) and len(line) < 60
        return line[:-1] if names and self.vocabulary.whole_role(line) else None

    def _items(self, items: list[Item], role: str, section: Section) -> None:
        if role in LISTS:
            self._list(items, role, section.heading)
        elif role not in _UNREAD:
            left = [each for item in items for each in self._unlabelled(item, role)]
            if role in PARTS:
                self._parts[role] += left
            elif role in ("header", "unknown"):
                self.opening += filter(_is_plain_prose, left)
            if role == "unknown" and (tasks := [each for each in left if each.checked is not None]):
                self._list(tasks, "follow_ups", section.heading)
                left = [each for each in left if each.checked is None]
            if role == "unknown" and left and section.heading:
                self.unknown.append(quote(self.path, self._entries.heading(section)))
                self.unread_words += words_in(left)

    def _list(self, items: list[Item], role: str, heading: str) -> None:
        if items and items[0].kind == "paragraph" and says_none(items[0].text, self.vocabulary):
            items = [each for each in items if not _is_plain_prose(each)]  # It only explains why.
        for entry in self._entries.among(items):
            listed = entry.children and is_list(entry) and self.vocabulary.whole_role(entry.text)
            if listed and listed in LISTS:
                self._list(list(entry.children), listed, entry.text)
            elif not self._board(entry):
                self.passages.append(Passage(self.path, role, entry, heading))

    def _board(self, row: Item) -> bool:
        """Take a row of a table whose columns are lists: `| Went well | To improve |`."""
        roles = [self.vocabulary.whole_role(column) for column, _ in row.cells]
        if not {"successes", "failures"} <= set(roles):
            return False
        for role, (column, cell) in zip(roles, row.cells, strict=True):
            if role and role in LISTS and cell:
                self.roles.add(role)
                source = cell if cell in row.source else row.source
                item = Item("bullet", row.line, cell, source)
                self.passages.append(Passage(self.path, role, item, column))
        return True

    def _unlabelled(self, item: Item, around: str) -> list[Item]:
        """Set aside the lines that name their own role, such as `**Impact:** …`."""
        if item.kind == "row" and self._board(item):
            return []
        lines = statements(item)
        left = []
        for each in lines:
            label = label_of(each) or (each.children and (each.text, ""))
            role = self.vocabulary.whole_role(label[0]) if label else None
            if label and role in STORY and role != around and around not in ("cure", "prevention"):
                self._labelled[role].append(each._replace(kind="bullet", text=label[1], cells=()))
            elif label and role and role in LISTS and each.children and not label[1]:
                self.roles.add(role)
                self._list(list(each.children), role, label[0])
            elif not (label and self.vocabulary.field(label[0]) in ("aside", "date", "status")):
                left.append(each)
        return [item] if len(left) == len(lines) else left


def _is_plain_prose(item: Item) -> bool:
    return item.kind == "paragraph" and not item.text.startswith("**") and not label_of(item)


def _has_prose(section: Section) -> bool:
    return any(item.kind == "paragraph" for item in section.items)


def _below_first_line(item: Item) -> list[Item] | None:
    """None if its lines no longer match the file's, so that it cannot be cut."""
    if item.text.count("\n") != item.source.count("\n"):
        return None
    text, source = item.text.partition("\n")[2], item.source.partition("\n")[2]
    return [Item("paragraph", item.line + 1, text, source)] if plain(text) else []
