"""Take in another tool's store, knowledge files, or Citadel's wiki staging."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from analyzer.base import bundled, limits
from analyzer.base.config import read_config
from analyzer.base.encoding import decode
from analyzer.base.errors import LearnError
from analyzer.base.files import read_bytes
from analyzer.base.project import KNOWLEDGE
from analyzer.campaigns.read.knowledge_file import is_knowledge, read_knowledge
from analyzer.knowledge.blocks import read_record
from analyzer.store.add import prepared
from analyzer.store.exchange import foreign
from analyzer.store.exchange.detect import NATIVE, Rows, detect
from analyzer.store.from_findings import lessons
from analyzer.store.model import CURRENT, Filter, Learning, stamp
from analyzer.store.store import Store
from analyzer.text.wordings import load_vocabulary

ORIGINALS = "imported-paths"
"""The private table of imported rows as they were, for those that held a machine's paths."""


@dataclass
class Imported:
    path: str
    format: str | None = None
    added: list[Learning] = field(default_factory=list)
    known: int = 0
    problems: list[str] = field(default_factory=list)


def import_paths(store: Store, paths: list[str]) -> list[Imported]:
    files = [file for given in paths for file in _files(Path(given).expanduser())]
    with store.changing():
        importer = _Importer(store)
        reports = []
        for file in files:
            reports.append(report := Imported(importer.shown(file)))
            try:
                importer.take(file, report)
            except LearnError as error:
                if len(files) == 1:
                    raise
                report.problems.append(str(error))
        importer.save()
    return reports


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise LearnError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [path]
    found = (each for each in sorted(path.rglob("*")) if each.suffix in (".md", ".json", ".jsonl"))
    ours = ("rules.jsonl", "proposals.jsonl")
    return [
        each for each in found if each.is_file() and not each.is_symlink() and each.name not in ours
    ]


class _Importer:
    def __init__(self, store: Store) -> None:
        self._store, self._project = store, store.project
        self._vocabulary = load_vocabulary(read_config(store.project))
        self._changed: dict[str, Learning] = {}
        self._holders: dict[tuple[str, str], str] = {}
        self._originals: dict[str, Any] = {}

    def shown(self, file: Path) -> str:
        real = file.resolve()
        inside = real.is_relative_to(self._project.root)
        return real.relative_to(self._project.root).as_posix() if inside else str(file)

    def take(self, file: Path, report: Imported) -> None:
        path = report.path
        text = decode(read_bytes(file, path, limits.IMPORT_BYTES) or b"", path).text
        if not text.strip():
            raise LearnError(f"{path} is empty.")
        found = detect(text.replace("\r\n", "\n"), path)
        report.format = found.format.name if found else "knowledge"
        drafts = self._rows(found, report) if found else self._knowledge(text, report)
        # Their id for each row, and ours.
        ids: dict[object, str] = {}
        taken = []
        for where, draft in drafts:
            try:
                learning = prepared(self._relative(draft), self._project)
            except LearnError as error:
                report.problems.append(f"{where} was not imported. {error}")
                continue
            ids[str(draft.foreign.get("row", {}).get("id", draft.id))] = learning.id
            taken.append((draft, learning._replace(created=learning.created or self._store.now)))
        fresh = [
            each
            for draft, each in sorted(taken, key=lambda pair: pair[1].created)
            if self._add(draft, each)
        ]
        for learning in fresh:
            if older := self._current(ids.get(learning.supersedes, learning.supersedes or "")):
                self._supersede(older, self._changed[learning.id])
        report.added = [self._changed[each.id] for each in fresh]
        report.known = len(taken) - len(fresh)

    def save(self) -> None:
        if self._originals and not self._store.dry_run:
            self._store.save_private(ORIGINALS, self._store.private(ORIGINALS) | self._originals)
        self._store.append(self._changed.values())

    def _rows(self, found: Rows, report: Imported) -> Iterator[tuple[str, Learning]]:
        for where, row in found.rows:
            try:
                if not isinstance(row, dict):
                    raise ValueError("it is not a JSON object")
                native = found.format is NATIVE
                yield where, NATIVE.read(row) if native else foreign.imported(found.format, row)
            except ValueError as error:
                report.problems.append(f"{where} was not imported: {error}.")

    def _knowledge(self, text: str, report: Imported) -> Iterator[tuple[str, Learning]]:
        path, secrets = report.path, bundled.secrets()
        if len(text) > limits.DOCUMENT_BYTES:
            raise LearnError(
                f"{path} is larger than {limits.DOCUMENT_BYTES / 1e6:.0f} MB. Split it."
            )
        if path.startswith(KNOWLEDGE) and read_record(text, path):
            report.problems.append(
                f"{path} was written by `learn run`, which stores its lessons itself."
            )
            return
        cited = (
            path
            if (self._project.root / path).is_relative_to(self._project.root) and ".." not in path
            else Path(path).name
        )
        source = read_knowledge(text, cited, self._vocabulary, secrets)
        found = list(lessons(source.findings, secrets.anonymise))
        if not found and not is_knowledge(path, text):
            raise LearnError(
                f"{path} is in none of the formats that import knows: see docs/formats.md."
            )
        if not found:
            report.problems.append(f"{path} lists no pattern, anti-pattern or decision.")
        created = stamp(source.period.start) if source.period.start else ""
        for lesson in found:
            draft = lesson._replace(source="imported", campaigns=(source.slug,), created=created)
            yield lesson.evidence[0].place, draft

    def _relative(self, draft: Learning) -> Learning:
        """bullpen names the project by its absolute path, on whichever machine that was."""
        row = draft.foreign.get("row")
        if not row or not isinstance(row.get("project_path"), str):
            return draft
        return draft._replace(foreign={**draft.foreign, "row": row | {"project_path": "."}})

    def _add(self, draft: Learning, learning: Learning) -> bool:
        if earlier := self._changed.get(learning.id):
            # A key that went from one text to another and back ends on the first.
            if earlier.status == "superseded" and learning.key == earlier.key:
                self._changed[learning.id] = learning
                self._claim_key(learning)
            return False
        if self._store.get(learning.id) or self._store.with_text(learning.text):
            return False
        self._changed[learning.id] = learning
        if draft.foreign != learning.foreign:
            self._originals[learning.id] = draft.foreign.get("row")
        self._claim_key(learning)
        return True

    def _claim_key(self, learning: Learning) -> None:
        """Of two rows with one kind and key, the later stands."""
        if not learning.key or learning.status != "active":
            return
        name = learning.kind, learning.key
        stored = [each.id for each in self._store.index.select(Filter(*name))]
        self._holders.setdefault(name, next(iter(stored), learning.id))
        rival = self._current(self._holders[name])
        if rival and rival.id != learning.id:
            older, newer = sorted((rival, learning), key=lambda each: each.created)
            self._supersede(older, newer)
            self._holders[name] = newer.id

    def _current(self, id: str) -> Learning | None:
        learning = self._changed.get(id) or (self._store.get(id) if id else None)
        return learning if learning and learning.status in CURRENT else None

    def _supersede(self, older: Learning, newer: Learning) -> None:
        if older.id != newer.id:
            self._changed[older.id] = older.revised(status="superseded")
