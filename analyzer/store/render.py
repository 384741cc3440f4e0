"""Learnings for a person, and for an agent."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from analyzer.store.model import BANDS, KINDS, Dossier, Learning
from analyzer.store.statement import statement
from analyzer.text.escaping import cell, inline
from analyzer.text.prose import join_sentences

_HEADINGS = {"antipattern": "Anti-patterns", "ambiguity": "Ambiguities"}


def empty(project: str) -> str:
    return f'No learnings yet for {project}. Add the first one with `learn add "…"`.'


def by_kind(
    learnings: Sequence[Learning], first: str = KINDS[0]
) -> Iterator[tuple[str, list[Learning]]]:
    for kind in dict.fromkeys((first, *KINDS)):
        if group := [each for each in learnings if each.kind == kind]:
            yield _HEADINGS.get(kind, f"{kind.capitalize()}s"), group


def entry(learning: Learning) -> str:
    notes = [
        f"{learning.band} {learning.confidence}",
        learning.kind,
        learning.key and f"key {learning.key}",
        learning.namespace,
        learning.layer if learning.layer != "project" else None,
        learning.status if learning.status != "active" else None,
        learning.same_as and f"merged into {learning.same_as}",
        f"{learning.strikes} campaigns" if learning.strikes > 1 else None,
        learning.date or learning.created[:10],
        learning.corrected and f"edited at {learning.corrected}",
        learning.place,
    ]
    first, *rest = _said(learning)
    return "\n    ".join([f"{learning.id}  {first}", *rest, " · ".join(filter(None, notes))])


def _said(learning: Learning) -> list[str]:
    return [f"{label}: {text}" if label else text for label, text in statement(learning)]


def dossier_text(dossier: Dossier) -> str:
    lesson = dossier.lesson
    sections = {
        "Campaigns": [", ".join(lesson.campaigns)] if lesson.campaigns else [],
        "Files": [", ".join(lesson.artifacts)] if lesson.artifacts else [],
        "Evidence": [" ".join(filter(None, (e.place, f"“{e.quote}”"))) for e in lesson.evidence],
        "History": [
            "  ".join(filter(None, ((e["at"] or "today")[:10], e["id"], e["event"], e["note"])))
            for e in dossier.history
        ],
        "Guards": [
            f"{g['name'] or g['id']}  {g['state']}  on {g['on']}: {g['pattern']}"
            for g in dossier.guards
        ]
        or ["none"],
        "Says the opposite": [f"{each.id}  {each.text}" for each in dossier.opposites],
    }
    told = ("\n  ".join([f"{heading}:", *lines]) for heading, lines in sections.items() if lines)
    return "\n".join([entry(lesson), *told])


def listing(learnings: Sequence[Learning], total: int, project: str) -> str:
    groups = (f"{head} ({len(g)})\n" + "\n".join(map(entry, g)) for head, g in by_kind(learnings))
    return "\n\n".join([f"Recent learnings of {project}: {len(learnings)} of {total}", *groups])


def table(learnings: Sequence[Learning]) -> str:
    rows: list[tuple[str, ...]] = [
        ("ID", "Captured", "Kind", "Confidence", "Category", "Learning"),
        ("---",) * 6,
    ]
    for e in learnings:
        said = join_sentences(*_said(e))
        fields = (e.id, e.created[:10], e.kind, f"{e.band} {e.confidence}", e.category, said)
        rows.append(tuple(cell(inline(field)) for field in fields))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def statistics(learnings: Sequence[Learning], reads: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    kinds, bands = Counter(e.kind for e in learnings), Counter(e.band for e in learnings)
    read = sorted((e for e in learnings if e.id in reads), key=lambda e: -reads[e.id][0])
    return {
        "total": len(learnings),
        "by_kind": {kind: kinds[kind] for kind in KINDS if kinds[kind]},
        "by_confidence": {band: bands[band] for band in reversed(BANDS)},
        "oldest": min((each.created for each in learnings if each.created), default=None),
        "most_read": [{"id": e.id, "text": e.text, "reads": reads[e.id][0]} for e in read[:3]],
    }


def statistics_text(figures: Mapping[str, Any]) -> str:
    lines = [f"Total: {figures['total']}"]
    for label in ("kind", "confidence"):
        counts = (f"{name} {count}" for name, count in figures[f"by_{label}"].items())
        lines.append(f"By {label}: {', '.join(counts)}")
    lines.append(f"Oldest: {(figures['oldest'] or 'not recorded')[:10]}")
    lines += (
        f"Most read: {e['id']} ({e['reads']}×) {e['text'][:70]}" for e in figures["most_read"]
    )
    return "\n".join(lines)
