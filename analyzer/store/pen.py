"""The knowledge file is the reviewer's pen: what a person did to it, as events of its lessons."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from analyzer.base.evidence import Evidence
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.derived import OUTCOMES
from analyzer.campaigns.findings import AntiPattern, Decision, Finding, Pattern
from analyzer.knowledge.blocks import Block, tag_of
from analyzer.knowledge.entries import read_entry
from analyzer.knowledge.page import read_page
from analyzer.store.events import Event, found
from analyzer.store.from_findings import WORDING, finding_id, wording
from analyzer.store.model import CAMPAIGN, Learning, text_id
from analyzer.store.pairing import pair_up
from analyzer.text.paths import files_named
from analyzer.text.prose import join_sentences

_LINK = lazy_regex(r"\]\(([^()?#]+)[^()#]*#L(\d{1,9})\)")


def page_name(learning: Learning) -> str | None:
    """The knowledge file that shows it. A campaign's lesson from another project has none."""
    ours = learning.source == CAMPAIGN and learning.layer == "project" and not learning.imported
    if not (ours and learning.campaigns) or learning.id == text_id(learning.text):
        return None
    return f"{learning.campaigns[0]}-{'anti' * (learning.kind == 'antipattern')}patterns.md"


def pen_events(text: str, path: str, lessons: Sequence[Learning]) -> Iterator[Event]:
    """`lessons` are those that the file is to show, as their sources have them."""

    def event(lesson: Learning, name: str, **fields: object) -> Event:
        return Event(lesson.id, name, "", fields, by_pen=True)

    def correction(lesson: Learning, block: Block) -> Iterator[Event]:
        said = _said(block, lesson.kind)
        fields = {name: getattr(said, name) for name in WORDING} if said else {}
        if any(
            _letters(value) != _letters(getattr(lesson, name)) for name, value in fields.items()
        ):
            yield event(lesson, "corrected", **fields, place=f"{path}:{lines[id(block)]}")

    if not text.strip():
        yield from (event(each, "withdrawn", why=f"{path} was deleted") for each in lessons)
    if not (page := read_page(text, path)):
        return
    lines, line, in_our_section, own = {}, 1, False, []
    for block in page.blocks:
        lines[id(block)], line = line, line + (block.text + block.gap).count("\n")
        in_our_section = bool(block.tag) if block.kind == "heading" else in_our_section
        kind = "antipattern" if path.endswith("-antipatterns.md") else "pattern"
        if not block.tag and block.kind in ("entry", "row"):
            said = _said(block, "decision" if block.kind == "row" else kind)
            own += [(said, block, in_our_section)] if said else []
    by_tag = {tag_of(finding_id(each)): each for each in lessons}
    for block in page.blocks:
        if block.tag in by_tag and block.is_edited:
            yield from correction(by_tag[block.tag], block)
    # An entry that lost its seal, or was edited in format 1, is known by its words and its link.
    missing = [by_tag[tag] for tag in sorted(page.deleted & by_tag.keys())]
    retyped = pair_up([said for said, *_ in own], [_linked(each) for each in missing])
    for at, (said, block, in_our_section) in enumerate(own):
        if at in retyped:
            yield from correction(missing[retyped[at]], block)
        elif in_our_section:
            lesson = said._replace(
                evidence=(Evidence(said.title or "", path, lines[id(block)]),),
                artifacts=files_named(said.wording),
                campaigns=(path.rpartition("/")[2].rpartition("-")[0],),
                created=page.record.extracted,
            )
            yield found(lesson, "")._replace(by_pen=True)
    for at, lesson in enumerate(missing):
        if at not in retyped.values():
            yield event(lesson, "forgotten", why=f"deleted from {path}")


def _letters(text: str | None) -> str:
    """Escaping and markup, which do not come back exactly as they went in, are no correction."""
    return re.sub(r"[\s\\*_`]|\.$", "", text or "")


def _linked(lesson: Learning) -> Learning:
    """With its place as a link in the file gives it."""
    first = lesson.evidence[0] if lesson.evidence else Evidence("")
    return lesson._replace(evidence=(first._replace(path=(first.path or "").rpartition("/")[2]),))


def _said(block: Block, kind: str) -> Learning | None:
    title, fields = read_entry(block)
    if not title:
        return None
    link = _LINK.search(block.text)
    evidence = (
        Evidence("", unquote(link[1]).rpartition("/")[2], int(link[2])) if link else Evidence(""),
    )

    def rest() -> str | None:
        """Notes, and fields under a label of the person's own."""
        return join_sentences(*fields.values()) or None

    finding: Finding
    if kind == "antipattern":
        done, failure = fields.pop("what was done", None), fields.pop("failure mode", None)
        cure = join_sentences(fields.pop("how to avoid", None), rest()) or None
        finding = AntiPattern(
            id="",
            evidence=evidence,
            name=title,
            what_was_done=done,
            failure_mode=failure,
            avoidance=cure,
        )
    elif kind == "decision":
        outcome, applies = fields.pop("outcome", "").lower(), fields.pop("applies when", None)
        finding = Decision(
            id="",
            evidence=evidence,
            decision=title,
            rationale=rest(),
            applicability=applies,
            outcome=OUTCOMES.get(outcome),
        )
    else:
        applies = fields.pop("applies when", None)
        finding = Pattern(
            id="", evidence=evidence, name=title, description=rest(), applicability=applies
        )
    return Learning(text_id(title), evidence=evidence, **wording(finding))
