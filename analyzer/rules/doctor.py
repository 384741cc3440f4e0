"""Examine every rule in harness.json, and repair those that have one clear meaning."""

from collections.abc import Sequence
from difflib import unified_diff
from typing import NamedTuple

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.project import HARNESS, Project
from analyzer.base.worktree import WorkTree
from analyzer.rules import receipt
from analyzer.rules.diagnose import Consultation, Diagnosis, diagnose
from analyzer.rules.enforce import Enforcer
from analyzer.rules.harness import Harness
from analyzer.rules.log import RuleLog
from analyzer.rules.repeated_keys import RepeatedKeys
from analyzer.rules.saving import recover, save
from analyzer.rules.silence import silences


class Repair(NamedTuple):
    mended: Sequence[str] = ()
    diff: str = ""
    notices: Sequence[str] = ()


def consult(project: Project, names: Sequence[str], citadel: str | None) -> Consultation:
    harness = Harness(project)
    _refuse_unknown(harness, names)
    silenced = list(silences(project, harness, citadel))
    logged, repeated = RuleLog(project).records.values(), RepeatedKeys(harness)
    return Consultation(
        diagnoses=_diagnoses(project, harness, str(silenced[0]) if silenced else None),
        silences=silenced,
        repeated_keys=repeated.notices,
        separable=repeated.separated() != harness.text,
        enforced=len(Enforcer(harness.rules).rules),
        pending=sum(each.state == "pending" for each in logged),
        elsewhere=[] if harness.exists else _projects_below(project),
        unverified=not (silenced or citadel) and receipt.is_tied_to_install(project),
    )


def _projects_below(project: Project) -> list[str]:
    paths = WorkTree(project).paths
    return [path.removesuffix(f"/{HARNESS}") for path in paths if path.endswith(f"/{HARNESS}")]


def examine(project: Project, harness: Harness) -> list[Diagnosis]:
    return _diagnoses(project, harness, next(map(str, silences(project, harness)), None))


def _diagnoses(project: Project, harness: Harness, switched_off: str | None) -> list[Diagnosis]:
    redact = bundled.secrets().redact
    # The hook only ever sees tracked files.
    diagnoses = diagnose(harness.rules, WorkTree(project, untracked=False), switched_off)
    return [d._replace(hits=[h._replace(text=redact(h.text)) for h in d.hits]) for d in diagnoses]


def repair(project: Project, names: Sequence[str], citadel: str | None, *, dry_run: bool) -> Repair:
    """The named rules, or else each one whose repair would not start nagging."""
    with project.lock(dry_run=dry_run):
        if not dry_run:
            recover(project)
        harness = Harness(project)
        whole = Harness(project, RepeatedKeys(harness).separated())
        _refuse_unknown(whole, names)
        chosen = {
            at: repaired
            for at, each in enumerate(_diagnoses(project, whole, None))
            if (repaired := each.repaired)
            and (each.rule.name in names if names else each.repair_is_quiet)
        }
        text = whole.replacing(chosen)
        notices = save(whole, text, citadel, dry_run=dry_run) if text != harness.text else []
    old, new = (each.replace("\r\n", "\n").split("\n") for each in (harness.text, text))
    diff = unified_diff(old, new, HARNESS, HARNESS, n=2, lineterm="")
    mended = (
        rule.name
        for at, rule in enumerate(whole.rules)
        if at in chosen or rule not in harness.rules
    )
    return Repair(list(mended), "\n".join(diff), notices)


def _refuse_unknown(harness: Harness, names: Sequence[str]) -> None:
    for name in set(names) - {rule.name for rule in harness.rules}:
        raise LearnError(f"{HARNESS} has no rule named '{name}'. See `learn rules list`.")
