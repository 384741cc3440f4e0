"""Which blocks of a section belong together: an entry, with its fields and all below it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.document import Item, Section
from analyzer.text.dates import without_leading_date
from analyzer.text.prose import plain
from analyzer.text.vocabulary import Vocabulary

_SIGNS = r"[^\w*_`\[(\"]{0,6}"
_LABEL = lazy_regex(rf"{_SIGNS}[*_]{{0,2}}([^:：*\n`]{{2,40}}?)[*_]{{0,2}} ?[:：][*_]{{0,2}}\s*")
_BOLD_LINE = lazy_regex(rf"{_SIGNS}(\*\*|__)((?:(?!\1).){{2,200}})\1(?: \([^()]*\))?[\W]{{0,4}}")
_BOLD_LEAD = lazy_regex(rf"{_SIGNS}(?:\*\*|__)")
_FILING = lazy_regex(r"(?i)\W*(?:session|day|week|sprint|story|epic|phase|milestone) \d")
_NUMBERED = lazy_regex(r"\W*\d{1,2}(?:[.)]|\.\d\.?) ")
_LABELLED_LINE = lazy_regex(r"\*\*[^*:\n]{2,40}(?::\*\*|\*\* ?:)")
_LIST_LINE = lazy_regex(r"\s*(?:[-*]|\d+[.)]) +(?:\[.\] )?")
_GROUP_WORDS = 3
_INTRODUCTION_WORDS = 25


class Label(NamedTuple):
    name: str
    rest: str


def label_of(item: Item) -> Label | None:
    """What stands before and after the colon of `**Impact:** …`, or in a row of two cells."""
    if item.kind == "row":
        return Label(item.cells[0][1], item.cells[1][1]) if len(item.cells) == 2 else None
    found = _LABEL.match(item.text) if item.kind != "code" else None
    return Label(found[1], item.text[found.end() :]) if found else None


def bold_line(item: Item) -> str | None:
    """The words of a paragraph's first line, if it is all bold and so may be a subheading."""
    found = item.kind == "paragraph" and _BOLD_LINE.fullmatch(item.text.partition("\n")[0].strip())
    return found[2].strip(":： ") if found else None


def by_label(item: Item) -> list[Item]:
    """A paragraph, cut before each line that opens with a bold label."""
    texts, sources = item.text.split("\n"), item.source.split("\n")
    if item.kind != "paragraph" or len(texts) != len(sources):
        return [item]
    cuts = [at for at, line in enumerate(texts) if not at or _LABELLED_LINE.match(line)]
    return [
        Item("paragraph", item.line + a, "\n".join(texts[a:b]), "\n".join(sources[a:b]))
        for a, b in zip(cuts, [*cuts[1:], len(texts)], strict=True)
    ]


def is_numbered(heading: str) -> bool:
    return bool(_NUMBERED.match(heading))


def is_list(item: Item) -> bool:
    return item.kind in ("bullet", "row")


def _leads_in(item: Item) -> bool:
    return item.kind == "paragraph" and item.text.rstrip("*_ ").endswith((":", "："))


def _holding(item: Item, below: list[Item]) -> Item:
    return item._replace(children=(*item.children, *below))


def with_their_lists(items: list[Item]) -> list[Item]:
    """Each paragraph that ends in a colon takes in what it announces."""
    groups: list[tuple[Item, list[Item]]] = []
    for item in items:
        lead, below = groups[-1] if groups else (item, [])
        bare = not below and (label := label_of(lead)) and not label.rest and not label_of(item)
        continues = is_list(item) and (not below or is_list(below[-1]))
        if groups and _leads_in(lead) and (continues or bare or item.kind == "code"):
            below.append(item)
        else:
            groups.append((item, []))
    return [_holding(*group) for group in groups]


class Entries:
    def __init__(self, lines: list[str], vocabulary: Vocabulary) -> None:
        self._lines, self._vocabulary = lines, vocabulary

    def field_of(self, item: Item) -> str | None:
        label = label_of(item) if item.kind != "row" else None
        return self._vocabulary.field(label.name) if label else None

    def heading(self, section: Section) -> Item:
        source = self._lines[section.line - 1].strip("#> \t")
        return Item(
            "entry", section.line, re.sub(r"^\d\.\d\.? (?=[A-Z])", "", section.heading), source
        )

    def whole(self, section: Section) -> Item:
        """A section as one entry. Its subheadings become labels."""
        parts = (
            self.whole(part)._replace(
                text=re.sub(r"^\W+", "", plain(part.heading)).rstrip(":") + ":"
            )
            for part in section.children
        )
        items = with_their_lists(list(map(_prose_in_a_fence, section.items)))
        return self.heading(section)._replace(children=(*items, *parts))

    def only_files(self, section: Section, *, tasks: bool) -> bool:
        """Whether a subheading only files the entries below it, by date or by area."""
        heading, items = plain(without_leading_date(section.heading)), section.items
        if not heading:
            return True
        if any(self._vocabulary.field(child.heading) for child in section.children):
            return False
        if not items:
            return bool(section.children)
        fields = [self.field_of(item) for item in items]
        if fields[0] or (any(fields) and not bold_line(items[0]) and not is_list(items[0])):
            labels = [label.name for label in map(label_of, items) if label]
            return bool(fields[0]) and labels.count(labels[0]) > 1
        titled = [item for item, field in zip(items, fields, strict=True) if not field]
        if is_numbered(heading) and not (tasks and len(heading.split()) <= _GROUP_WORDS + 1):
            return False
        if bold_line(items[0]) and not label_of(items[0]):
            return True
        listed = is_list(items[0]) or (_leads_in(items[0]) and all(map(is_list, items[1:])))
        all_titled = len(titled) > 1 and all(_BOLD_LEAD.match(item.text) for item in titled)
        short = len(heading.split()) <= _GROUP_WORDS or bool(_FILING.match(heading))
        return all_titled or (listed and not any(fields) and (tasks or short))

    def among(self, items: list[Item]) -> Iterator[Item]:
        """The entries of a section in which every item is one."""
        groups = self._grouped(items)
        has_list = any(is_list(first) or _BOLD_LEAD.match(first.text) for first, _ in groups)
        for at, (first, below) in enumerate(groups):
            entry = _holding(first, with_their_lists(below))
            if self._only_introduces(entry):
                yield from self.among(list(entry.children))
            elif first.kind != "paragraph" or not has_list or _BOLD_LEAD.match(first.text):
                yield entry
            else:  # Beside a list, a short paragraph introduces it or remarks on it.
                opens_list = at + 1 < len(groups) and _leads_in(first)
                long = len(first.text.split()) > _INTRODUCTION_WORDS and not opens_list
                yield from [entry] * bool(long or below or self.field_of(first))

    def _grouped(self, items: list[Item]) -> list[tuple[Item, list[Item]]]:
        groups: list[tuple[Item, list[Item]]] = []
        labels: set[str] = set()
        for item in items:
            label = found.name.casefold() if (found := label_of(item)) else ""
            field = self.field_of(item)
            first, below = groups[-1] if groups else (item, [])
            titled = first.kind == "paragraph" and bool(_BOLD_LEAD.match(first.text))
            if field:  # A label that comes a second time opens the next entry.
                beside_it = is_list(item) and is_list(first) and _BOLD_LEAD.match(first.text)
                own = field == "title" or (beside_it and not self.field_of(first))
                belongs = label not in labels and field != "decision" and not own
            else:
                runs_on = is_list(item) or not _BOLD_LEAD.match(item.text)
                # "It would have been safer to:" goes on with the prose above it.
                in_prose = first.kind == "paragraph" and not _leads_in(first)
                supposes = _leads_in(item) and self._vocabulary.has("hypothetical", item.text)
                listing = (
                    is_list(item) and bool(below) and (_leads_in(below[-1]) or is_list(below[-1]))
                )
                # After a blank line, a list is a titled paragraph's only if that announces it.
                apart = item.line > first.line + first.source.count("\n") + 1
                own_list = is_list(item) and apart and not below and not _leads_in(first)
                belongs = item.kind == "code" or (titled and runs_on and not own_list)
                belongs = belongs or (in_prose and runs_on and (supposes or listing))
            if groups and belongs:
                below.append(item)
                labels.add(label)
            elif item.kind != "code":
                groups.append((item, []))
                labels = {label}
        return groups

    def _only_introduces(self, item: Item) -> bool:
        """A bullet such as `- Backend:` or `- **Tooling**`, with a list below it."""
        below = item.children
        if not below or not all(map(is_list, below)) or any(map(self.field_of, below)):
            return False
        text = plain(without_leading_date(item.text))
        words = len(text.split())
        short = words <= _GROUP_WORDS if text.endswith(":") else words < _GROUP_WORDS
        return short and not self.field_of(item)


def _prose_in_a_fence(item: Item) -> Item:
    """People fence a checklist as if it were code."""
    lines = item.text.strip().split("\n") if item.kind == "code" else []
    if len(lines) < 2 or not all(map(_LIST_LINE.match, lines)):
        return item
    steps = "; ".join(_LIST_LINE.sub("", line, count=1).strip() for line in lines)
    return Item("paragraph", item.line, steps, item.source)
