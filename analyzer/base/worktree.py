"""Today's files: what git sees, or without git the project folder."""

import os
from functools import cached_property

from analyzer.base import limits
from analyzer.base.encoding import decode_anyway
from analyzer.base.errors import LearnError, UnreadableError
from analyzer.base.files import read_bytes
from analyzer.base.git import Git, GitError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.project import HARNESS, KNOWLEDGE, Project

_NOT_SOURCE = frozenset((".git", "node_modules", "__pycache__", ".tox", "site-packages"))
_SETTINGS = lazy_regex(r"\.env(?:rc)?(?:\.|$)")
_KEPT_CHARS = 100_000_000


class WorkTree:
    def __init__(self, project: Project, *, untracked: bool = True) -> None:
        self._project, self._untracked = project, untracked
        self._texts: dict[str, str] = {}
        self._kept = 0
        self.skipped: list[str] = []
        """Why files were passed over: they are too large, or lead out of the project."""
        self.unreadable: list[str] = []

    @cached_property
    def paths(self) -> list[str]:
        git = Git.at(self._project.root)
        try:
            listed = git.listed("--cached", *["--others"] * self._untracked) if git else []
        except GitError:
            listed = []
        return [path for path in listed or self._walk() if not is_ours(path)]

    def may_quote(self, path: str) -> bool:
        """A quote gets committed, so it must not come from a file that is kept out of git."""
        target = os.path.relpath(os.path.realpath(self._project.root / path), self._project.root)
        named = {path, target.replace(os.sep, "/")}
        return named <= self._listed and not any(map(_SETTINGS.search, named))

    @cached_property
    def _listed(self) -> set[str]:
        return set(self.paths)

    def _walk(self) -> list[str]:
        found: list[str] = []
        root = self._project.root

        def note(error: OSError) -> None:
            self.unreadable.append(
                str(UnreadableError(os.path.relpath(error.filename, root), error))
            )

        for parent, folders, names in os.walk(root, onerror=note):
            if "pyvenv.cfg" in names:
                folders.clear()
                continue
            folders[:] = set(folders) - _NOT_SOURCE
            prefix = os.path.relpath(parent, root).replace(os.sep, "/") + "/"
            found += (prefix.removeprefix("./") + name for name in names)
        return sorted(found)

    def text(self, path: str) -> str:
        """As node would read it, but for UTF-16. Empty if it is binary or cannot be read."""
        if path in self._texts:
            return self._texts[path]
        try:
            real = self._project.path(path)
            data = b"" if real.is_dir() else read_bytes(real, path, limits.SOURCE_FILE_BYTES) or b""
        except LearnError as error:
            causes = self.unreadable if isinstance(error, UnreadableError) else self.skipped
            causes.append(str(error))
            data = b""
        text = decode_anyway(data)
        text = "" if "\0" in text[:8000] else text
        if self._kept < _KEPT_CHARS:
            self._texts[path] = text
            self._kept += len(text)
        return text


def is_ours(path: str) -> bool:
    """Rules and lessons quote the very code that they ban."""
    return path == HARNESS or path.startswith(KNOWLEDGE + "/")
