"""A knowledge file as blocks that keep their exact text, and the record of what we wrote."""

import re
import textwrap
from dataclasses import dataclass
from typing import Literal, NamedTuple

from analyzer.base.errors import NewerFormatError
from analyzer.base.evidence import fingerprint

FORMAT_VERSION = 1
RECORD_START = "<!-- learn:v"
NUMBER = re.compile(r"^### (\d{1,6})\. ")
_MARK = re.compile("\0([^\0]*)\0")
_DELIMITER_ROW = re.compile(r"\|[\s|:-]*-[\s|:-]*$")
_RECORD = re.compile(r"^<!-- learn:v(\d{1,9}) (\S+)([^<>]*)-->", re.MULTILINE)

Kind = Literal["heading", "entry", "table", "row", "bullet", "text", "record"]


def mark(id: str) -> str:
    """Put by a template inside a block, to say which finding it shows. It is never written."""
    return f"\0{id}\0"


@dataclass
class Block:
    kind: Kind
    text: str
    gap: str = ""
    """The blank lines after it."""
    id: str = ""

    @property
    def digest(self) -> str:
        """Blind to renumbering and to a formatter's padding, which are not edits."""
        text = NUMBER.sub("", self.text)
        return fingerprint(
            "".join((text.split("\n")[0] if self.kind == "table" else text).split())
        )[:6]


class Record(NamedTuple):
    extracted: str
    wrote: dict[str, str]
    """Each block's id, and the digest of the text that we last gave it."""

    def __str__(self) -> str:
        entries = " ".join(f"{id}={digest}" for id, digest in self.wrote.items())
        return (
            f"{RECORD_START}{FORMAT_VERSION} {self.extracted} "
            "Keep this record: with it, a rerun leaves your edits and deletions alone.\n"
            f"{textwrap.fill(entries, 100, break_on_hyphens=False)}\n-->\n"
        )


def read_record(text: str, path: str) -> Record | None:
    """None for a file that we did not write."""
    records = _RECORD.findall(text)
    for version, _, _ in records:
        if int(version) > FORMAT_VERSION:
            raise NewerFormatError(path, int(version))
    wrote = dict(pair for _, _, body in records for pair in re.findall(r"([\w-]+)=(\w+)", body))
    return Record(records[0][1], wrote) if records else None


def rendered_blocks(text: str) -> list[Block]:
    """A fresh rendering, with every block named: by its mark, or else by its place and words."""
    blocks, section = split_blocks(text), ""
    for block in blocks:
        found = _MARK.search(block.text)
        block.text = _MARK.sub("", block.text)
        section = block.text if block.kind == "heading" else section
        block.id = found[1] if found else "T-" + fingerprint(section, block.digest)[:6]
        if found and block.kind == "entry":
            # A second name, from its fields, by which it is known when its title is reworded.
            fields = [
                line
                for line in block.text.split("\n")[1:]
                if re.match(r"- \*\*(?!Evidence|Repeat)", line)
            ]
            block.id += f"_{fingerprint(*fields)[:6]}" if fields else ""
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
