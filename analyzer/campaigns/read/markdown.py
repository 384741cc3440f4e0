"""Markdown block structure, with the line and the exact words of every item."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from analyzer.base import limits
from analyzer.base.errors import LearnError
from analyzer.campaigns.read.document import Document, Item, Section
from analyzer.campaigns.read.front_matter import split_front_matter

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FENCE = re.compile(r"\s*(?:[-*+] +)?(`{3,}(?!.*`)|~{3,})")
_QUOTE_MARKS = re.compile(r"^(\s*(?:(?:[-*+]|\d+[.)]) +)*)(?:> ?)+")
_ODD_BULLET = re.compile(r"^(\s*)[•◦▪‣●·–](?=\s)")
_TIGHT_HEADING = re.compile(r"^(#{2,6})(?=[^\s#])")
_HTML_HEADING = re.compile(
    r"</?details[^<>]*>|(?:<details[^<>]*>)?<(?:h([1-6])|summary)[^<>]*>(?:<\w+>)?([^<>]+)(?:</\w+>)+"
)
_MARKER = re.compile(r"^[\s>]*(?:(?:[-*+•◦▪‣●·–]|\d+[.)])\s+)?")
_CHECK_BOX = re.compile(r"\[([ xX])\]\s+")
_CELL_PIECE = re.compile(r"\\\||`[^`]*`|\|")
_SPAN_OR_COMMENT = re.compile(r"`[^`]*`|<!--")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # A list level costs two; past the limit markdown-it would drop the rest of the file.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING + 4}).enable("table")
    return parser.disable(["inline", "text_join", "code", "html_block", "reference", "blockquote"])


def parse_markdown(text: str, path: str) -> Document:
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE_CHARS:
            raise LearnError(
                f"{path}:{number} is longer than {limits.LINE_CHARS:,} characters. Wrap or cut it."
            )
    front_matter, skipped = split_front_matter(text, path)
    visible = [""] * skipped + list(_visible(lines[skipped:]))
    tokens = _parser().parse("\n".join(visible))
    return Document(path, text, front_matter, _Builder(path, lines, visible).build(tokens))


def _visible(lines: list[str]) -> Iterator[str]:
    """Blank out comments and drop quote marks (alternating ones parse in quadratic time)."""
    last_close = max((at for at, line in enumerate(lines) if "-->" in line), default=-1)
    fence, in_comment = "", False
    for at, line in enumerate(lines):
        if not fence and (in_comment or ("<!--" in line and at <= last_close)):
            line, in_comment = _without_comments(line, in_comment)
        if ">" in line:
            line = _QUOTE_MARKS.sub(r"\1", line)
        mark = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if fence:
            fence = "" if mark and mark[1].startswith(fence) else fence
        elif mark:
            fence = mark[1]
        elif line.startswith("<") and (tagged := _HTML_HEADING.fullmatch(line.strip())):
            line = f"{'#' * int(tagged[1] or 2)} {tagged[2]}" if tagged[2] else ""
        elif line.startswith("##"):
            line = _TIGHT_HEADING.sub(r"\1 ", line)
        elif not line.isascii():
            line = _ODD_BULLET.sub(r"\1-", line)
        yield line


def _without_comments(line: str, in_comment: bool) -> tuple[str, bool]:
    kept, at = list[str](), 0
    while True:
        if in_comment:
            close = line.find("-->", at)
            if close < 0:
                return "".join(kept), True
            at, in_comment = close + 3, False
        found = _SPAN_OR_COMMENT.search(line, at)
        if not found:
            return "".join([*kept, line[at:]]), False
        in_comment = found[0] == "<!--"
        kept.append(line[at : found.start() if in_comment else found.end()])
        at = found.end()


def split_cells(row: str) -> list[str]:
    """A row's cells. Unlike GitHub's, a pipe inside a code span does not end one."""
    row = row.strip().removeprefix("|")
    cuts = [piece.start() for piece in _CELL_PIECE.finditer(row) if piece[0] == "|"]
    cells = [row[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(row)], strict=True)]
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [cell.strip().replace("\\|", "|") for cell in cells]


class _Builder:
    def __init__(self, path: str, lines: list[str], visible: list[str]) -> None:
        self.path, self.lines, self.visible = path, lines, visible
        self.open_sections = [(0, Section("", 0, [], []))]
        self.open_bullets: list[list[Item]] = []
        self.columns: list[str] | None = None

    def build(self, tokens: list["Token"]) -> Section:
        for at, token in enumerate(tokens):
            start, end = token.map or (0, 0)
            match token.type:
                case "heading_open":
                    self._heading(token, tokens[at + 1].content)
                case "paragraph_open":
                    self._paragraph(tokens[at + 1].content, start, end)
                case "list_item_open":
                    self._open_bullet(start)
                case "list_item_close":
                    self._close_bullet()
                case "table_open":
                    self.columns = None
                case "tr_open" if self.columns is None:
                    self.columns = split_cells(self.visible[start])
                case "tr_open":
                    self._row(start, self.columns or [])
                case "fence":
                    self._add(Item("code", start + 2, token.content, self._source(start + 1, end)))
        return self.open_sections[0][1]

    def _source(self, start: int, end: int) -> str:
        return _MARKER.sub("", "\n".join(self.lines[start:end]), count=1)

    def _add(self, item: Item) -> None:
        (self.open_bullets[-1] if self.open_bullets else self.open_sections[-1][1].items).append(
            item
        )

    def _heading(self, token: "Token", text: str) -> None:
        start, end = token.map or (0, 0)
        # `Status: done` above a rule of dashes is text, whatever CommonMark says.
        if token.markup == "-" and (": " in text or "\n" in text or text.endswith(".")):
            self._paragraph(text, start, end - 1)
        elif self.open_bullets:
            self._paragraph(text, start, end)
        else:
            level = int(token.tag[1])
            while self.open_sections[-1][0] >= level:
                self.open_sections.pop()
            section = Section(text, start + 1, [], [])
            self.open_sections[-1][1].children.append(section)
            self.open_sections.append((level, section))

    def _paragraph(self, text: str, start: int, end: int) -> None:
        if all(line.lstrip().startswith("|") for line in self.visible[start:end]):
            for at in range(start, end):  # A table that has no header.
                if self.visible[at].strip(" |:-"):
                    self._row(at, [])
        else:
            self._add(Item("paragraph", start + 1, text, self._source(start, end)))

    def _row(self, at: int, columns: list[str]) -> None:
        cells = split_cells(self.visible[at])
        named = tuple(zip(columns + [""] * len(cells), cells, strict=False))
        self._add(Item("row", at + 1, " | ".join(cells), self.lines[at].strip("| \t"), cells=named))

    def _open_bullet(self, at: int) -> None:
        if len(self.open_bullets) >= limits.NESTING:
            raise LearnError(
                f"{self.path}:{at + 1} nests lists deeper than {limits.NESTING} levels. Flatten it."
            )
        self.open_bullets.append([])

    def _close_bullet(self) -> None:
        if not (items := self.open_bullets.pop()):
            return
        if items[0].kind != "paragraph":
            for item in items:
                self._add(item)
            return
        first = items[0]
        box = _CHECK_BOX.match(first.text)
        text = first.text[box.end() :] if box else first.text
        checked = box[1] != " " if box else None
        self._add(Item("bullet", first.line, text, first.source, checked, (), tuple(items[1:])))
