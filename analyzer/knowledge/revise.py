"""Bring a knowledge file up to date without touching anything that a person changed.

A block whose text is still what the record says we wrote is ours to update or drop. A recorded
block that cannot be found was edited or deleted, and either way is never written again.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby

from analyzer.knowledge.blocks import NUMBER, Block, Record, rendered_blocks, split_blocks

_TIGHT = {("table", "row"), ("row", "row"), ("bullet", "bullet")}


def first_draft(rendered: str, extracted: str) -> str:
    blocks = rendered_blocks(rendered)
    record = Record(extracted, {block.id: block.digest for block in blocks})
    return _join(blocks).rstrip() + f"\n\n{record}"


def revise(current: str, record: Record, rendered: str, outdated: Callable[[Block], bool]) -> str:
    """`outdated` says whether a block that this run did not produce is known to be gone."""
    fresh = {block.id: block for block in rendered_blocks(rendered)}
    wrote = _renamed(record.wrote, fresh)
    blocks = _recognised(split_blocks(current), wrote)
    for block in blocks:
        if block.id in fresh and fresh[block.id].digest != block.digest:
            block.text = _numbered(fresh[block.id].text, _number(block))
            wrote[block.id] = block.digest
    for at in reversed(range(len(blocks))):
        block = blocks[at]
        if block.id and block.id not in fresh and _can_go(blocks, at, outdated):
            del wrote[block.id], blocks[at]
            if at and len(block.gap) > len(blocks[at - 1].gap):
                blocks[at - 1].gap = block.gap
    _add_new(blocks, list(fresh.values()), wrote)
    if wrote != record.wrote:
        for block in blocks:
            block.text = (
                str(Record(record.extracted, wrote)) if block.kind == "record" else block.text
            )
    return _join(blocks)


def _join(blocks: list[Block]) -> str:
    return "".join(block.text + block.gap for block in blocks)


def _renamed(wrote: dict[str, str], fresh: dict[str, Block]) -> dict[str, str]:
    """An entry's id has two halves, for its title and its fields. Either one identifies it."""
    new = [id for id in fresh if id not in wrote]
    heirs: dict[str, str] = {}
    for side in (0, -1):
        unclaimed = {id.split("_")[side]: id for id in sorted(set(new) - set(heirs.values()))}
        for old in wrote:
            if old not in fresh and old not in heirs and old.split("_")[side] in unclaimed:
                heirs[old] = unclaimed.pop(old.split("_")[side])
    return {heirs.get(id, id): digest for id, digest in wrote.items()}


def _recognised(blocks: list[Block], wrote: dict[str, str]) -> list[Block]:
    ids: defaultdict[str, list[str]] = defaultdict(list)
    for id, digest in reversed(wrote.items()):
        ids[digest].append(id)
    for block in blocks:
        unclaimed = ids[block.digest]
        block.id = unclaimed.pop() if unclaimed else ""
    return blocks


def _can_go(blocks: list[Block], at: int, outdated: Callable[[Block], bool]) -> bool:
    block = blocks[at]
    following = blocks[at + 1].kind if at + 1 < len(blocks) else "record"
    if block.kind == "heading":
        return following in ("heading", "record")
    if block.kind == "table":
        return following != "row"
    return block.id.startswith("T-") or outdated(block)


def _add_new(blocks: list[Block], fresh: list[Block], wrote: dict[str, str]) -> None:
    headings = [block for block in fresh if block.kind == "heading"]
    heading = table = None
    for kind, run in groupby(fresh, key=lambda block: block.kind):
        *_, last = alike = list(run)
        heading = last if kind == "heading" else heading
        table = last if kind == "table" else table
        new = [block for block in alike if block.id not in wrote]
        if not new or kind in ("heading", "table"):
            continue
        section = _section(blocks, heading, headings, wrote)
        present = [at for at in section if blocks[at].kind == kind]
        if kind == "text" and len(section) > 1:
            # "Nothing found" would be untrue above what was kept.
            wrote |= {block.id: block.digest for block in new}
            continue
        if kind == "row" and not present:
            present = [at for at in section if blocks[at].kind == "table"]
            if table and not present:
                present = [_insert(blocks, section.stop, table, wrote)]
        at = present[-1] + 1 if present else section.stop
        highest = max((_number(blocks[each]) for each in present), default=0)
        for offset, block in enumerate(new):
            block.text = _numbered(block.text, highest + 1 + offset)
            _insert(blocks, at + offset, block, wrote)


def _section(
    blocks: list[Block], heading: Block | None, headings: list[Block], wrote: dict[str, str]
) -> range:
    """Where this heading's blocks are. If it is missing, it is put in first."""

    def find(wanted: Block) -> int | None:
        same = (at for at, b in enumerate(blocks) if b.kind == "heading" and b.text == wanted.text)
        return next(same, None)

    start = find(heading) if heading else 0
    if heading and start is None:
        later = (find(each) for each in headings[headings.index(heading) + 1 :])
        records = (at for at, block in enumerate(blocks) if block.kind == "record")
        start = _insert(
            blocks, next(filter(None, later), next(records, len(blocks))), heading, wrote
        )
    first = start or 0
    ends = (at for at in range(first + 1, len(blocks)) if blocks[at].kind in ("heading", "record"))
    return range(first, next(ends, len(blocks)))


def _insert(blocks: list[Block], at: int, block: Block, wrote: dict[str, str]) -> int:
    if at:
        before = blocks[at - 1]
        before.text += "" if before.text.endswith("\n") else "\n"
        before.gap = "" if (before.kind, block.kind) in _TIGHT else before.gap or "\n"
    blocks.insert(at, Block(block.kind, block.text, "\n", block.id))
    wrote[block.id] = block.digest
    return at


def _number(block: Block) -> int:
    numbered = NUMBER.match(block.text)
    return int(numbered[1]) if numbered else 0


def _numbered(text: str, number: int) -> str:
    return NUMBER.sub(f"### {number}. " if number else "### ", text)
