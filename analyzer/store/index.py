"""Keep the index's tables in step with the store's files."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from analyzer.base import limits
from analyzer.base.errors import LearnError
from analyzer.base.files import read_bytes, signature
from analyzer.base.home import release
from analyzer.store.model import Learning, same_text
from analyzer.text.search_text import index_text

_SCHEMA = """
CREATE TABLE files (path TEXT PRIMARY KEY, signature TEXT, size INT, crc INT, lines INT, bad TEXT);
CREATE TABLE learnings (
    at INTEGER PRIMARY KEY AUTOINCREMENT, id_space TEXT, id TEXT, precedence INT, layer TEXT,
    kind TEXT, key TEXT, status TEXT, confidence INT, category TEXT, namespace TEXT, project TEXT,
    tags TEXT, created TEXT, campaign TEXT, wording INT, topic INT, UNIQUE (id, id_space));
CREATE INDEX by_wording ON learnings (wording);
CREATE INDEX by_topic ON learnings (topic);
CREATE INDEX by_key ON learnings (key) WHERE key IS NOT NULL;
CREATE INDEX by_campaign ON learnings (campaign) WHERE campaign IS NOT NULL;
CREATE TABLE bodies (at INTEGER PRIMARY KEY, body TEXT);
CREATE VIRTUAL TABLE words USING fts5 (
    text, details, tags, evidence, content='', tokenize='porter unicode61 remove_diacritics 2')
"""
_COPIED = ("id", "layer", "kind", "key", "status", "confidence", "category", "namespace", "created")


class StoreFile(NamedTuple):
    path: Path
    shown: str
    layer: str


def text_hash(text: str) -> int:
    """Narrows a look-up to a row or two; the caller compares the text itself."""
    return zlib.crc32(text.encode("utf-8", "backslashreplace"))


class _Progress(NamedTuple):
    """How much of a file the index holds."""

    signature: str = ""
    size: int = 0
    crc: int = 0
    lines: int = 0
    bad: str = "[]"


def catch_up(db: sqlite3.Connection, files: Sequence[StoreFile]) -> list[str]:
    """Returns a notice for each line that had to be skipped."""
    signatures = {file: f"{release()} {signature(file.path)}" for file in files}
    held = _progress(db)
    if {ascii(f): now for f, now in signatures.items()} != {
        f: p.signature for f, p in held.items()
    }:
        db.execute("BEGIN IMMEDIATE")
        _take_in(db, signatures)
        db.execute("COMMIT")
        held = _progress(db)
    return [notice for progress in held.values() for notice in json.loads(progress.bad)]


def _progress(db: sqlite3.Connection) -> dict[str, _Progress]:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'files'").fetchone():
        return {}
    return {file: _Progress(*rest) for file, *rest in db.execute("SELECT * FROM files")}


def _take_in(db: sqlite3.Connection, signatures: dict[StoreFile, str]) -> None:
    """Read what was appended. After any other change, start again from nothing."""
    held = _progress(db)
    stale = (f for f, now in signatures.items() if held.get(ascii(f), _Progress()).signature != now)
    changed = {file: _data(file) for file in stale}
    same_files = held.keys() == set(map(ascii, signatures))
    if not (same_files and all(_grew(f, data, held[ascii(f)]) for f, data in changed.items())):
        for table in ("files", "learnings", "bodies", "words"):
            db.execute(f"DROP TABLE IF EXISTS {table}")
        for statement in _SCHEMA.split(";"):
            db.execute(statement)
        held, changed = {}, {file: changed.get(file) or _data(file) for file in signatures}
    for file, data in changed.items():
        before = held.get(ascii(file), _Progress())
        new, bad = data[before.size :], json.loads(before.bad)
        _insert(db, _parse(file, new, before.lines + 1, bad))
        crc, lines = zlib.crc32(new, before.crc), before.lines + new.count(b"\n")
        after = _Progress(signatures[file], len(data), crc, lines, json.dumps(bad))
        db.execute("REPLACE INTO files VALUES (?,?,?,?,?,?)", (ascii(file), *after))


def storable(value: object) -> object:
    unusual = isinstance(value, str) and not value.isascii()
    return str(value).encode("utf-8", "replace").decode() if unusual else value


def _data(file: StoreFile) -> bytes:
    return read_bytes(file.path, file.shown, limits.STORE_BYTES) or b""


def _grew(file: StoreFile, data: bytes, held: _Progress) -> bool:
    """Whether the file is what this release indexed, with whole lines added."""
    whole = not held.size or (file.layer != "skill" and data[held.size - 1 : held.size] == b"\n")
    same = zlib.crc32(memoryview(data)[: held.size]) == held.crc
    return whole and same and held.signature.startswith(release())


def _parse(file: StoreFile, data: bytes, first: int, bad: list[str]) -> Iterator[Learning]:
    from analyzer.base.encoding import decode
    from analyzer.base.jsonl import parse_rows
    from analyzer.store.exchange import skill_md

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
    from analyzer.store.admission import screened
    from analyzer.store.identity import topic

    def put(table: str, **columns: object) -> int | None:
        statement = (
            f"REPLACE INTO {table} ({','.join(columns)}) VALUES ({','.join('?' * len(columns))})"
        )
        return db.execute(statement, list(map(storable, columns.values()))).lastrowid

    # Screened here, so that a hand edit or a pulled commit is held like anything else.
    for each in map(screened, learnings):
        id_space = "project" if each.layer == "private" else each.layer
        # By revision and not by position: a union merge interleaves two branches' lines.
        precedence = 2 * each.revision + (each.status != "active")
        found = "SELECT precedence FROM learnings WHERE id = ? AND id_space = ?"
        if (db.execute(found, (storable(each.id), id_space)).fetchone() or (0,))[0] > precedence:
            continue
        tags = "\n".join(("", *each.tags, "")).casefold()
        at = put(
            "learnings",
            **{column: getattr(each, column) for column in _COPIED},
            id_space=id_space,
            precedence=precedence,
            project=each.project and each.project.casefold(),
            tags=tags,
            campaign=next(iter(each.campaigns), None),
            wording=text_hash(same_text(each.text)),
            topic=text_hash(topic(each)),
        )
        put("bodies", at=at, body=json.dumps(each.as_row()))
        put(
            "words",
            rowid=at,
            text=index_text(each.text),
            details=index_text(" ".join(filter(None, (each.context, each.problem, each.solution)))),
            tags=index_text(f"{tags} {each.key or ''}"),
            evidence=index_text(" ".join(evidence.quote for evidence in each.evidence)),
        )
