"""Markdown block structure, with the line and the exact words of every item."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from analyzer.base import limits
from analyzer.base.errors import LearnError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.document import Document, Item, Section
from analyzer.campaigns.read.front_matter import split_front_matter
from analyzer.text.markup import standing

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FENCE = lazy_regex(r"\s*(?:[-*+] +)?(`{3,}(?!.*`)|~{3,})")
_QUOTE_MARKS = lazy_regex(r"^(\s*(?:(?:[-*+]|\d+[.)]) +)*)(?:> ?)+")
_ODD_BULLET = lazy_regex(r"^(\s*)[•◦▪‣●·–](?=\s)")
_TIGHT_HEADING = lazy_regex(r"^(#{2,6})(?=[^\s#])")
_HTML_HEADING = lazy_regex(
    r"</?details[^<>]*>|(?:<details[^<>]*>)?<(?:h([1-6])|summary)[^<>]*>(?:<\w+>)?([^<>]+)(?:</\w+>)+"
)
_MARKER = lazy_regex(r"^[\s>]*(?:(?:[-*+•◦▪‣●·–]|\d+[.)])\s+)?")
_CHECK_BOX = lazy_regex(r"\[([ xX])\]\s+")
_CELL_PIECE = lazy_regex(r"\\\||`[^`]*`|\|")
_HEADING = lazy_regex(r"#{2,6} +\S")
_LINK_DEFINITION = lazy_regex(
    r" {0,3}\[([^\[\]]{1,200})\]: +<?(?:\w+://|[./#])\S*(?: +[\"'(].*)?\s*"
)
_REFERENCE = lazy_regex(r"\[([^\[\]]{1,200})\](?:\[([^\[\]]{0,200})\]|(?![(\[]))")
# What may follow a struck-out item and only say what became of it.
_EPITAPH = lazy_regex(
    r"[\s*.]*(?:$|[—–(\[:✅✓✔-](?!>)|(?:done|fixed|resolved|reverted|superseded|reason)\b)", re.I
)
_MOST_OPEN_FENCES = 3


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
    body, notices = [""] * skipped + lines[skipped:], list[str]()
    for tries_left in reversed(range(_MOST_OPEN_FENCES + 1)):
        hidden: list[range] = []
        visible = list(_visible(body, hidden))
        tokens = _parser().parse("\n".join(visible))
        if not (fence := _open_fence(tokens, visible)):
            break
        notices.append(f"{path}:{fence.start + 1}: this code fence is never closed. Close it.")
        if tries_left:
            body[fence.start : fence.stop] = [""] * len(fence)
    notices += (
        f"{path}:{span.start + 1}: the sections from here to line {span.stop} are inside a "
        "comment, so they were not read."
        for span in hidden
    )
    root = _Builder(path, lines, visible).build(tokens)
    return Document(path, text, front_matter, root, skipped, notices)


def _open_fence(tokens: list["Token"], lines: list[str]) -> range | None:
    """The lines of a fence that was left open, up to the first section that it would swallow."""
    suspect = None
    for token in tokens:
        if token.type != "fence" or not token.map:
            continue
        start, end = token.map
        headings = (at for at in range(start + 1, end) if _HEADING.match(lines[at]))
        heading = next((at for at in headings if not lines[at - 1].strip()), None)
        shows_markdown = token.info.strip().lower() in ("md", "markdown")
        if heading and not shows_markdown:
            suspect = suspect or range(start, heading)
            # It ran on into the next block of code, whose end it took for its own.
            if re.search(rf"(?m)^{token.markup}\w", token.content):
                return range(start, heading)
        closed = end - 1 > start and lines[end - 1].strip().startswith(token.markup)
        if not closed and not token.level:
            return suspect or range(start, heading or start + 1)
    return None


def _visible(lines: list[str], hidden: list[range]) -> Iterator[str]:
    """Blank out block comments, and drop quote marks (alternating ones parse in quadratic time)."""
    fence, comment = "", range(0)
    for at, line in enumerate(lines):
        if ">" in line:
            line = _QUOTE_MARKS.sub(r"\1", line)
        if not fence and at not in comment and line.lstrip().startswith("<!--"):
            comment = _comment(lines, at)
            if any(_HEADING.match(lines[each]) for each in comment):
                hidden.append(comment)
        if at in comment:
            line = lines[at].partition("-->")[2].lstrip()
        mark = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if fence:
            fence = "" if mark and mark[1].startswith(fence) else fence
        elif mark:
            fence = mark[1]
        elif line.startswith("<") and (tagged := _HTML_HEADING.fullmatch(line.strip())):
            line = f"{'#' * int(tagged[1] or 2)} {tagged[2]}" if tagged[2] else ""
        elif line.startswith("##"):
            line = _TIGHT_HEADING.sub(r"\1 ", line)
        elif "]: " in line and _LINK_DEFINITION.fullmatch(line):
            line = ""
        elif not line.isascii():
            line = _ODD_BULLET.sub(r"\1-", line)
        yield line


def _comment(lines: list[str], start: int) -> range:
    """The lines of the comment that opens here; none if the `<!--` is a stray one."""
    for at in range(start, len(lines)):
        before, closer, after = lines[at].partition("-->")
        if at > start and "<!--" in before:
            break
        # A later `a --> b` is an arrow.
        if closer and (at == start or not (before.strip() and after.strip())):
            return range(start, at + 1)
    return range(0)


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
        defined = (_LINK_DEFINITION.fullmatch(line) for line in lines if "]: " in line)
        self.links = {each[1].lower() for each in defined if each}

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

    def _said(self, text: str) -> str:
        """What still stands of it: nothing, if it is struck out with a remark after it."""
        if self.links:
            text = _REFERENCE.sub(
                lambda m: m[1 if (m[2] or m[1]).lower() in self.links else 0], text
            )
        kept = standing(text)
        if kept != text and (struck := re.match(r"(?:\[.\] |[\d.:) *-])*~~.+?~~", text, re.DOTALL)):
            return "" if _EPITAPH.match(text, struck.end()) else kept.lstrip("→-> ")
        return kept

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
            section = Section(self._said(text), start + 1, [], [])
            if section.heading or "~~" not in text:  # Else it is struck out, with all below it.
                self.open_sections[-1][1].children.append(section)
            self.open_sections.append((level, section))

    def _paragraph(self, text: str, start: int, end: int) -> None:
        if all(line.lstrip().startswith("|") for line in self.visible[start:end]):
            for at in range(start, end):  # A table that has no header.
                if self.visible[at].strip(" |:-"):
                    self._row(at, [])
        elif (said := self._said(text)) or self.open_bullets:
            self._add(Item("paragraph", start + 1, said, self._source(start, end)))

    def _row(self, at: int, columns: list[str]) -> None:
        written = split_cells(self.visible[at])
        cells = list(map(self._said, written))
        subject = next((at for at, cell in enumerate(written) if re.search(r"[^\W\d]{3}", cell)), 0)
        if written[subject].startswith("~~") and not cells[subject]:
            return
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
        if not first.text and "~~" in first.source:
            return
        box = _CHECK_BOX.match(first.text)
        text = first.text[box.end() :] if box else first.text
        checked = box[1] != " " if box else None
        self._add(Item("bullet", first.line, text, first.source, checked, (), tuple(items[1:])))
