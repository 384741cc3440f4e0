"""A SQLite index of the store's files. They are the truth; it catches up with them by itself."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from analyzer.base import cache
from analyzer.base.files import signature
from analyzer.base.home import home, release
from analyzer.base.project import Project
from analyzer.store.files import StoreFile, page_signatures
from analyzer.store.keys import storable
from analyzer.store.model import Filter, Learning
from analyzer.text.search_text import search_terms

if TYPE_CHECKING:
    from analyzer.store.events import Event

T = TypeVar("T")
_COLUMN_WEIGHTS = "3, 1, 2, 0.5"
# Confidence moves a score by up to a half; among equals, the newer comes first.
_WEIGHTED = f"bm25(words, {_COLUMN_WEIGHTS}) * (17 + confidence), created DESC"
_TELLINGS_A_LESSON = 4
_ANSWERS = 200
Groups = list[list[Learning]]


class Index:
    def __init__(self, project: Project, files: Sequence[StoreFile]) -> None:
        name = project.tree_key if project.real else "default"
        self._path = home() / "cache" / f"index-{name}.sqlite"
        self._project, self._files = project, files
        self._db: sqlite3.Connection | None = None
        self._answers: dict[str, list[list[str]]] = {}
        self.bad_lines: list[str] = []

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db, self._answers = None, {}

    def select(
        self, wanted: Filter, order: str = "created DESC, at DESC", limit: int = -1, **equal: object
    ) -> list[Learning]:
        """`equal` holds columns and the values that they must have."""
        where, values = self._where(wanted)
        where += "".join(f" AND {column} = ?" for column in equal)
        where += " AND voice" * (not wanted.every_telling)
        where += " AND standing > 0" * order.startswith("standing")
        chosen = f"SELECT at FROM learnings WHERE {where} ORDER BY {order} LIMIT {limit}"
        found = self._learnings(chosen, [*values, *equal.values()])
        return found if wanted.every_telling else [each.as_lesson() for each in found]

    def search(self, query: str, wanted: Filter, limit: int) -> list[Learning]:
        """Each lesson once, in the words of the telling that fits best."""
        found = self.matching(search_terms(query), wanted, limit * _TELLINGS_A_LESSON)
        if wanted.every_telling:
            return found[:limit]
        lessons: dict[str, Learning] = {}
        for each in map(Learning.as_lesson, found):
            lessons.setdefault(each.id, each)
        return list(lessons.values())[:limit]

    def matching(self, terms: Sequence[str], wanted: Filter, limit: int) -> list[Learning]:
        """The tellings that hold any of these words, the best first."""
        where, values = self._where(wanted)
        chosen = (
            "SELECT at FROM words CROSS JOIN learnings ON at = words.rowid "
            f"WHERE words MATCH ? AND {where} ORDER BY {_WEIGHTED} LIMIT {limit}"
        )
        query = " OR ".join(f'"{term}"' for term in terms)
        return self._learnings(chosen, [query, *values]) if terms else []

    def holders(self, term: str, most: int) -> int:
        """How many tellings hold this word. Counting stops at `most`."""
        query = f"SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT {most})"
        return int(self.rows(query, f'"{term}"')[0][0])

    def count(self, wanted: Filter) -> int:
        where, values = self._where(wanted)
        where += " AND voice" * (not wanted.every_telling)
        return int(self.rows(f"SELECT count(*) FROM learnings WHERE {where}", *values)[0][0])

    def events(self, tellings: Iterable[str], *, linked: bool = False) -> dict[str, list["Event"]]:
        from analyzer.store.index import events_of, linked_to

        keys = list(tellings)
        return self._asking(lambda db: events_of(db, linked_to(db, keys) if linked else keys))

    def remembered(self, question: object, answer: Callable[[], Groups]) -> Groups:
        """Comparing lessons is slow, and comes out the same until the store changes."""
        name, key = f"answers-{self._path.stem}", self.rows("SELECT stamp FROM state")
        self._answers = self._answers or cache.load(name, key) or {}
        if (known := self._answers.get(ascii(question))) is not None:
            return [list(map(Learning.unpacked, group)) for group in known]
        groups = answer()
        self._answers = dict(list(self._answers.items())[-_ANSWERS:])
        self._answers[ascii(question)] = [[each.packed() for each in group] for group in groups]
        cache.save(name, key, self._answers)
        return groups

    def rows(self, query: str, *values: object) -> list[Any]:
        return self._asking(lambda db: db.execute(query, list(map(storable, values))).fetchall())

    def _where(self, wanted: Filter) -> tuple[str, list[object]]:
        clauses = ["confidence BETWEEN ? AND ?"]
        values: list[object] = [wanted.min_confidence, wanted.max_confidence]
        for column, allowed in (("status", wanted.statuses), ("layer", wanted.layers)):
            clauses.append(f"{column} IN ({','.join('?' * len(allowed))})")
            values += allowed
        for column in ("kind", "key", "category", "namespace"):
            if value := getattr(wanted, column):
                clauses.append(f"{column} = ?")
                values.append(value)
        if wanted.tag:
            clauses.append("instr(learnings.tags, ?)")
            values.append(f"\n{wanted.tag.casefold()}\n")
        if wanted.this_project_only:
            clauses.append("(project IS NULL OR project = ?)")
            values.append(self._project.name.casefold())
        return " AND ".join(clauses), values

    def _learnings(self, chosen: str, values: Sequence[object]) -> list[Learning]:
        query = f"WITH c AS MATERIALIZED ({chosen}) SELECT body FROM c CROSS JOIN bodies USING (at)"
        given = list(map(storable, values))
        return self._asking(lambda db: [Learning.unpacked(b) for [b] in db.execute(query, given)])

    def _asking(self, ask: Callable[[sqlite3.Connection], T]) -> T:
        try:
            self._db = self._db or self._open(self._path)
            return ask(self._db)
        except (sqlite3.Error, OSError, ValueError, TypeError):
            self._discard()
        try:
            self._db = self._open(self._path)
        except (sqlite3.Error, OSError):  # A full or read-only home only costs time.
            self._db = self._open(None)
        return ask(self._db)

    def _discard(self) -> None:
        self.close()
        for suffix in ("", "-journal"):
            with suppress(OSError):
                Path(f"{self._path}{suffix}").unlink()

    def _open(self, path: Path | None) -> sqlite3.Connection:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(path or ":memory:", timeout=60, isolation_level=None)
        try:
            db.execute("PRAGMA synchronous = OFF")
            pages = page_signatures(self._project) if self._project.real else {}
            files = [(file, signature(file.path)) for file in self._files]
            stamp = zlib.crc32(ascii((release(), files, sorted(pages.items()))).encode())
            if _state(db)[0] != stamp:
                from analyzer.store.index import catch_up

                catch_up(db, self._project, self._files, pages, stamp)
            self.bad_lines = json.loads(_state(db)[1])
        except BaseException:
            db.close()
            raise
        return db


def _state(db: sqlite3.Connection) -> tuple[int | None, str]:
    built = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone()
    return db.execute("SELECT stamp, bad FROM state").fetchone() if built else (None, "[]")
