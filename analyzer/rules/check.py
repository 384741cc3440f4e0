"""Enforce the rules on paths, on the tracked tree, or on new lines."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from analyzer.base.errors import LearnError
from analyzer.base.project import HARNESS, Project
from analyzer.base.worktree import WorkTree, is_ours
from analyzer.rules.changed import Changed
from analyzer.rules.enforce import Enforcer
from analyzer.rules.harness import Harness
from analyzer.rules.log import RuleLog
from analyzer.rules.model import HarnessRule, Violation
from analyzer.rules.repeated_keys import RepeatedKeys


@dataclass
class Checked:
    violations: list[Violation] = field(default_factory=list)
    rules: int = 0
    files: int = 0
    notices: list[str] = field(default_factory=list)
    timeouts: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """Why a violation may have gone unseen: a file could not be read, or a rule is hidden."""
    skipped: list[str] = field(default_factory=list)
    """What we never check, such as a huge file or a rule that is no regex."""


class _Gate:
    """The rules of one project: the one that was asked for, or one in a folder of it."""

    def __init__(self, top: Project, folder: str) -> None:
        self.folder = folder
        project = Project(top.path(folder.rstrip("/"))) if folder else top
        try:
            self.harness = Harness(project)
        except LearnError as error:
            raise LearnError(self.placed(str(error))) from None
        self.enforcer = Enforcer(self.harness.rules, lambda: RuleLog(project).patterns_for_code())

    def placed(self, notice: str) -> str:
        return f"In {self.folder}: {notice}" if self.folder else notice

    def covering(self, path: str) -> list[HarnessRule]:
        inside = path.startswith(self.folder)
        return self.enforcer.covering(path.removeprefix(self.folder)) if inside else []


class _Gates:
    def __init__(self, top: Project) -> None:
        self._top = top
        self.opened = {"": _Gate(top, "")}
        self._around = {".": [self.opened[""]]}

    def covering(self, path: str) -> Iterator[tuple[_Gate, list[HarnessRule]]]:
        """The file's own project. One further out has a say only where a rule names the folder."""
        gates = self._of_folder(str(PurePosixPath(path).parent))
        if any(is_ours(path.removeprefix(gate.folder)) for gate in gates):
            return
        own, *outer = [gate for gate in gates if gate.harness.rules or not gate.folder]
        yield own, own.covering(path)
        for gate in outer:
            general = gate.enforcer.covering(path.removeprefix(own.folder))
            yield gate, [rule for rule in gate.covering(path) if rule not in general]

    def _of_folder(self, folder: str) -> list[_Gate]:
        """The nearest first."""
        if folder not in self._around:
            gates = self._of_folder(str(PurePosixPath(folder).parent))
            if os.path.lexists(self._top.root / folder / HARNESS):
                gates = [self.opened.setdefault(folder, _Gate(self._top, folder + "/")), *gates]
            self._around[folder] = gates
        return self._around[folder]


def check(project: Project, paths: Sequence[str], since: str | None) -> Checked:
    gates, tree = _Gates(project), WorkTree(project, untracked=bool(paths))
    named = dict.fromkeys(_expand(project, tree, paths))
    changed = Changed(project, since) if since else None
    if changed:
        targets = [path for path in changed.paths if not paths or path in named]
    else:
        targets = list(named) if paths else tree.paths
    done = Checked(files=len(targets))
    for path in targets:
        for gate, rules in gates.covering(path):
            if rules:
                done.violations += _violations(gate, rules, path, tree.text(path), changed)
    for gate in gates.opened.values():
        enforcer = gate.enforcer
        done.rules += len(enforcer.rules)
        done.notices += map(gate.placed, enforcer.notices)
        done.skipped += map(gate.placed, enforcer.unenforced)
        done.timeouts += map(gate.placed, enforcer.timeouts)
        repeated = RepeatedKeys(gate.harness)
        told = done.errors if repeated.hide_rules else done.notices
        told += map(gate.placed, repeated.notices)
    done.errors += (f"Not checked: {cause}" for cause in tree.unreadable)
    done.skipped += (f"Not checked: {cause}" for cause in tree.skipped)
    if targets and not done.rules:
        done.skipped.append(f"Nothing was checked: no {HARNESS} gives these files a rule.")
    done.violations = _redacted(done.violations)
    return done


def _violations(
    gate: _Gate, rules: list[HarnessRule], path: str, text: str, changed: Changed | None
) -> list[Violation]:
    found = list(gate.enforcer.violations(rules, path, text))
    if not (found and changed and path in changed.former):
        return found
    # A file that has moved into a rule's scope is all new to that rule.
    before = gate.covering(changed.former[path])
    old_scope = {(rule.pattern, rule.file_pattern) for rule in before}
    new = set(changed.among(found, path, text))
    return [v for v in found if v in new or (v.rule.pattern, v.rule.file_pattern) not in old_scope]


def _redacted(violations: list[Violation]) -> list[Violation]:
    if not violations:
        return []
    from analyzer.base.bundled import secrets

    redact = secrets().redact
    return sorted(v._replace(hit=v.hit._replace(text=redact(v.hit.text))) for v in violations)


def _expand(project: Project, tree: WorkTree, paths: Sequence[str]) -> list[str]:
    found = []
    for given in paths:
        path = project.relative(given)
        if (project.root / path).is_dir():
            inside = [each for each in tree.paths if path == "." or each.startswith(path + "/")]
            found += inside
            if not inside:  # It is ignored, or a repository of its own.
                tree.skipped.append(f"{given} holds no file that this repository lists.")
        elif (project.root / path).exists():
            found.append(path)
        else:
            raise LearnError(f"{given} does not exist. Check the path.")
    return found
