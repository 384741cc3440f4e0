"""A markdown file as sections and items that know their lines."""

from collections.abc import Iterator
from typing import Literal, NamedTuple


class Item(NamedTuple):
    """A paragraph, bullet, table row, code block, or a heading with all that is under it."""

    kind: Literal["paragraph", "bullet", "row", "code", "entry"]
    line: int
    text: str
    source: str
    """The same text exactly as the file has it, for quoting."""
    checked: bool | None = None
    cells: tuple[tuple[str, str], ...] = ()
    """(column heading, cell)."""
    children: tuple["Item", ...] = ()


class Section(NamedTuple):
    heading: str
    line: int
    items: list[Item]
    children: list["Section"]


def descendants(item: Item) -> Iterator[Item]:
    for child in item.children:
        yield child
        yield from descendants(child)


def subsections(section: Section) -> Iterator[Section]:
    for child in section.children:
        yield child
        yield from subsections(child)


class Document(NamedTuple):
    path: str
    text: str
    front_matter: dict[str, str]
    root: Section
    front_lines: int
    """How many lines the front matter takes."""
    notices: list[str]
