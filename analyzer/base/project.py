"""The project's folder, and the only way to a file in it."""

import json
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from analyzer.base import limits
from analyzer.base.conflicts import refuse_conflict
from analyzer.base.encoding import Saved, decode
from analyzer.base.errors import LearnError, UnreadableError
from analyzer.base.files import append_bytes, read_bytes, write_bytes
from analyzer.base.home import home
from analyzer.base.lock import LOCK_SECONDS, lock
from analyzer.base.private import path_key, project_key

KNOWLEDGE = ".planning/knowledge"
TEMPLATES = ".planning/learn-templates"
HARNESS = ".claude/harness.json"


def page_path(slug: str, kind: str) -> str:
    return f"{KNOWLEDGE}/{slug}-{kind}.md"


class Project:
    def __init__(self, root: Path, *, real: bool = True) -> None:
        self.root = root.resolve()
        self.real = real
        """False for the working folder when it is in no project."""
        self.lock_seconds = LOCK_SECONDS
        """How many seconds to wait for the lock."""
        self._folders: dict[str, Path] = {}

    @classmethod
    def find(cls, chosen: str | os.PathLike[str] | None = None) -> "Project":
        if chosen is None:
            return cls.around(Path.cwd())
        if not Path(chosen).is_dir():
            raise LearnError(f"{chosen} is not a folder. Give --project the project's root.")
        return cls(Path(chosen))

    @classmethod
    def holding(cls, chosen: str | None, targets: Sequence[str]) -> "Project":
        """As `find`, but a write-up in a folder with its own .planning belongs to that project."""
        found = cls.find(chosen)
        # A bare word is a slug, even if a folder has that name.
        paths = (Path(each) for each in targets if Path(each).name != each and not chosen)
        roots = {found._owner(path.absolute()) for path in paths if os.path.lexists(path)}
        if len(roots) > 1:
            listed = " and ".join(sorted(os.path.relpath(root) for root in roots))
            raise LearnError(f"These write-ups are of the projects {listed}. Give one's at a time.")
        return found if roots <= {found.root} else cls(roots.pop())

    def _owner(self, path: Path) -> Path:
        real = path.resolve()
        inside = (each for each in (real, *real.parents) if each.is_relative_to(self.root))
        return next((each for each in inside if (each / ".planning").is_dir()), self.root)

    @classmethod
    def around(cls, start: Path) -> "Project":
        for folder in (start, *start.parents):
            if (folder / ".planning").is_dir() or (folder / ".git").exists():
                return cls(folder)
        return cls(start, real=False)

    def path(self, relative: str) -> Path:
        """Where the file really is. No `..` or link may lead out of the project, or into .git."""
        folder, _, name = relative.rpartition("/")
        try:
            if folder not in self._folders:
                self._folders[folder] = self._inside(self.root / folder, relative)
            path = self._folders[folder] / name
            unusual = name in ("..", ".git") or "\\" in name or relative.startswith("/")
            return (
                self._inside(self.root / relative, relative)
                if unusual or path.is_symlink()
                else path
            )
        except PermissionError as error:
            raise UnreadableError(relative, error) from None
        except (OSError, RuntimeError, ValueError) as error:
            raise LearnError(f"{relative!r} is not a usable path: {error}.") from None

    def _inside(self, path: Path, shown: str) -> Path:
        real = path.resolve()
        if not real.is_relative_to(self.root) or ".git" in real.relative_to(self.root).parts:
            raise LearnError(f"{shown} leads outside the project {self.root}, so it was not used.")
        return real

    def relative(self, given: str) -> str:
        """A path from the command line, which starts at the working folder or else at the root."""
        path = Path(given).absolute()
        if not os.path.lexists(path) or (
            not path.resolve().is_relative_to(self.root) and os.path.lexists(self.root / given)
        ):
            path = self.root / given
        real = self._inside(path, given)
        named = path.parent.resolve() / path.name
        kept = named if path.name != ".." and named.is_relative_to(self.root) else real
        return kept.relative_to(self.root).as_posix()

    def read(self, relative: str, limit: int = limits.DOCUMENT_BYTES) -> Saved | None:
        data = read_bytes(self.path(relative), relative, limit)
        if data is None:
            return None
        saved = decode(data, relative)
        refuse_conflict(saved.text, relative)
        return saved

    def read_text(self, relative: str) -> str | None:
        saved = self.read(relative)
        return saved.text if saved else None

    def write(self, relative: str, data: bytes) -> None:
        write_bytes(self.path(relative), data)

    def append(self, relative: str, rows: Sequence[dict[str, Any]]) -> None:
        """To one of our JSONL files, which git must merge by keeping the lines of both sides."""
        from analyzer.base.jsonl import append_rows

        if rows:
            append_rows(self.path(relative), rows)
            attributes = f"{KNOWLEDGE}/.gitattributes"
            if "*.jsonl" not in (self.read_text(attributes) or ""):
                append_bytes(self.path(attributes), b"*.jsonl merge=union\n")

    def markdown_in(self, folder: str) -> list[str]:
        found: list[str] = []
        top = self.path(folder)
        for parent, _, names in os.walk(top, onerror=self.refuse_unreadable):
            prefix = folder + parent[len(str(top)) :].replace(os.sep, "/")
            found += (
                f"{prefix}/{name}"
                for name in names
                if name.lower().endswith((".md", ".markdown"))
                and name[0] not in "._"
                and name.lower() != "readme.md"
            )
        return sorted(found)

    def refuse_unreadable(self, error: OSError) -> None:
        """For os.walk, to which a folder that it may not read is an empty one."""
        if isinstance(error, PermissionError):
            raise UnreadableError(os.path.relpath(error.filename, self.root), error)

    def lock(self, *, dry_run: bool = False) -> AbstractContextManager[None]:
        """A dry run writes nothing, so it waits for nobody."""
        return nullcontext() if dry_run else lock(self.root, self.lock_seconds)

    @cached_property
    def work_trees(self) -> list[Path]:
        """Every checkout of this repository, the main one first."""
        common = self.root / ".git"
        if common.is_file():
            link = _linked(common, "gitdir:")
            # The repository must name us too, or any file could claim to be one of its trees.
            if not link or link.parent.name != "worktrees" or _linked(link / "gitdir") != common:
                return [self.root]
            common = link.parent.parent
        linked = (_linked(path) for path in sorted(common.glob("worktrees/*/gitdir")))
        trees = (path.parent for path in linked if path and path.is_file())
        return [common.parent if common.name == ".git" else common, *trees]

    @cached_property
    def subfolder(self) -> str:
        """The way from the repository's root to the project, with its slash; mostly empty."""
        tops = (each for each in (self.root, *self.root.parents) if (each / ".git").exists())
        return "".join(f"{part}/" for part in self.root.relative_to(next(tops, self.root)).parts)

    @cached_property
    def name(self) -> str:
        return self.work_trees[0].name if self.real else "default"

    @cached_property
    def key(self) -> str:
        """The same for every work tree and clone, and different for a namesake elsewhere."""
        return project_key(self.work_trees[0]) if self.real else "default"

    @property
    def tree_key(self) -> str:
        return path_key(self.root)

    @property
    def private_folder(self) -> Path:
        return home() / "projects" / self.key

    def private(self, name: str) -> dict[str, Any]:
        """A small table of the user's own, such as read counts. Losing one loses no lesson."""
        with suppress(OSError, ValueError):
            table = json.loads((self.private_folder / f"{name}.json").read_bytes())
            return table if isinstance(table, dict) else {}
        return {}

    def save_private(self, name: str, table: dict[str, Any]) -> None:
        with suppress(LearnError):
            path = self.private_folder / f"{name}.json"
            write_bytes(path, json.dumps(table).encode(), durable=False)


def _linked(file: Path, prefix: str = "") -> Path | None:
    try:
        target = os.fsdecode(file.read_bytes()).removeprefix(prefix).strip()
        return (file.parent / target).resolve()
    except (OSError, ValueError):
        return None
