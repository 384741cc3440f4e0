"""The learning store: which files it is made of, and how rows get into them."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from analyzer.base.errors import LearnError
from analyzer.base.files import write_bytes
from analyzer.base.home import home, lock
from analyzer.base.jsonl import append_rows
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.store.index import StoreFile, text_hash
from analyzer.store.model import STATUSES, Filter, Learning, same_text, stamp
from analyzer.store.query import Index

STORE = f"{KNOWLEDGE}/learnings.jsonl"
ANY_STATUS = Filter(statuses=STATUSES)
PORTFOLIO = Filter(layers=("portfolio",))
_SKILL_FILES = (".agents/skills", ".claude/skills", ".opencode/skill")


class Store:
    """Close it, or use it in a `with`."""

    def __init__(self, project: Project, *, dry_run: bool = False) -> None:
        self.project, self.dry_run = project, dry_run
        self.time = datetime.now(UTC)
        private = project.private_folder
        self._paths = {
            "project": project.path(STORE) if project.real else private / "learnings.jsonl",
            "private": private / "private.jsonl",
            "portfolio": home() / "portfolio/learnings.jsonl",
        }
        files = [*self._other_trees(), *self._skills()] if project.real else []
        for layer, path in self._paths.items():
            shown = STORE if layer == "project" and project.real else str(path)
            files.append(StoreFile(path, shown, layer))
        self.index = Index(project.tree_key if project.real else "default", files, project.name)

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *error: object) -> None:
        self.index.close()

    @property
    def now(self) -> str:
        return stamp(self.time)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Look and write as one step, so that nobody adds the same in between."""
        with self.project.lock(dry_run=self.dry_run):
            self.index.close()
            self.time = datetime.now(UTC)
            yield

    def append(self, learnings: Iterable[Learning]) -> None:
        """Each goes to the file of its layer."""
        learnings = list(learnings)
        if self.dry_run or not learnings:
            return
        for layer, path in self._paths.items():
            if rows := [each.as_row() for each in learnings if each.layer == layer]:
                with lock("portfolio") if layer == "portfolio" else nullcontext():
                    append_rows(path, rows)
        self.index.close()
        self.remember_project()

    def get(self, id: str, wanted: Filter = ANY_STATUS) -> Learning | None:
        return next(iter(self.index.select(wanted, id=id)), None)

    def with_text(self, text: str, wanted: Filter = ANY_STATUS) -> Learning | None:
        found = self.index.select(wanted, wording=text_hash(same_text(text)))
        return next((each for each in found if same_text(each.text) == same_text(text)), None)

    def private(self, name: str) -> dict[str, Any]:
        """A small table of the user's own, such as read counts. Losing one loses no lesson."""
        with suppress(OSError, ValueError):
            table = json.loads((self.project.private_folder / f"{name}.json").read_bytes())
            return table if isinstance(table, dict) else {}
        return {}

    def save_private(self, name: str, table: dict[str, Any]) -> None:
        with suppress(LearnError):
            path = self.project.private_folder / f"{name}.json"
            write_bytes(path, json.dumps(table).encode(), durable=False)

    def count_reads(self, learnings: Iterable[Learning]) -> None:
        reads = self.private("reads")
        counted = {each.id: [reads.get(each.id, [0])[0] + 1, self.now] for each in learnings}
        if counted:
            self.save_private("reads", reads | counted)
            self.remember_project()

    def remember_project(self) -> None:
        known = {"name": self.project.name, "root": str(self.project.work_trees[0])}
        if self.project.real and self.private("project") != known:
            self.save_private("project", known)

    def _other_trees(self) -> Iterator[StoreFile]:
        """Work trees of one repository are one project, though each commits its own file."""
        for tree in self.project.work_trees:
            with suppress(LearnError):
                if tree != self.project.root:
                    yield StoreFile(Project(tree).path(STORE), str(tree / STORE), "project")

    def _skills(self) -> Iterator[StoreFile]:
        for folder in _SKILL_FILES:
            with suppress(LearnError, OSError):
                for name in sorted(os.listdir(self.project.path(folder))):  # noqa: PTH208
                    shown = f"{folder}/{name}/learnings.md"
                    with suppress(LearnError):
                        if (path := self.project.path(shown)).is_file():
                            yield StoreFile(path, shown, "skill")


def known_projects() -> list[Project]:
    projects = []
    for path in sorted(home().glob("projects/*/project.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):
            root = Path(json.loads(path.read_bytes())["root"])
            projects += [Project(root)] if root.is_dir() else []
    return projects


def project_named(name: str, here: Project) -> Project:
    if name == here.name:
        return here
    if name == "default":
        return Project(Path.cwd(), real=False)
    known = known_projects()
    matches = [each for each in known if name in (each.name, each.key, str(each.root))]
    if len(matches) == 1:
        return matches[0]
    if matches:
        roots = " or ".join(str(each.root) for each in matches)
        raise LearnError(f"Several projects are called '{name}'. Give the path: {roots}.")
    names = ", ".join(sorted({"default", *(each.name for each in known)}))
    raise LearnError(f"No known project is called '{name}'. The known ones are {names}.")
