"""A SQLite index of the store's files. They are the truth; it catches up with them by itself."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from analyzer.model import limits
from analyzer.model.errors import LearnError
from analyzer.model.learning import Filter, Learning, same_text
from analyzer.parse.search_text import index_text, search_terms
from analyzer.system.files import read_bytes, signature
from analyzer.system.home import home, release

_SCHEMA = """
CREATE TABLE files (path TEXT PRIMARY KEY, signature TEXT, size INT, crc INT, lines INT, bad TEXT);
CREATE TABLE learnings (
    at INTEGER PRIMARY KEY AUTOINCREMENT, shelf TEXT, id TEXT, precedence INT, layer TEXT,
    kind TEXT, key TEXT, status TEXT, confidence INT, category TEXT, namespace TEXT, project TEXT,
    tags TEXT, created TEXT, campaign TEXT, wording INT, topic INT, UNIQUE (id, shelf));
CREATE INDEX by_wording ON learnings (wording);
CREATE INDEX by_topic ON learnings (topic);
CREATE INDEX by_key ON learnings (key) WHERE key IS NOT NULL;
CREATE INDEX by_campaign ON learnings (campaign) WHERE campaign IS NOT NULL;
CREATE TABLE bodies (at INTEGER PRIMARY KEY, body TEXT);
CREATE VIRTUAL TABLE words USING fts5 (
    text, details, tags, evidence, content='', tokenize='porter unicode61 remove_diacritics 2')
"""
_COLUMN_WEIGHTS = "3, 1, 2, 0.5"
# Confidence moves a score by up to a half; among equals, the newer comes first.
_WEIGHTED = f"bm25(words, {_COLUMN_WEIGHTS}) * (17 + confidence), created DESC"


class StoreFile(NamedTuple):
    path: Path
    shown: str
    layer: str


def text_hash(text: str) -> int:
    """Narrows a look-up to a row or two; the caller compares the text itself."""
    return zlib.crc32(text.encode("utf-8", "backslashreplace"))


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
        values = [_storable(value) for value in values]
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
            if self._state(db) != self._signatures():
                db.execute("BEGIN IMMEDIATE")
                self._catch_up(db)
                db.execute("COMMIT")
            bad = db.execute("SELECT bad FROM files").fetchall()
            self.bad_lines = [line for (listed,) in bad for line in json.loads(listed)]
        except BaseException:
            db.close()
            raise
        return db

    def _signatures(self) -> dict[str, str]:
        return {ascii(each): f"{release()} {signature(each.path)}" for each in self._files}

    def _state(self, db: sqlite3.Connection) -> dict[str, str]:
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'files'").fetchone():
            return {}
        return dict(db.execute("SELECT path, signature FROM files"))

    def _catch_up(self, db: sqlite3.Connection) -> None:
        """Take in what was appended. After any other change, start again from nothing."""
        state, now = self._state(db), self._signatures()
        changed = {
            each: _data(each) for each in self._files if state.get(ascii(each)) != now[ascii(each)]
        }
        known = {row[0]: row[2:] for row in db.execute("SELECT * FROM files")} if state else {}
        same_release = state.keys() == now.keys() and all(
            s.startswith(release()) for s in state.values()
        )
        if not (
            same_release and all(_appended(f, d, *known[ascii(f)][:2]) for f, d in changed.items())
        ):
            for table in ("files", "learnings", "bodies", "words"):
                db.execute(f"DROP TABLE IF EXISTS {table}")
            for statement in _SCHEMA.split(";"):
                db.execute(statement)
            known, changed = {}, {f: changed[f] if f in changed else _data(f) for f in self._files}
        for file, data in changed.items():
            size, crc, lines, listed = known.get(ascii(file), (0, 0, 0, "[]"))
            new, bad = data[size:], json.loads(listed)
            _insert(db, _parse(file, new, lines + 1, bad))
            progress = (len(data), zlib.crc32(new, crc), lines + new.count(b"\n"), json.dumps(bad))
            db.execute(
                "REPLACE INTO files VALUES (?,?,?,?,?,?)",
                (ascii(file), now[ascii(file)], *progress),
            )


def _storable(value: object) -> object:
    unusual = isinstance(value, str) and not value.isascii()
    return str(value).encode("utf-8", "replace").decode() if unusual else value


def _data(file: StoreFile) -> bytes:
    return read_bytes(file.path, file.shown, limits.STORE_BYTES) or b""


def _appended(file: StoreFile, data: bytes, size: int, crc: int) -> bool:
    whole_lines = not size or (file.layer != "skill" and data[size - 1 : size] == b"\n")
    return whole_lines and zlib.crc32(memoryview(data)[:size]) == crc


def _parse(file: StoreFile, data: bytes, first: int, bad: list[str]) -> Iterator[Learning]:
    from analyzer.formats import skill_md
    from analyzer.parse.encoding import decode
    from analyzer.system.jsonl import parse_rows

    if file.layer != "skill":
        yield from parse_rows(
            data, file.shown, lambda row: Learning.from_row(row, file.layer), bad, first
        )
        return
    try:
        rows = skill_md.rows(decode(data, file.shown).text)
    except LearnError as error:
        bad.append(str(error))
        return
    for line, row in rows:
        try:
            learning = skill_md.FORMAT.read(row)
            yield learning._replace(
                id=str(row["id"]), namespace=file.path.parent.name, layer="skill"
            )
        except ValueError as error:
            bad.append(f"{file.shown}:{line} was skipped and kept: {error}.")


def _insert(db: sqlite3.Connection, learnings: Iterable[Learning]) -> None:
    from analyzer.memory.admission import screened
    from analyzer.memory.kinship import topic

    # Screened here, so that a hand edit or a pulled commit is held like anything else.
    for each in map(screened, learnings):
        shelf = "project" if each.layer == "private" else each.layer
        # By revision and not by position: a union merge interleaves two branches' lines.
        precedence = 2 * each.revision + (each.status != "active")
        found = "SELECT precedence FROM learnings WHERE id = ? AND shelf = ?"
        if (db.execute(found, (_storable(each.id), shelf)).fetchone() or (0,))[0] > precedence:
            continue
        tags = "\n".join(("", *each.tags, "")).casefold()
        columns = (
            *(shelf, each.id, precedence, each.layer, each.kind, each.key, each.status),
            *(
                each.confidence,
                each.category,
                each.namespace,
                each.project and each.project.casefold(),
            ),
            *(tags, each.created, next(iter(each.campaigns), None)),
            *(text_hash(same_text(each.text)), text_hash(topic(each))),
        )
        marks = ",".join("?" * len(columns))
        at = db.execute(
            f"REPLACE INTO learnings VALUES (NULL,{marks})", [*map(_storable, columns)]
        ).lastrowid
        db.execute("INSERT INTO bodies VALUES (?,?)", (at, json.dumps(each.as_row())))
        details = " ".join(filter(None, (each.context, each.problem, each.solution)))
        texts = (
            each.text,
            details,
            f"{tags} {each.key or ''}",
            " ".join(e.quote for e in each.evidence),
        )
        db.execute(
            "INSERT INTO words (rowid, text, details, tags, evidence) VALUES (?,?,?,?,?)",
            (at, *(_storable(index_text(text)) for text in texts)),
        )
