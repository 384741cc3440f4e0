"""Examine every rule in harness.json, and repair those that have one clear meaning."""

from collections.abc import Sequence
from difflib import unified_diff
from typing import NamedTuple

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.project import HARNESS, Project
from analyzer.base.worktree import WorkTree
from analyzer.rules.diagnose import Diagnosis, diagnose
from analyzer.rules.harness import Harness, recover
from analyzer.rules.receipt import RECONCILE


class Repair(NamedTuple):
    mended: list[Diagnosis]
    diff: str


class Consultation(NamedTuple):
    repair: Repair
    diagnoses: list[Diagnosis]
    switched_off: str | None


def consult(
    project: Project, names: Sequence[str], citadel: str | None, *, fix: bool, dry_run: bool
) -> Consultation:
    if names and not fix:
        raise LearnError("Rule names go with --fix. Add it, or leave the names out.")
    done = _repair(project, names, citadel, dry_run=dry_run) if fix else Repair([], "")
    harness = Harness(project)
    return Consultation(done, examine(project, harness), switched_off(harness))


def switched_off(harness: Harness) -> str | None:
    if harness.receipt == "stale":
        return f"Citadel's receipt is stale, which switches off every rule: run `{RECONCILE}`"
    return f"{void}, so Citadel ignores it" if (void := harness.void_reason) else None


def examine(project: Project, harness: Harness) -> list[Diagnosis]:
    redact = bundled.secrets().redact
    # The hook only ever sees tracked files.
    diagnoses = diagnose(harness.rules, WorkTree(project, untracked=False), switched_off(harness))
    return [d._replace(hits=[h._replace(text=redact(h.text)) for h in d.hits]) for d in diagnoses]


def _repair(
    project: Project, names: Sequence[str], citadel: str | None, *, dry_run: bool
) -> Repair:
    """The named rules, or else each one whose repair would not start nagging."""
    with project.lock(dry_run=dry_run):
        if not dry_run:
            recover(project)
        harness = Harness(project)
        for name in set(names) - {rule.name for rule in harness.rules}:
            raise LearnError(f"{HARNESS} has no rule named '{name}'. See `learn rules list`.")
        chosen = {
            at: (each, repaired)
            for at, each in enumerate(examine(project, harness))
            if (repaired := each.repaired)
            and (each.rule.name in names if names else each.repair_is_quiet)
        }
        text = harness.replacing({at: repaired for at, (_, repaired) in chosen.items()})
        if chosen:
            harness.save(text, citadel, dry_run=dry_run)
    old, new = (each.replace("\r\n", "\n").split("\n") for each in (harness.text, text))
    diff = unified_diff(old, new, HARNESS, HARNESS, n=2, lineterm="")
    return Repair([each for each, _ in chosen.values()], "\n".join(diff))
