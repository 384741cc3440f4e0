"""A SQLite index of the store's files. They are the truth; it catches up with them by itself."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from analyzer.base.home import home
from analyzer.store.index import StoreFile, catch_up, storable
from analyzer.store.model import Filter, Learning
from analyzer.text.search_text import search_terms

_COLUMN_WEIGHTS = "3, 1, 2, 0.5"
# Confidence moves a score by up to a half; among equals, the newer comes first.
_WEIGHTED = f"bm25(words, {_COLUMN_WEIGHTS}) * (17 + confidence), created DESC"


class Index:
    def __init__(self, name: str, files: Sequence[StoreFile], project: str) -> None:
        self._path = home() / "cache" / f"index-{name}.sqlite"
        self._files, self._project = files, project
        self._db: sqlite3.Connection | None = None
        self.bad_lines: list[str] = []

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    def select(
        self, wanted: Filter, order: str = "created DESC, at DESC", limit: int = -1, **equal: object
    ) -> list[Learning]:
        """`equal` holds columns and the values that they must have."""
        where, values = self._where(wanted)
        where += "".join(f" AND {column} = ?" for column in equal)
        chosen = f"SELECT at FROM learnings WHERE {where} ORDER BY {order} LIMIT {limit}"
        return self._learnings(chosen, [*values, *equal.values()])

    def search(self, query: str, wanted: Filter, limit: int) -> list[Learning]:
        terms = search_terms(query)
        if not terms:
            return []
        where, values = self._where(wanted)
        chosen = (
            "SELECT at FROM words CROSS JOIN learnings ON at = words.rowid "
            f"WHERE words MATCH ? AND {where} ORDER BY {_WEIGHTED} LIMIT {limit}"
        )
        return self._learnings(chosen, [" OR ".join(f'"{term}"' for term in terms), *values])

    def count(self, wanted: Filter) -> int:
        where, values = self._where(wanted)
        return int(self._query(f"SELECT count(*) FROM learnings WHERE {where}", values)[0][0])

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
            values.append(self._project.casefold())
        return " AND ".join(clauses), values

    def _learnings(self, chosen: str, values: Sequence[object]) -> list[Learning]:
        query = (
            f"WITH chosen AS MATERIALIZED ({chosen}) SELECT body, layer FROM chosen "
            "CROSS JOIN bodies USING (at) CROSS JOIN learnings USING (at)"
        )
        rows = self._query(query, values)
        try:
            return [Learning.from_row(json.loads(body), layer) for body, layer in rows]
        except (ValueError, TypeError, AttributeError):
            self._discard()
            return [
                Learning.from_row(json.loads(b), layer) for b, layer in self._query(query, values)
            ]

    def _query(self, query: str, values: Sequence[object]) -> list[Any]:
        values = [storable(value) for value in values]
        try:
            self._db = self._db or self._open(self._path)
            return self._db.execute(query, values).fetchall()
        except (sqlite3.Error, OSError, ValueError, TypeError):
            self._discard()
        try:
            self._db = self._open(self._path)
        except (sqlite3.Error, OSError):  # A full or read-only home only costs time.
            self._db = self._open(None)
        return self._db.execute(query, values).fetchall()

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
            self.bad_lines = catch_up(db, self._files)
        except BaseException:
            db.close()
            raise
        return db
