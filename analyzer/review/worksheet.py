"""All that a model needs for a review, in pages."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from analyzer.base.errors import LearnError
from analyzer.base.templates import Templates
from analyzer.base.worktree import WorkTree
from analyzer.campaigns.findings import AntiPattern, Finding, Findings, Pattern
from analyzer.campaigns.sources import Campaign
from analyzer.review.kinds import fields_of, kind_of, name_of
from analyzer.review.passages import Sources, is_commit
from analyzer.review.weak import weaknesses
from analyzer.store import recall
from analyzer.store.from_findings import lessons
from analyzer.store.model import Learning
from analyzer.store.rivals import with_opposites
from analyzer.store.statement import statement
from analyzer.store.store import Store
from analyzer.text.escaping import plural
from analyzer.text.overrides import withheld
from analyzer.text.prose import collapse, shorten

# Claude Code cuts a command's output at 30,000 characters, and the draft takes as much room as its
# source. A model that is asked headless does better with a whole campaign before it.
SOURCE_CHARS, HEADLESS_SOURCE_CHARS = 11_000, 120_000
# A list item is likely to be in the draft too, where even a short one takes this much more room.
_ITEM, _AN_ENTRY = re.compile(r"[-*] |\d+\. "), 50
_RELATED, _ELSEWHERE, _FOLDERS = 6, 30, 24
_FILTERS: dict[str, Callable[..., Any]] = {
    "brief": lambda text, limit: withheld(shorten(collapse(text or ""), limit)),
    "named": name_of,
    "said": statement,
}


class Line(NamedTuple):
    path: str
    number: int
    text: str


def paged(sources: Sources, chars: int) -> list[list[Line]]:
    """A page that is nearly full ends before a heading, or a commit that it has no room for."""
    pages, room = [list[Line]()], chars
    for path, lines in sources.items():
        if is_commit(path) and sum(len(each) + _AN_ENTRY for each in lines) > room:
            room = 0
        for number, text in ((at, each) for at, each in enumerate(lines, 1) if each.strip()):
            if pages[-1] and (len(text) > room or (text.startswith("#") and room < chars // 8)):
                pages.append([])
                room = chars
            pages[-1].append(Line(path, number, withheld(text.rstrip())))
            room -= len(text) + (_AN_ENTRY if _ITEM.match(text) else 6)
    return pages


def within(page: int, pages: int) -> int:
    if page > pages:
        raise LearnError(f"There is no page {page}: the worksheet has {plural(pages, 'page')}.")
    return page - 1


def for_campaign(
    store: Store,
    campaign: Campaign,
    findings: Findings,
    pages: Sequence[Sequence[Line]],
    page: int,
    notes: Mapping[str, Sequence[str]],
) -> str:
    """`notes` holds what is known of a finding beyond its words, such as its guards."""
    lines = pages[within(page, len(pages))]
    at = {(line.path, line.number): number for number, each in enumerate(pages, 1) for line in each}
    here, elsewhere = list[Finding](), list[Finding]()
    for each in findings:
        home = at.get((each.evidence[0].path or "", each.evidence[0].line or 0), 1)
        (here if home == page else elsewhere).append(each)
    elsewhere.sort(key=lambda each: not isinstance(each, AntiPattern | Pattern))
    shown = {(line.path, line.number) for line in lines}
    paths, own = dict.fromkeys(path for path, _ in at), {s.path for s in campaign.sources}
    unread = (each for source in campaign.sources for each in source.unknown_sections)
    return _rendered(
        store,
        target=campaign.slug,
        page=page,
        pages=len(pages),
        lines=lines,
        has_commits=any(map(is_commit, paths)),
        notes=[path for path in paths if not is_commit(path) and path not in own],
        draft=[_entry(each, notes.get(each.id, ()), shown) for each in here],
        elsewhere=elsewhere[:_ELSEWHERE],
        unread=[each for each in unread if (each.path, each.line) in shown],
        related=_related(store, campaign.slug, here),
    )


def for_unguarded(store: Store, failures: Sequence[Learning], page: int, pages: int) -> str:
    opposites = {
        each.id: [other for other in group if other.id != each.id]
        for each in failures
        for group in with_opposites(store, [each], recall.TELLABLE)
    }
    return _rendered(
        store, target="", page=page, pages=pages, failures=failures, opposites=opposites
    )


def for_repeats(store: Store, failures: Sequence[Learning], page: int, pages: int) -> str:
    templates = Templates(store.project, _FILTERS)
    return templates.render("comparison.md.j2", page=page, pages=pages, failures=failures).rstrip()


def _entry(finding: Finding, notes: Sequence[str], shown: set[tuple[str, int]]) -> dict[str, Any]:
    return {
        "id": finding.id,
        "kind": "observation" if getattr(finding, "observation", False) else kind_of(finding).name,
        "fields": fields_of(finding),
        "places": list(dict.fromkeys(each.place for each in finding.evidence)),
        "quotes": [e.quote for e in finding.evidence[:1] if (e.path, e.line) not in shown],
        "notes": notes,
        "weak": list(weaknesses(finding)),
    }


def _related(store: Store, slug: str, findings: Iterable[Finding]) -> list[tuple[str, Learning]]:
    """Other sources' failures that a finding's story shows, and the opposites of its advice."""
    related: dict[str, tuple[str, Learning]] = {}
    stated = [each for each in findings if each.origin != "derived"]
    for each in sorted(stated, key=lambda each: not isinstance(each, AntiPattern)):
        groups = with_opposites(store, list(lessons([each], str)), recall.TELLABLE)
        for lesson in (*_alike(store, each), *(other for group in groups for other in group)):
            if set(lesson.campaigns) - {slug}:
                related.setdefault(lesson.id, (each.id, lesson))
    return list(related.values())[:_RELATED]


def _alike(store: Store, finding: Finding) -> list[Learning]:
    """A long story shares words with much, so its name must fit as well."""
    if not isinstance(finding, AntiPattern):
        return []
    named = {each.id for each in recall.for_task(store, finding.name)}
    return [each for each in recall.for_error(store, "", finding.story) if each.id in named]


def _rendered(store: Store, **values: Any) -> str:
    paths = (PurePosixPath(path) for path in WorkTree(store.project).paths if path[0] != ".")
    kinds = Counter(f"{'/'.join(p.parent.parts[:4]) or '.'}/*{p.suffix}" for p in paths if p.suffix)
    values["layout"] = sorted(name for name, _ in kinds.most_common(_FOLDERS))
    return Templates(store.project, _FILTERS).render("worksheet.md.j2", **values).rstrip()
