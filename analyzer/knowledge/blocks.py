"""A knowledge file as blocks that keep their exact text."""

import re
import string
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from analyzer.base.evidence import fingerprint
from analyzer.base.lazy_regex import lazy_regex

RECORD_START = "<!-- learn:v"
NUMBER = lazy_regex(r"^### (\d{1,6})\. ")
SEAL = lazy_regex(r" ?<!--([A-Za-z][^\W_]{5})([^\W_]{3})-->(?= *(?:\||$))", re.MULTILINE | re.ASCII)
"""Inside a block that we wrote: its tag, and a digest of the text that we gave it."""
_MARK = lazy_regex("\0([^\0]*)\0")
_DELIMITER_ROW = lazy_regex(r"\|[\s|:-]*-[\s|:-]*$")
_DIGITS = string.digits + string.ascii_letters

Kind = Literal["heading", "entry", "table", "row", "bullet", "text", "record"]


def mark(id: str) -> str:
    """Put by a template inside a block, to say which finding it shows."""
    return f"\0{id}\0"


def tag_of(id: str) -> str:
    """A short name that is unique within one file. It opens with the letter of the id's kind."""
    return id[0] + _short(zlib.crc32(id.encode()), 5)


def _short(number: int, length: int) -> str:
    return "".join(_DIGITS[number // 62**place % 62] for place in range(length))


def _bare(text: str) -> str:
    return SEAL.sub("", text) if "<!--" in text else text


@lru_cache(maxsize=1024)  # One revision asks several times, and headings recur in every file.
def _digest(text: str) -> str:
    return fingerprint("".join(NUMBER.sub("", _bare(text), 1).split()))[:6]


@dataclass
class Block:
    kind: Kind
    text: str
    gap: str = ""
    """The blank lines after it."""
    tag: str = ""
    """Empty for a block of a person's own."""

    @property
    def bare(self) -> str:
        return _bare(self.text)

    @property
    def digest(self) -> str:
        """Blind to renumbering and to a formatter's padding, which are not edits."""
        return _digest(self.text.split("\n")[0] if self.kind == "table" else self.text)

    @property
    def is_scaffold(self) -> bool:
        """A heading, table head or stock sentence. Its words name it, so it has no seal."""
        return self.tag.startswith("T")

    @property
    def is_edited(self) -> bool:
        seal = SEAL.search(self.text)
        return seal is not None and seal[2] != _short(int(self.digest, 16), 3)

    def seal(self, tag: str) -> None:
        """Beside its link, which a person has least cause to retype."""
        self.tag, text = tag, self.bare
        place = re.search(
            r"(?<!\\)(?= \|)|$" if self.kind == "row" else r"\]\(.*$|\n?\Z", text, re.M
        )
        at = len(text[: place.end() if place else None].rstrip("\n"))
        self.text = f"{text[:at]} <!--{tag}{_short(int(self.digest, 16), 3)}-->{text[at:]}"


def scaffold_tag(section: str, block: Block) -> str:
    return tag_of("T-" + fingerprint(section, block.digest)[:6])


def joined(blocks: list[Block]) -> str:
    return "".join(block.text + block.gap for block in blocks)


def rendered_blocks(text: str) -> list[Block]:
    """A fresh rendering, with every block tagged: by its mark, or else by its place and words."""
    blocks, section = split_blocks(text), ""
    for block in blocks:
        found = _MARK.search(block.text)
        block.text = _MARK.sub("", block.text)
        section = block.text if block.kind == "heading" else section
        if found:
            block.seal(tag_of(found[1]))
        else:
            block.tag = scaffold_tag(section, block)
    return blocks


def split_blocks(text: str) -> list[Block]:
    blocks = [Block("text", "")]
    closer = ""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        last = blocks[-1]
        kind = None if closer or not line.strip() else _opens(line, following, last)
        if kind:
            blocks.append(Block(kind, line))
        elif line.strip() or closer:
            last.text, last.gap = last.text + last.gap + line, ""
        else:
            last.gap += line
        if closer:
            closer = "" if closer in line else closer
        elif line.startswith(("```", "~~~")) and line[:3] not in line.lstrip(line[0]):
            closer = line[:3]
        elif line.startswith("<!--") and "-->" not in line:
            closer = "-->"
    return blocks if blocks[0].gap else blocks[1:]


def _opens(line: str, following: str, last: Block) -> Kind | None:
    """The kind of block that this line starts; None if it goes on with the last."""
    if line.startswith(RECORD_START):
        return "record"
    if line.startswith(("# ", "## ")):
        return "heading"
    if line.startswith("### "):
        return "entry"
    if last.kind == "entry":  # A note under an entry is an edit of it, and keeps it there.
        return None
    if line.startswith("|"):
        if _DELIMITER_ROW.match(line):
            return None
        return "table" if _DELIMITER_ROW.match(following) else "row"
    if line.startswith(("- ", "* ")):
        return "bullet"
    continues = last.kind in ("text", "bullet") and last.text and (not last.gap or line[0] == " ")
    return None if continues else "text"
