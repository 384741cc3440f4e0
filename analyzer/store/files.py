"""The files that the store is made of, read as events."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from analyzer.base import limits
from analyzer.base.errors import LearnError
from analyzer.base.files import read_bytes
from analyzer.base.home import home
from analyzer.base.project import KNOWLEDGE, Project

if TYPE_CHECKING:
    from analyzer.store.events import Event
    from analyzer.store.model import Learning

STORE = f"{KNOWLEDGE}/learnings.jsonl"
_SKILL_FILES = (".agents/skills", ".claude/skills", ".opencode/skill")


class StoreFile(NamedTuple):
    path: Path
    shown: str
    layer: str
    here: bool = True
    """False for another work tree's."""

    def read(self) -> bytes:
        return read_bytes(self.path, self.shown, limits.STORE_BYTES) or b""


def own_files(project: Project) -> dict[str, StoreFile]:
    """Those that we write, by layer."""
    private = project.private_folder
    paths = {
        "project": private / "learnings.jsonl",
        "private": private / "private.jsonl",
        "portfolio": home() / "portfolio/learnings.jsonl",
    }
    files = {layer: StoreFile(path, str(path), layer) for layer, path in paths.items()}
    shared = {"project": StoreFile(project.path(STORE), STORE, "project")} if project.real else {}
    return files | shared


def other_files(project: Project) -> Iterator[StoreFile]:
    """Work trees of one repository are one project, though each commits its own file."""
    for tree in project.work_trees if project.real else ():
        with suppress(LearnError):
            if tree != project.root:
                yield StoreFile(Project(tree).path(STORE), str(tree / STORE), "project", here=False)
    for folder in _SKILL_FILES if project.real else ():
        with suppress(LearnError, OSError):
            for name in sorted(os.listdir(project.path(folder))):  # noqa: PTH208
                shown = f"{folder}/{name}/learnings.md"
                with suppress(LearnError):
                    if (path := project.path(shown)).is_file():
                        yield StoreFile(path, shown, "skill")


def page_signatures(project: Project) -> dict[str, str]:
    """For each knowledge file, by name: something that changes whenever it does."""
    try:
        pages = [e for e in os.scandir(project.path(KNOWLEDGE)) if e.name.endswith("patterns.md")]
        statuses = {each.name: each.stat() for each in pages if each.is_file()}
    except OSError:
        return {}
    return {name: f"{s.st_size} {s.st_mtime_ns} {s.st_ctime_ns}" for name, s in statuses.items()}


def file_events(file: StoreFile, data: bytes, first: int, bad: list[str]) -> Iterator["Event"]:
    """`data` starts at line `first`. What cannot be read is named in `bad`."""
    from analyzer.base.jsonl import parse_rows
    from analyzer.store.events import FORMAT_VERSION, Event

    if file.layer == "skill":
        return _skill_events(file, data, bad)
    return parse_rows(
        data,
        file.shown,
        lambda row: Event.from_row(row, file.layer, file.here),
        bad,
        first=first,
        newest=FORMAT_VERSION,
    )


def _skill_events(file: StoreFile, data: bytes, bad: list[str]) -> Iterator["Event"]:
    from analyzer.base.conflicts import refuse_conflict
    from analyzer.base.encoding import decode
    from analyzer.store.events import found
    from analyzer.store.exchange import skill_md

    try:
        text = decode(data, file.shown).text
        refuse_conflict(text, file.shown)
    except LearnError as error:
        bad.append(str(error))
        return
    for line, row in skill_md.rows(text):
        try:
            lesson = skill_md.FORMAT.read(row)
        except ValueError as error:
            bad.append(f"{file.shown}:{line} was skipped and kept: {error}.")
            continue
        yield found(
            lesson._replace(id=str(row["id"]), namespace=file.path.parent.name, layer="skill"), ""
        )


def page_events(
    project: Project, name: str, lessons: list["Learning"], bad: list[str]
) -> list["Event"]:
    from analyzer.base.conflicts import our_side, refuse_conflict
    from analyzer.base.encoding import decode
    from analyzer.store.pen import pen_events

    path = f"{KNOWLEDGE}/{name}"
    try:
        data = read_bytes(project.path(path), path, limits.KNOWLEDGE_BYTES) or b""
        if data and b"learn:v" not in data.replace(b"\0", b""):
            return []
        text = decode(data, path).text.replace("\r\n", "\n")
        events = list(pen_events(our_side(text), path, lessons))
    except LearnError as error:
        bad.append(str(error))
        return []
    try:
        refuse_conflict(text, path)
    except LearnError as error:
        bad.append(f"{error} Until then, this branch's side counts.")
    return events
