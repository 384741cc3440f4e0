"""Which lines of a project are new since a commit, for `check --changed`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from analyzer.base.diff import Change, compare, parse_diff
from analyzer.base.encoding import decode_anyway
from analyzer.base.errors import LearnError
from analyzer.base.git import Git
from analyzer.base.project import Project
from analyzer.rules.allow import MARK, allowed_lines
from analyzer.rules.model import Violation


class Changed:
    def __init__(self, project: Project, since: str) -> None:
        git = Git.at(project.root)
        if not git:
            raise LearnError("--changed needs git and a repository. Name the paths instead.")
        self._git = git
        self._changes = defaultdict[str, list[Change]](list)
        self._opaque: set[str] = set()
        self.former: dict[str, str] = {}
        """The path that each changed file had. A new file has none."""
        if since == "HEAD" and not git.has_commits:
            self.paths = git.listed("--cached", "--others")
            return
        self._base = git.fork_point(since)
        files, patch = git.changes_since(self._base)
        for change in parse_diff(patch):
            self._changes[change.path].append(change)
        self._opaque = {each.path for each in files if each.binary}
        self.former = {each.path: each.former for each in files}
        untracked = git.listed("--others")
        for path in untracked:
            self.former.pop(path, None)
        self.paths = sorted({*self.former, *untracked})

    def among(self, violations: list[Violation], path: str, text: str) -> Iterator[Violation]:
        """Those of a file's violations that its changes brought about."""
        changes = self._changes[path]
        if violations and path in self._opaque:
            # Git shows no lines of UTF-16, or of a file that .gitattributes marks `-diff`.
            old = decode_anyway(self._git.blob(self._base, self.former[path]))
            changes = list(compare(path, old, text))
        added = {each.line + offset for each in changes for offset in range(len(each.added))}
        cut_after = {each.line for each in changes if not each.added}
        unallowed = [line for each in changes for line in each.removed if re.search(MARK, line)]
        for violation in violations:
            first, last = violation.hit.line, violation.end.line
            if (
                not added.isdisjoint(range(first, last + 1))
                or not cut_after.isdisjoint(range(first, last))
                or (unallowed and self._was_allowed(violation, path))
            ):
                yield violation

    def _was_allowed(self, violation: Violation, path: str) -> bool:
        old = decode_anyway(self._git.blob(self._base, self.former[path]))
        lines = old.split("\n")
        allowed = allowed_lines(violation.rule.name, path, old)
        return any(lines[number - 1].startswith(violation.hit.text) for number in allowed)
