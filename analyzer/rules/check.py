"""Enforce the rules on paths, on the tracked tree, or on new lines."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from analyzer.base.diff import parse_diff
from analyzer.base.errors import LearnError
from analyzer.base.git import Git, GitError
from analyzer.base.project import Project
from analyzer.base.worktree import WorkTree, is_ours
from analyzer.rules.enforce import Enforcer
from analyzer.rules.harness import Harness
from analyzer.rules.model import Violation

# Each file to check, and which of its lines; None is all of them.
Targets = dict[str, Container[int] | None]


class Checked(NamedTuple):
    violations: list[Violation]
    rules: int
    files: int
    notices: list[str]
    timeouts: list[str]


def check(project: Project, paths: Sequence[str], since: str | None) -> Checked:
    enforcer, tree = Enforcer(Harness(project).rules), WorkTree(project, untracked=bool(paths))
    targets: Targets = dict.fromkeys(_expand(project, tree, paths) if paths else ())
    if since:
        changed = _changed(project, since)
        targets = {path: changed[path] for path in changed if not paths or path in targets}
    elif not paths:
        targets = dict.fromkeys(tree.paths)
    violations: list[Violation] = []
    for path, lines in targets.items():
        if not is_ours(path) and (rules := enforcer.covering(path)):
            violations += enforcer.violations(rules, path, tree.text(path), lines)
    notices = [*enforcer.notices, *(f"Not checked: {cause}" for cause in tree.skipped)]
    return Checked(
        _redacted(violations), len(enforcer.rules), len(targets), notices, enforcer.timeouts
    )


def _redacted(violations: list[Violation]) -> list[Violation]:
    if not violations:
        return []
    from analyzer.base.bundled import secrets

    redact = secrets().redact
    return sorted(Violation(hit._replace(text=redact(hit.text)), rule) for hit, rule in violations)


def _expand(project: Project, tree: WorkTree, paths: Sequence[str]) -> list[str]:
    found = []
    for given in paths:
        path = project.relative(given)
        if (project.root / path).is_dir():
            found += [each for each in tree.paths if path == "." or each.startswith(path + "/")]
        elif (project.root / path).exists():
            found.append(path)
        else:
            raise LearnError(f"{given} does not exist. Check the path.")
    return found


def _changed(project: Project, since: str) -> Targets:
    git = Git.at(project.root)
    if not git:
        raise LearnError("--changed needs git and a repository. Name the paths instead.")
    added: defaultdict[str, set[int]] = defaultdict(set)
    try:
        changes = parse_diff(git.changes_since(since))
    except GitError as error:
        if since == "HEAD" and not git.has_commits:
            return dict.fromkeys(git.listed("--cached", "--others"))
        raise LearnError(f"--changed {since}: {error}. Give a branch or a commit.") from None
    for change in changes:
        added[change.path].update(range(change.line, change.line + len(change.added)))
    return {**added, **dict.fromkeys(git.listed("--others"))}
