"""Take in another tool's store, knowledge files, or Citadel's wiki."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from analyzer.base import bundled, limits
from analyzer.base.config import read_config
from analyzer.base.conflicts import refuse_conflict
from analyzer.base.encoding import decode
from analyzer.base.errors import LearnError
from analyzer.base.evidence import fingerprint
from analyzer.base.files import read_bytes
from analyzer.base.project import KNOWLEDGE
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.read.knowledge_file import is_knowledge, read_knowledge
from analyzer.knowledge.page import is_ours
from analyzer.store.add import prepared
from analyzer.store.admission import held_notice
from analyzer.store.correct import closing
from analyzer.store.events import Event, found
from analyzer.store.exchange import foreign, wiki_pages
from analyzer.store.exchange.detect import NATIVE, Rows, detect, unknown_format
from analyzer.store.feed import Feed
from analyzer.store.files import STORE
from analyzer.store.from_findings import knowledge_lessons
from analyzer.store.linking import record_with_links
from analyzer.store.model import CURRENT, Filter, Learning, same_text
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
    ours: bool = False
    """It was written by `learn run`, which stores its lessons itself."""


def import_paths(store: Store, paths: list[str]) -> list[Imported]:
    files = [file for given in paths for file in _files(Path(given).expanduser())]
    # A folder of knowledge files may be this very store's.
    files = [f for f in files if len(files) == 1 or f.resolve() != store.project.root / STORE]
    with store.changing():
        importer = _Importer(store)
        reports = []
        for file in files:
            reports.append(report := Imported(importer.within(file) or str(file)))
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
    ours = ("rules.jsonl", "proposals.jsonl", "telemetry.jsonl", "guards.jsonl", "reviews.jsonl")
    return [
        each for each in found if each.is_file() and not each.is_symlink() and each.name not in ours
    ]


class _Importer:
    def __init__(self, store: Store) -> None:
        self._store, self._project = store, store.project
        self._vocabulary = load_vocabulary(read_config(store.project))
        self._feed = Feed(store)
        self._events: list[Event] = []
        self._texts: set[tuple[str, tuple[str, ...]]] = set()
        self._ids: set[str] = set()
        self._superseded: set[str] = set()
        self._changed: dict[str, Learning] = {}
        self._holders: dict[tuple[str, str], str] = {}
        self._originals: dict[str, Any] = {}

    @cached_property
    def _days(self) -> dict[str, str]:
        campaigns = WriteUps(self._project).campaigns
        return {each.slug: f"{each.date:%Y-%m-%d}" for each in campaigns if each.date}

    def within(self, file: Path) -> str | None:
        """Its path in the project. None for a file from outside."""
        real, root = file.resolve(), self._project.root
        return real.relative_to(root).as_posix() if real.is_relative_to(root) else None

    def take(self, file: Path, report: Imported) -> None:
        path = report.path
        saved = decode(read_bytes(file, path, limits.IMPORT_BYTES) or b"", path)
        text = saved.text
        report.problems += filter(None, [saved.notice(path)])
        if not text.strip():
            raise LearnError(f"{path} is empty.")
        if path.lower().endswith(".md"):
            refuse_conflict(text, path)
        rows = detect(text.replace("\r\n", "\n"), path)
        if not rows and wiki_pages.is_page(text, path):
            sections = wiki_pages.rows(text, path, self._vocabulary)
            rows = Rows(wiki_pages.FORMAT, [(f"{path}:{line}", row) for line, row in sections])
            if not rows.rows and file.name != "index.md":
                report.problems.append(f"{path} has no section with a **Mechanism:** to import.")
        report.format = rows.format.name if rows else "knowledge"
        if not rows:
            self._knowledge(text, report, inside=bool(self.within(file)))
            return
        # Their id for each row, and ours.
        ids: dict[object, str] = {}
        taken = []
        for where, draft in self._rows(rows, report):
            try:
                learning = prepared(self._relative(draft), self._project)
            except LearnError as error:
                report.problems.append(f"{where} was not imported. {error}")
                continue
            ids[str(draft.foreign.get("row", {}).get("id", draft.id))] = learning.id
            now = self._store.now
            taken.append((draft, learning._replace(created=learning.created or now, imported=now)))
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
            self._store.project.save_private(
                ORIGINALS, self._store.project.private(ORIGINALS) | self._originals
            )
        new = [found(each, self._store.now) for each in self._changed.values()]
        record_with_links(self._store, [*new, *self._events])

    def _rows(self, rows: Rows, report: Imported) -> Iterator[tuple[str, Learning]]:
        for where, row in rows.rows:
            try:
                if not isinstance(row, dict):
                    raise ValueError("it is not a JSON object")
                native = rows.format is NATIVE
                yield where, NATIVE.read(row) if native else foreign.imported(rows.format, row)
            except ValueError as error:
                report.problems.append(f"{where} was not imported: {error}.")

    def _knowledge(self, text: str, report: Imported, *, inside: bool) -> None:
        """Imported again, a file's entries keep their ids, and follow its edits and deletions."""
        path, now = report.path, self._store.now
        if len(text) > limits.DOCUMENT_BYTES:
            raise LearnError(
                f"{path} is larger than {limits.DOCUMENT_BYTES / 1e6:.0f} MB. Split it."
            )
        if inside and path.startswith(f"{KNOWLEDGE}/") and is_ours(text):
            report.ours = True
            return
        cited, secrets = path if inside else Path(path).name, bundled.secrets()
        source = read_knowledge(text, cited, self._vocabulary, secrets)
        told = list(knowledge_lessons(source, self._days, secrets.anonymise))
        if not told and not is_knowledge(path, text):
            raise unknown_format(path)
        if not told:
            report.problems.append(f"{path} lists no pattern, anti-pattern or decision.")
        # A file from outside is cited by its name alone, which another may share.
        stored = self._feed.stored(cited) if inside else []
        own, admitted = {same_text(each.said.text) for each in stored}, []
        for draft in told:
            try:
                lesson = prepared(draft, self._project)._replace(imported=now)
            except LearnError as error:
                report.problems.append(f"{draft.place} was not imported. {error}")
                continue
            if self._is_copy(lesson, own):
                report.known += 1
                continue
            while lesson.id in self._ids:
                lesson = lesson._replace(id="L-" + fingerprint(lesson.id, cited))
            self._ids.add(lesson.id)
            admitted.append(lesson)
        followed = self._feed.follow(admitted, stored, [cited])
        self._events += followed.events
        new = {event.id: event for event in followed.events if event.name == "found" and event.here}
        report.added = [Learning.from_row({**event.fields, "id": id}) for id, event in new.items()]
        report.known += len(admitted) - len(new)
        report.problems += map(held_notice, followed.held)

    def _is_copy(self, lesson: Learning, own: set[str]) -> bool:
        """The same words about the same campaign, from another file."""
        words = same_text(lesson.text), lesson.campaigns
        if words in self._texts:
            return True
        self._texts.add(words)
        twin = None if words[0] in own else self._store.with_text(lesson.text)
        return twin is not None and lesson.campaigns[0] in twin.campaigns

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
        if known := self._store.get(learning.id) or self._store.with_text(learning.text):
            self._events += self._store.telling(known).brought_here()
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
        current = learning and learning.status in CURRENT and id not in self._superseded
        return learning if current else None

    def _supersede(self, older: Learning, newer: Learning) -> None:
        if older.id in self._changed and older.id != newer.id:
            self._changed[older.id] = older._replace(status="superseded")
        elif older.id != newer.id:
            self._superseded.add(older.id)
            self._events += closing(self._store, older, "superseded", by=newer.id)
