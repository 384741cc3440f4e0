"""A knowledge file that we wrote: its blocks, and the record of every block that it was given.

Each block carries its own digest, so a change to one finding touches no line that another shares.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from analyzer.base.errors import NewerFormatError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.knowledge.blocks import (
    RECORD_START,
    SEAL,
    Block,
    joined,
    scaffold_tag,
    split_blocks,
    tag_of,
)

FORMAT_VERSION = 2
CURRENT_RECORD = f"{RECORD_START}{FORMAT_VERSION} "
_RECORD = lazy_regex(r"^<!-- learn:v(\d{1,9}) (\S+)(.*)([^<>]*)-->", re.MULTILINE)


@dataclass
class Record:
    extracted: str
    sections: list[list[str]] = field(default_factory=list)
    """The tags that we wrote. A section has its own line, so that branches rarely share one."""
    dropped: list[str] = field(default_factory=list)
    """Those that we took out again, because their source no longer says it."""

    @property
    def wrote(self) -> set[str]:
        return {tag for tags in self.sections for tag in tags} - set(self.dropped)

    def add(self, new: Iterable[str], beside: set[str]) -> None:
        line = next((tags for tags in self.sections if not beside.isdisjoint(tags)), None)
        if line is None:
            self.sections.append(line := [])
        for tag in new:
            if tag in self.dropped:
                self.dropped = [each for each in self.dropped if each != tag]
            else:
                line.append(tag)

    def drop(self, block: Block) -> None:
        if block.is_scaffold:
            self.forget({block.tag})
        else:
            self.dropped.append(block.tag)

    def forget(self, gone: set[str]) -> None:
        self.sections = [[tag for tag in tags if tag not in gone] for tags in self.sections]

    def __str__(self) -> str:
        lines = filter(None, map(" ".join, (*self.sections, [f"-{tag}" for tag in self.dropped])))
        opening = f"{CURRENT_RECORD}{self.extracted} Keep this: it remembers deletions."
        return opening + "\n" + "".join(f"{line}\n\n" for line in lines) + "-->\n"


@dataclass
class Page:
    blocks: list[Block]
    record: Record

    @property
    def deleted(self) -> set[str]:
        """The tags that a person took out, with their block or by retyping it."""
        return self.record.wrote - {block.tag for block in self.blocks}

    @property
    def is_untouched(self) -> bool:
        ours = (
            b.kind == "record" or not b.text or (b.tag and not b.is_edited) for b in self.blocks
        )
        return all(ours) and not self.deleted

    def retag(self, tags: dict[str, str]) -> None:
        for block in self.blocks:
            if block.tag in tags:
                block.text = block.text.replace(f"<!--{block.tag}", f"<!--{tags[block.tag]}")
                block.tag = tags[block.tag]
        for line in (*self.record.sections, self.record.dropped):
            line[:] = [tags.get(tag, tag) for tag in line]

    def __str__(self) -> str:
        records = [block for block in self.blocks if block.kind == "record"]
        for block in records:
            block.text = str(self.record) if block is records[-1] else ""
        return joined(self.blocks)


def is_ours(text: str) -> bool:
    return bool(_RECORD.search(text))


def read_page(text: str, path: str) -> Page | None:
    """None for a file that we did not write."""
    records = _RECORD.findall(text)
    if not records:
        return None
    if (newest := max(int(version) for version, *_ in records)) > FORMAT_VERSION:
        raise NewerFormatError(path, newest)
    page = Page(split_blocks(text), Record(records[0][1]))
    for version, _, _, body in records:
        if version == "1":
            _upgrade(page, dict(re.findall(r"([\w-]+)=(\w+)", body)))
            continue
        for tags in filter(None, map(str.split, body.split("\n"))):
            if tags[0].startswith("-"):
                page.record.dropped += (tag[1:] for tag in tags)
            else:
                page.record.sections.append(tags)
    wrote, section = page.record.wrote, ""
    for block in page.blocks:
        section = block.text if block.kind == "heading" else section
        if seal := SEAL.search(block.text):
            block.tag = seal[1]
        elif (tag := scaffold_tag(section, block)) in wrote:
            block.tag = tag
    return page


def _upgrade(page: Page, digests: dict[str, str]) -> None:
    """Format 1 had no seals: its record gave each block's id and digest."""
    tags = {id: tag_of(id.partition("_")[0]) for id in digests}
    by_digest: defaultdict[str, list[str]] = defaultdict(list)
    for id, digest in reversed(digests.items()):
        by_digest[digest].append(tags[id])
    headings = set()
    for block in page.blocks:
        tag = by_digest[block.digest].pop() if by_digest[block.digest] else ""
        if block.kind == "heading":
            headings.add(tag)
        elif tag and not tag.startswith("T"):
            block.seal(tag)
    for tag in tags.values():
        if tag in headings or not page.record.sections:
            page.record.sections.append([])
        page.record.sections[-1].append(tag)
