"""Git, asked only to read, and kept from running anything that a repository configures."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from analyzer.base import limits
from analyzer.base.commit import Commit
from analyzer.base.errors import LearnError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.programs import find_program

_SETTINGS = (
    "core.fsmonitor=false",
    "core.quotePath=false",
    "core.bigFileThreshold=2m",
    "log.showSignature=false",
    "log.follow=false",
    "protocol.allow=never",
)
_PLAIN_DIFF = (
    *("-U0", "-M", "--inter-hunk-context=0", "--no-color", "--no-ext-diff", "--no-textconv"),
    *("--relative", "--ignore-submodules", "--src-prefix=a/", "--dst-prefix=b/"),
)
CONTEXT_LINES = 3
"""Round a change that is shown to a model, which may then quote them."""
_LOG = ("log", "-z", "--format=%H %at %B", f"--max-count={limits.HISTORY_COMMITS}")
_COUNTED = lazy_regex(r"([\d-]+)\t[\d-]+\t(?:\0([^\0]+)\0)?([^\0]+)")
_LISTED = ("log", "--no-walk=unsorted", "--stdin", "--format=%x00%H")


class GitError(LearnError):
    pass


class ChangedFile(NamedTuple):
    path: str
    former: str
    binary: bool
    """Git will show none of its lines."""


class Git:
    def __init__(self, root: Path) -> None:
        self._root = root

    @classmethod
    def at(cls, root: Path) -> "Git | None":
        """None without a repository, or without git."""
        if not any((folder / ".git").exists() for folder in (root, *root.parents)):
            return None
        return cls(root) if find_program("git") else None

    def _run(self, *arguments: str, given: str = "", settings: Sequence[str] = ()) -> str:
        import subprocess

        # Inside a git hook, GIT_DIR and GIT_INDEX_FILE would point us at another repository.
        # The user's own settings stay: in a container, safe.directory comes this way.
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
        }
        env |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
        options = [word for each in (*_SETTINGS, *settings) for word in ("-c", each)]
        pipe = subprocess.PIPE
        command = [find_program("git") or "git", *options, *arguments]
        with subprocess.Popen(
            command, cwd=self._root, env=env, stdin=pipe, stdout=pipe, stderr=pipe
        ) as git:
            try:
                output, errors = git.communicate(given.encode(), timeout=300)
            except subprocess.TimeoutExpired:
                git.kill()
                raise GitError(f"git {arguments[0]} did not answer in 5 minutes") from None
        if git.returncode:
            cause = errors.decode(errors="replace").strip().split("\n")[0]
            cause = cause.removeprefix("fatal: ") or f"exit code {git.returncode}"
            raise GitError(f"git {arguments[0]} failed: {cause}")
        return output.decode("utf-8", "surrogateescape")

    @cached_property
    def has_commits(self) -> bool:
        try:
            self._run("rev-parse", "--verify", "--quiet", "--end-of-options", "HEAD^{commit}")
        except GitError:
            return False
        return True

    def is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository").strip() == "true"

    def has_branches(self) -> bool:
        """Whether history has another line than this one, here or in a remote."""
        refs = self._run("for-each-ref", "--count=2", "refs/heads", "refs/remotes")
        return refs.count("\n") > 1

    def is_set(self, flag: str) -> bool:
        return self._run("config", "--type=bool", "--default=false", flag).strip() == "true"

    def first_commit(self) -> str | None:
        """None before the first commit, and in a shallow clone, whose history starts later."""
        try:
            roots = self._run("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
            return None if self.is_shallow() else roots.strip()
        except GitError:
            return None

    def head(self) -> str:
        return self._run("rev-parse", "--verify", "HEAD").strip()

    def remote_url(self) -> str | None:
        """That of origin, or else of the first remote."""
        names = self._run("remote").split()
        name = "origin" if "origin" in names else next(iter(names), None)
        return name and self._run("remote", "get-url", "--", name).strip()

    def committed(self) -> dict[str, str]:
        """The files of HEAD below our folder, each with its path from the repository's top."""
        prefix = self._run("rev-parse", "--show-prefix").rstrip("\n")
        names = self._run("ls-tree", "-r", "-z", "--name-only", "HEAD").split("\0")
        return {name: prefix + name for name in names if name}

    def first_with(self, path: str, text: str) -> datetime | None:
        """When the text was first committed to the file. A shallow clone cannot know."""
        times = self._run("log", "--format=%at", f"-S{text}", "--no-textconv", "--", path).split()
        return _time(times[-1]) if times and not self.is_shallow() else None

    def ever_tracked(self) -> list[str]:
        """Today's paths, and those that a commit deleted or moved."""
        if not self.has_commits:
            return self.listed("--cached")
        gone = ("--diff-filter=D", "--no-renames", "--name-only", "--relative", "-z", "--format=")
        deleted = self._run("log", f"--max-count={limits.HISTORY_COMMITS}", *gone).split("\0")
        return [*self.listed("--cached"), *filter(None, deleted)]

    def log(self, revisions: str = "HEAD") -> list[Commit]:
        """Oldest first."""
        entries = _text(self._run(*_LOG, "--end-of-options", revisions, "--")).split("\0")
        fields = (entry.split(" ", 2) for entry in reversed(entries) if entry)
        return [Commit(hash, _time(time), message.strip()) for hash, time, message in fields]

    def last_changed(self, paths: Sequence[str]) -> dict[str, int]:
        """When each path was last committed, in seconds."""
        listed = self._run(
            "--literal-pathspecs", "log", "--format=%x00%ct", "--name-only", "--relative", "--",
            *(paths if len(paths) < 100 else {path.partition("/")[0] for path in paths}),
        )  # fmt: skip
        entries = [entry.split("\n") for entry in listed.split("\0")[1:]]
        return {path: int(time) for time, *names in reversed(entries) for path in names}

    def edits_to(self, paths: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each commit that wrote in one of these files, with the file's name today. Not a move."""
        listed = self._run(
            "--literal-pathspecs", "log", f"--max-count={limits.HISTORY_COMMITS}", "-M",
            "--format=%x00%H", "--name-status", "--diff-filter=AMR", "--relative", "--",
            *{path.partition("/")[0] for path in paths},
        )  # fmt: skip
        today = {path: path for path in paths}
        for hash, *changes in (entry.split("\n") for entry in listed.split("\0")[1:]):
            for status, *names in (each.split("\t") for each in changes if each):
                if path := today.get(names[-1]):
                    today[names[0]] = path
                    yield from [(hash, path)] * (status != "R100")

    def files_of(self, hashes: list[str]) -> dict[str, list[str]]:
        options = ("--name-only", "--no-renames", "--relative")
        entries = self._run(*_LISTED, *options, given="\n".join(hashes)).split("\0")[1:]
        return {hash: names for hash, *names in (entry.split("\n") for entry in entries)}

    def diffs(
        self, hashes: Sequence[str], suffixes: Sequence[str] = (), context: int = 0
    ) -> Iterator[tuple[str, str]]:
        """Each commit's edits to existing files, or to those with these endings."""
        paths = [f"*{suffix}" for suffix in suffixes]
        options = ("-p", *_PLAIN_DIFF, f"-U{context}", "--diff-filter=MR", "--", *paths)
        output = _text(self._run(*_LISTED, *options, given="\n".join(hashes)))
        for entry in ("\n" + output).split("\n\0")[1:]:
            hash, _, diff = entry.partition("\n")
            yield hash, diff

    def changing(self, hashes: Sequence[str], code: str) -> set[str]:
        """Those of the commits that change how often this code occurs."""
        options = (f"-S{code}", "--no-textconv")
        return set(self._run(*_LISTED, *options, given="\n".join(hashes)).replace("\0", "").split())

    def show(self, revision: str, path: str) -> str:
        """Empty if git does not have it."""
        return self.blob(revision, path).decode("utf-8", "replace")

    def blob(self, revision: str, path: str) -> bytes:
        """Empty if git does not have it."""
        try:
            output = self._run("cat-file", "blob", f"{revision}:./{path}")
        except GitError:
            return b""
        return output.encode("utf-8", "surrogateescape")

    def commit_text(self, hash: str) -> str:
        """Its message and its changes; empty if git does not have it."""
        options = ("--format=%B", *_PLAIN_DIFF, f"-U{CONTEXT_LINES}")
        try:
            shown = _text(self._run("show", *options, f"{hash}^{{commit}}", "--"))
        except GitError:
            return ""
        return re.sub(r"(?m)^[-+]", "", shown) + shown

    def ignores(self, path: str) -> bool:
        try:
            return bool(self._run("check-ignore", "--", path))
        except GitError:
            return False

    def listed(self, *kinds: str) -> list[str]:
        """`kinds` are ls-files' own: --cached, --others."""
        names = self._run("ls-files", "-z", "--exclude-standard", *kinds).split("\0")
        return sorted(set(filter(None, names)))

    def fork_point(self, ref: str) -> str:
        """The commit at which HEAD left `ref`."""
        try:
            return ref if ref == "HEAD" else self._run("merge-base", "--", ref, "HEAD").strip()
        except GitError as error:
            cause = str(error)
        if self.is_shallow():
            raise GitError(
                f"This is a shallow clone, and it lacks the commit where HEAD left {ref}. Fetch "
                "that branch with `git fetch --unshallow`, or give actions/checkout "
                "`fetch-depth: 0`."
            )
        if cause.endswith("exit code 1"):
            raise GitError(f"{ref} and HEAD have no commit in common. Give another branch.")
        raise GitError(f"Cannot compare with {ref}: {cause}. Give a branch or a commit.")

    def changes_since(self, base: str) -> tuple[list[ChangedFile], str]:
        """The work tree against a commit: each file that is there and differs, and the patch."""
        # Comparing with the work tree would run each configured clean filter.
        names = self._run("config", "--list", "--name-only").split("\n")
        drivers = {name.rpartition(".")[0] for name in names if name.startswith("filter.")}
        off = [f"{d}.{key}" for d in drivers for key in ("clean=", "process=", "required=false")]
        options = (*_PLAIN_DIFF, "--diff-filter=d", "--numstat", "-z")
        counts, _, patch = self._run("diff", *options, base, "--", settings=off).partition("\0\0")
        listed = _COUNTED.findall(counts)
        return [ChangedFile(path, old or path, added == "-") for added, old, path in listed], patch


def _text(output: str) -> str:
    return (
        output
        if output.isascii()
        else output.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    )


def _time(seconds: str) -> datetime:
    return datetime.fromtimestamp(min(int(seconds or 0), 2**33), UTC)
