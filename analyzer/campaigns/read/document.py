"""A markdown file as sections and items that know their lines."""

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


class Document(NamedTuple):
    path: str
    text: str
    front_matter: dict[str, str]
    root: Section
