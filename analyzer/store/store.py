"""The learning store: its lessons, their histories, and how events get into its files."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analyzer.base.errors import LearnError
from analyzer.base.home import home
from analyzer.base.project import Project
from analyzer.store.files import STORE, other_files, own_files
from analyzer.store.keys import event_key, text_hash
from analyzer.store.model import STATUSES, Filter, Learning, same_text, stamp
from analyzer.store.query import Index

if TYPE_CHECKING:
    from analyzer.store.events import Event, Telling

ANY_STATUS = Filter(statuses=STATUSES)
PORTFOLIO = Filter(layers=("portfolio",))


class Store:
    """Close it, or use it in a `with`."""

    def __init__(self, project: Project, *, dry_run: bool = False) -> None:
        self.project, self.dry_run = project, dry_run
        self.time = datetime.now(UTC)
        self._files = own_files(project)
        self.files = [*other_files(project), *self._files.values()]
        self.index = Index(project, self.files)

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

    def record(self, events: Iterable["Event"]) -> None:
        """Each goes to the file of its layer. What a person says of a skill's lesson is shared."""
        from analyzer.base.jsonl import append_rows
        from analyzer.base.lock import lock

        rows: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        for event in () if self.dry_run else events:
            rows[event.layer if event.layer in self._files else "project"].append(event.as_row())
        for layer, new in rows.items():
            if layer == "project" and self.project.real:
                self.project.append(STORE, new)
                continue
            path = self._files[layer].path
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise LearnError(
                    f"Cannot write {path}: {error.strerror}. "
                    "Set LEARN_HOME to a folder that you can write."
                ) from None
            with lock(path.parent):
                append_rows(path, new)
        if rows:
            self.index.close()
            self.remember_project()

    def get(self, id: str, wanted: Filter = ANY_STATUS) -> Learning | None:
        """The lesson that has this id, or that a telling with this id belongs to."""
        key = event_key(id, wanted.layers[0])
        for each in self.index.select(wanted._replace(every_telling=True), telling=key):
            head = each.same_as or each.id
            voices = self.index.select(wanted, lesson=head) or self.index.select(
                wanted, telling=event_key(head, each.layer)
            )
            return next(iter(voices), each)
        return None

    def with_text(self, text: str, wanted: Filter = ANY_STATUS) -> Learning | None:
        """The telling that has these words; one that stands before one that does not."""
        wanted = wanted._replace(every_telling=True)
        found = self.index.select(
            wanted, "status != 'active', at", wording=text_hash(same_text(text))
        )
        return next((each for each in found if same_text(each.text) == same_text(text)), None)

    def tellings(self, keys: Iterable[str], *, linked: bool = False) -> list["Telling"]:
        from analyzer.store.events import fold

        return list(filter(None, map(fold, self.index.events(keys, linked=linked).values())))

    def tellings_where(self, condition: str, *values: object) -> list["Telling"]:
        chosen = self.index.rows(f"SELECT telling FROM learnings WHERE {condition}", *values)
        return self.tellings(key for [key] in chosen) if chosen else []

    def telling(self, learning: Learning) -> "Telling":
        return self.tellings([event_key(learning.id, learning.layer)])[0]

    def count_reads(self, learnings: Iterable[Learning]) -> None:
        reads = self.project.private("reads")
        counted = {each.id: [reads.get(each.id, [0])[0] + 1, self.now] for each in learnings}
        if counted:
            self.project.save_private("reads", reads | counted)
            self.remember_project()

    def remember_project(self) -> None:
        known = {"name": self.project.name, "root": str(self.project.work_trees[0])}
        if self.project.real and self.project.private("project") != known:
            self.project.save_private("project", known)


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
