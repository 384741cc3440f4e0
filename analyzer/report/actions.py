"""What to fix this week, and the command for each."""

import posixpath
import shlex
from collections.abc import Iterator, Mapping, Sequence

from analyzer.report.model import Action, Backlog, Repeat, Report
from analyzer.report.wording import guard_text, reach, since_text
from analyzer.text.escaping import plural

_MOST, _REPEATS_AT_LEAST, _NAMED = 5, 2, 3


def actions(report: Report, folders: Mapping[str, str]) -> list[Action]:
    """Repeats lead, and leave room for one of each other kind. `folders`: by label."""
    repeats = list(_for_repeats(report, folders))
    others = [*_for_rules(report, folders), *_for_conflicts(report, folders)]
    others += (a for each in report.backlogs for a in _for_backlog(each, folders[each.project]))
    return [*repeats[: max(_REPEATS_AT_LEAST, _MOST - len(others))], *others][:_MOST]


def project_flag(folder: str) -> str:
    """What a command needs to reach a project. The only one of a report has no `folder`."""
    return f" --project {shlex.quote(folder)}" if folder else ""


def _for_repeats(report: Report, folders: Mapping[str, str]) -> Iterator[Action]:
    for number, repeat in enumerate(report.repeats, 1):
        if repeat.guarded and not repeat.struck_since:
            continue
        last = repeat.sightings[-1].episode
        struck = f"It struck {reach(repeat)}" + f", last on {last.day}" * bool(last.day)
        [backlog] = (each for each in report.backlogs if each.project == last.project)
        yield Action(
            "repeat",
            f"{'Tighten the guard on' if repeat.guarded else 'Guard against'}: {repeat.title}",
            f"{struck}. {since_text(repeat) or guard_text(repeat)}",
            _guarding(repeat, backlog, folders[last.project]),
            f"repeat-{number}",
        )


def _guarding(repeat: Repeat, backlog: Backlog, folder: str) -> str:
    flag = project_flag(folder)
    if repeat.guarded:
        return f"learn show {repeat.lesson}{flag}" if repeat.lesson else f"learn rules list{flag}"
    if remedy := next((each.remedy for each in repeat.covers if each.remedy), None):
        return remedy
    if repeat.offered:
        return f"learn rules add PATTERN --on command --for {repeat.lesson}{flag}"
    # Only a stored lesson can be given a guard, or be told by the one that it has.
    first = [] if repeat.lesson else [each.command for each in _for_intake(backlog, folder)]
    if first and any(each.on for each in repeat.covers):
        return " && ".join(first)
    return " && ".join([*first, f"learn review --unguarded{flag}"])


def _for_rules(report: Report, folders: Mapping[str, str]) -> Iterator[Action]:
    for project, folder in folders.items():
        dead = [each for each in report.rules if (each.project, each.state) == (project, "dead")]
        mendable = [each for each in dead if each.remedy]
        if not mendable:
            continue
        quiet = [each for each in mendable if not each.caution]
        reason = "Citadel's hook never runs a dead rule."
        if not quiet:
            reason += " The doctor shows what a repair would set off, and how to go ahead."
        elif len(dead) > len(quiet):
            reason += f" {len(dead) - len(quiet)} more need a look first, or a repair by hand."
        title = f"Repair {plural(len(quiet or mendable), 'dead rule')}"
        command = f"learn rules doctor{' --fix' * bool(quiet)}{project_flag(folder)}"
        yield Action("rules", title, reason, command, "rules")


def _for_conflicts(report: Report, folders: Mapping[str, str]) -> Iterator[Action]:
    """The newest of those that no later failure has settled."""
    settled = report.settled
    if not (open_ones := [each for each in report.conflicts if each not in settled]):
        return
    older, newer = latest = open_ones[-1]
    folder = folders[older.episode.project]
    [backlog] = (each for each in report.backlogs if each.project == older.episode.project)
    unstored = older.episode.slug in backlog.unlearned or older.evidence.path in backlog.unimported
    first = [each.command for each in _for_intake(backlog, folder)] if unstored else []
    yield Action(
        "conflict",
        "Settle conflicting advice" + f" (1 of {len(open_ones)})" * (len(open_ones) > 1),
        f"“{newer.title}” goes against the advice of the earlier “{older.title}”. "
        "If the newer holds, put the earlier aside.",
        " && ".join([*first, f"learn forget {older.id}{project_flag(folder)}"]),
        f"conflict-{report.conflicts.index(latest) + 1}",
    )


def _for_backlog(backlog: Backlog, folder: str) -> Iterator[Action]:
    yield from _for_intake(backlog, folder)
    if slugs := backlog.unreviewed:
        title = f"Review {plural(len(slugs), 'learned write-up')}"
        reason = f"A review finds the failures that are told only in prose: {_some(slugs)}."
        command = f"learn review --all --with claude{project_flag(folder)}"
        yield Action("review", title, reason, command, "coverage")


def _for_intake(backlog: Backlog, folder: str) -> Iterator[Action]:
    flag = project_flag(folder)
    if slugs := backlog.unlearned:
        title = f"Learn {plural(len(slugs), 'write-up')}"
        reason = f"The agent is told nothing from {_some(slugs)}."
        yield Action("learn", title, reason, f"learn --all{flag}", "coverage")
    if paths := backlog.unimported:
        title = f"Import {plural(len(paths), 'knowledge file')}"
        reason = "The agent is told nothing from the knowledge files that another tool wrote."
        # `import` reads a path from the working folder, whatever --project says.
        common = posixpath.commonpath(list(map(posixpath.dirname, paths)))
        path = shlex.quote(posixpath.normpath(posixpath.join(folder, common)))
        yield Action("import", title, reason, f"learn import {path}{flag}", "coverage")


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
