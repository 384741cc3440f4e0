"""Read one or more projects whole, for what keeps going wrong. Nothing in them is written."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress

from analyzer.base.project import KNOWLEDGE, Project
from analyzer.campaigns.discover import WriteUps
from analyzer.repeats.cures import Cures
from analyzer.repeats.grouping import as_linked, recurrences, same_advice, same_failures
from analyzer.repeats.identity import Claim
from analyzer.repeats.incidents import in_order
from analyzer.repeats.model import Recurrence, Sighting
from analyzer.report.actions import actions, project_flag
from analyzer.report.conflicts import conflicts
from analyzer.report.model import Backlog, Repeat, Report
from analyzer.report.protection import Protection
from analyzer.report.reading import Reading
from analyzer.report.stored import Stored
from analyzer.review.status import unguarded, unreviewed
from analyzer.store.left_out import left_out
from analyzer.store.store import Store
from analyzer.store.unlearned import unlearned

_SEARCHED = (
    *(".planning/campaigns/", ".planning/postmortems/", f"{KNOWLEDGE}/", "docs/solutions/"),
    *("postmortems/", "incidents/", "retros/", "lessons/", ".learnings/"),
)


def report(projects: Sequence[Project]) -> tuple[Report, dict[str, Project]]:
    """The report, and the project that each episode's label stands for."""
    distinct = list({project.root: project for project in projects}.values())
    names = [project.name for project in distinct]
    labels = [p.name if names.count(p.name) == 1 else p.tree_key for p in distinct]
    labelled = dict(zip(labels if len(distinct) > 1 else [""], distinct, strict=True))
    with ExitStack() as stack:
        parts = {
            label: _Part(stack.enter_context(Store(project, dry_run=True)), label)
            for label, project in labelled.items()
        }
        return _whole(labels, parts), labelled


class _Part:
    """One project's share of the report."""

    def __init__(self, store: Store, label: str) -> None:
        write_ups = WriteUps(store.project)
        self.folder = _way_to(store.project) if label else ""
        self.listed = write_ups.listed
        self.read = read = Reading(write_ups, label, left_out(store))
        self.stored = stored = Stored(store)
        self.protection = Protection(store, label, project_flag(self.folder))
        self.failures = list(stored.as_corrected("antipattern", read.failures))
        self.patterns = list(stored.as_corrected("pattern", read.patterns))
        self.unguarded = {each.id for each in unguarded(store)}
        self.notices = [*self.protection.notices, *read.notices, *store.index.bad_lines]
        self.backlog = Backlog(
            label,
            unlearned=[each.slug for each in unlearned(store, write_ups)],
            unimported=[source.path for _, source in read.foreign if stored.lacks(source)],
            unreviewed=unreviewed(store.project, write_ups),
        )

    def advice(self) -> Iterator[tuple[Sighting, Claim]]:
        yield from ((each, Claim(each.title, each.story)) for each in self.patterns)
        yield from ((e, Claim(e.title, e.advice or "", failure=True)) for e in self.failures)
        for decision in self.read.decisions:
            for each in self.stored.as_corrected("decision", [decision]):
                yield each, Claim(each.title, reverted=decision.id in self.read.reverted)


def _whole(labels: list[str], parts: dict[str, _Part]) -> Report:
    every = parts.values()
    failures = in_order(each for part in every for each in part.failures)
    patterns = in_order(each for part in every for each in part.patterns)
    episodes = (each for part in every for each in part.read.episodes.values())
    cures = Cures(failures)
    groups = as_linked(
        same_failures(failures),
        lambda each: (each.episode.project, parts[each.episode.project].stored.lesson(each.id)),
    )
    repeats = [_repeat(each, cures, parts) for each in recurrences(groups)]
    found = Report(
        projects=labels,
        episodes=sorted(episodes, key=lambda each: (each.day, each.name)),
        repeats=repeats,
        confirmed=[
            Repeat(each.title, each.sightings, None, each.minutes)
            for each in recurrences(same_advice(patterns))
        ],
        conflicts=conflicts([each for part in every for each in part.advice()], repeats),
        follow_ups=sorted(
            in_order(each for part in every for each in part.read.follow_ups),
            key=lambda each: each.episode.day or "~",
        ),
        rules=[each for part in every for each in part.protection.rules],
        gaps=[each for part in every for each in part.read.gaps],
        notices=list(dict.fromkeys(each for part in every for each in part.notices)),
        guards=[each for part in every for each in part.protection.guards],
        backlogs=[part.backlog for part in every],
        rules_unread=any(part.protection.unread for part in every),
        searched=list(dict.fromkeys((*_SEARCHED, *(s for part in every for s in part.listed)))),
    )
    return found._replace(actions=actions(found, {label: p.folder for label, p in parts.items()}))


def _repeat(found: Recurrence, cures: Cures, parts: dict[str, _Part]) -> Repeat:
    cure, superseded = cures.standing(found.tellings)
    repeat = Repeat(found.title, found.sightings, cure, found.minutes, superseded)
    tellings = [*found.tellings, *(each.failed for each in superseded)]
    for label, part in parts.items():
        if not (own := [each for each in tellings if each.episode.project == label]):
            continue
        lessons = part.stored.lessons(each.id for each in own)
        covers = list(part.protection.covers(own, lessons))
        ids = [*lessons, *(each.id for each in own)]
        # A guard that speaks is counted with its lesson, and alone if that is not stored here.
        spoke = part.stored.told(each.rule.removeprefix(f"{label}/") for each in covers)
        if lessons and label == found.sightings[-1].episode.project:
            offered = not part.unguarded.intersection(lessons)
            repeat = repeat._replace(lesson=lessons[0], offered=offered)
        repeat = repeat._replace(
            covers=sorted((*repeat.covers, *covers), key=lambda c: (c.state != "live", not c.on)),
            told=repeat.told + max(part.stored.told(ids), spoke),
            looked_up=repeat.looked_up + part.stored.looked_up(ids),
        )
    return repeat


def _way_to(project: Project) -> str:
    path = str(project.root)
    with suppress(ValueError):  # On another drive.
        path = os.path.relpath(path)
    return path
