"""Bring a knowledge file up to date without touching anything that a person changed.

A block that still fits its seal is ours to update or drop. A recorded block that is edited or gone
is never written again.
"""

from collections.abc import Callable, Iterator
from itertools import groupby

from analyzer.knowledge.blocks import NUMBER, Block, joined, rendered_blocks
from analyzer.knowledge.page import Page, Record

_TIGHT = {("table", "row"), ("row", "row"), ("bullet", "bullet")}


def first_draft(rendered: str, extracted: str) -> str:
    blocks = rendered_blocks(rendered)
    record = Record(extracted, [[block.tag for block in each] for each in _sections(blocks)])
    return joined(blocks).rstrip() + f"\n\n{record}"


def revise(page: Page, rendered: str, outdated: Callable[[Block], bool]) -> str:
    """`outdated` says whether a block that this run did not produce is known to be gone."""
    blocks, fresh = page.blocks, {block.tag: block for block in rendered_blocks(rendered)}
    title = next(iter(fresh.values()), None)
    if title and title.tag != blocks[0].tag and _is_title(title) and _is_title(blocks[0]):
        page.retag({blocks[0].tag: title.tag})
        blocks[0].text = title.text
    sections = list(_sections(list(fresh.values())))
    before = {block.text for block in blocks if block.kind == "entry"}
    _take_out_moved(page, sections)
    shown = {block.tag for block in blocks if block.is_edited}
    for at in reversed(range(len(blocks))):
        block = blocks[at]
        if not block.tag or block.is_edited:
            continue
        if block.tag in shown and not block.is_scaffold:  # A conflict, settled by keeping both.
            _remove(blocks, at)
        elif block.tag not in fresh and _can_go(blocks, at, outdated):
            page.record.drop(block)
            _remove(blocks, at)
        elif block.tag in fresh and _differ(fresh[block.tag], block):
            block.text = _numbered(fresh[block.tag].text, _number(block))
        shown.add(block.tag)
    wrote = page.record.wrote
    known = wrote | {block.tag for block in blocks}
    headings = [block for block in fresh.values() if block.kind == "heading"]
    for section in sections:
        _add_new(blocks, section, headings, known)
        if new := [block.tag for block in section if block.tag in known and block.tag not in wrote]:
            page.record.add(new, beside={block.tag for block in section})
    entries = [block for block in blocks if block.kind == "entry"]
    # New numbers touch every entry, and would collide with a branch that changes one.
    if 2 * sum(block.text in before for block in entries) < len(before):
        _renumber(blocks)
    return str(page)


def _renumber(blocks: list[Block]) -> None:
    for section in _sections(blocks):
        for number, block in enumerate(filter(_number, section), 1):
            block.text = _numbered(block.text, number)


def _take_out_moved(page: Page, fresh: list[list[Block]]) -> None:
    """What belongs under another heading now is written anew. One that a person moved stays."""
    wanted = {block.tag: (section[0], block) for section in fresh for block in section}
    lines = {tag: line for line in page.record.sections for tag in line}
    moved = set()
    for heading, *rest in _sections(page.blocks):
        for block in rest:
            if block.tag in wanted and not (block.is_scaffold or block.is_edited):
                above, new = wanted[block.tag]
                as_written = heading.tag in lines.get(block.tag, ())
                if new.kind != block.kind or (as_written and above.tag != heading.tag):
                    moved.add(block.tag)
    for at in reversed(range(len(page.blocks))):
        if page.blocks[at].tag in moved and not page.blocks[at].is_edited:
            _remove(page.blocks, at)
    page.record.forget(moved)


def _differ(a: Block, b: Block) -> bool:
    return a.text != b.text and a.digest != b.digest


def _is_title(block: Block) -> bool:
    return block.is_scaffold and block.text.startswith("# ")


def _sections(blocks: list[Block]) -> Iterator[list[Block]]:
    starts = [at for at, block in enumerate(blocks) if not at or block.kind == "heading"]
    return (blocks[a:b] for a, b in zip(starts, [*starts[1:], None], strict=False))


def _remove(blocks: list[Block], at: int) -> None:
    gone = blocks.pop(at)
    if at and len(gone.gap) > len(blocks[at - 1].gap):
        blocks[at - 1].gap = gone.gap


def _can_go(blocks: list[Block], at: int, outdated: Callable[[Block], bool]) -> bool:
    block = blocks[at]
    following = blocks[at + 1].kind if at + 1 < len(blocks) else "record"
    if block.kind == "heading":
        return following in ("heading", "record") and not _is_title(block)
    if block.kind == "table":
        return following != "row"
    return block.is_scaffold or outdated(block)


def _add_new(
    blocks: list[Block], fresh: list[Block], headings: list[Block], known: set[str]
) -> None:
    """`fresh` is one section of the new rendering."""
    heading, table = fresh[0] if fresh[0].kind == "heading" else None, None
    for kind, run in groupby(fresh, key=lambda block: block.kind):
        *_, last = alike = list(run)
        table = last if kind == "table" else table
        new = [block for block in alike if block.tag not in known]
        if not new or kind in ("heading", "table"):
            continue
        section = _section(blocks, heading, headings, known)
        present = [at for at in section if blocks[at].kind == kind]
        if kind == "text" and len(section) > 1:
            # "Nothing found" would be untrue above what was kept.
            known |= {block.tag for block in new}
            continue
        if kind == "row" and not present:
            present = [at for at in section if blocks[at].kind == "table"]
            if table and not present:
                present = [_insert(blocks, section.stop, table, known)]
        at = present[-1] + 1 if present else section.stop
        highest = max((_number(blocks[each]) for each in present), default=0)
        for offset, block in enumerate(new):
            block.text = _numbered(block.text, highest + 1 + offset)
            _insert(blocks, at + offset, block, known)


def _section(
    blocks: list[Block], heading: Block | None, headings: list[Block], known: set[str]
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
            blocks, next(filter(None, later), next(records, len(blocks))), heading, known
        )
    first = start or 0
    ends = (at for at in range(first + 1, len(blocks)) if blocks[at].kind in ("heading", "record"))
    return range(first, next(ends, len(blocks)))


def _insert(blocks: list[Block], at: int, block: Block, known: set[str]) -> int:
    if at:
        before = blocks[at - 1]
        before.text += "" if before.text.endswith("\n") else "\n"
        before.gap = "" if (before.kind, block.kind) in _TIGHT else before.gap or "\n"
    blocks.insert(at, Block(block.kind, block.text, "\n", block.tag))
    known.add(block.tag)
    return at


def _number(block: Block) -> int:
    numbered = NUMBER.match(block.text)
    return int(numbered[1]) if numbered else 0


def _numbered(text: str, number: int) -> str:
    return NUMBER.sub(f"### {number}. " if number else "### ", text)
