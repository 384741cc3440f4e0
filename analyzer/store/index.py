"""Keep the index's tables in step with the store's files and the knowledge files."""

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from analyzer.base.files import signature
from analyzer.base.home import release
from analyzer.base.project import Project
from analyzer.store.columns import columns, word_columns
from analyzer.store.events import Event, Telling, fold
from analyzer.store.files import StoreFile, file_events, page_events
from analyzer.store.groups import members
from analyzer.store.keys import event_key, storable
from analyzer.store.pen import page_name

_SCHEMA = """
CREATE TABLE state (stamp INT, bad TEXT);
CREATE TABLE files (name TEXT PRIMARY KEY, signature TEXT, size INT, crc INT, lines INT, bad TEXT);
CREATE TABLE events (telling TEXT, page TEXT, body TEXT);
CREATE INDEX events_by_telling ON events (telling);
CREATE INDEX events_by_page ON events (page) WHERE page IS NOT NULL;
CREATE TABLE links (a TEXT, b TEXT, PRIMARY KEY (a, b)) WITHOUT ROWID;
CREATE TABLE learnings (
    at INTEGER PRIMARY KEY AUTOINCREMENT, telling TEXT UNIQUE, lesson TEXT, voice INT, layer TEXT,
    kind TEXT, key TEXT, status TEXT, confidence INT, standing INT, category TEXT, namespace TEXT,
    project TEXT, tags TEXT, created TEXT, origin TEXT, path TEXT, page TEXT,
    wording INT, topic INT, digest INT);
CREATE INDEX by_wording ON learnings (wording);
CREATE INDEX by_topic ON learnings (topic);
CREATE INDEX by_standing ON learnings (standing, created) WHERE standing > 0;
CREATE INDEX by_lesson ON learnings (lesson) WHERE lesson IS NOT NULL;
CREATE INDEX by_key ON learnings (key) WHERE key IS NOT NULL;
CREATE INDEX by_origin ON learnings (origin, path) WHERE origin IS NOT NULL;
CREATE INDEX by_page ON learnings (page) WHERE page IS NOT NULL;
CREATE TABLE bodies (at INTEGER PRIMARY KEY, body TEXT);
CREATE VIRTUAL TABLE words USING fts5 (
    text, details, tags, evidence, content='', tokenize='porter unicode61 remove_diacritics 2')
"""
_TABLES = ("state", "files", "events", "links", "learnings", "bodies", "words")
_AMONG = "IN (SELECT value FROM json_each(?))"


class _Progress(NamedTuple):
    """How much of a file the index holds."""

    signature: str = ""
    size: int = 0
    crc: int = 0
    lines: int = 0
    bad: str = "[]"


def catch_up(
    db: sqlite3.Connection,
    project: Project,
    files: Sequence[StoreFile],
    pages: Mapping[str, str],
    stamp: int,
) -> None:
    db.execute("BEGIN IMMEDIATE")
    update = _Update(db, project)
    update.take_files(files)
    update.take_pages(pages)
    update.write_rows()
    bad = [notice for [each] in db.execute("SELECT bad FROM files") for notice in json.loads(each)]
    db.execute("REPLACE INTO state (rowid, stamp, bad) VALUES (1, ?, ?)", (stamp, json.dumps(bad)))
    db.execute("COMMIT")


def events_of(db: sqlite3.Connection, tellings: Iterable[str]) -> dict[str, list[Event]]:
    events: defaultdict[str, list[Event]] = defaultdict(list)
    query = f"SELECT telling, body FROM events WHERE telling {_AMONG}"
    for telling, body in db.execute(query, (json.dumps(list(tellings)),)):
        events[telling].append(Event(*json.loads(body)))
    return events


def linked_to(db: sqlite3.Connection, tellings: Iterable[str]) -> set[str]:
    reached, new = set[str](), set(tellings)
    while new:
        reached |= new
        new = {
            b for [b] in db.execute(f"SELECT b FROM links WHERE a {_AMONG}", (json.dumps([*new]),))
        }
        new -= reached
    return reached


class _Update:
    def __init__(self, db: sqlite3.Connection, project: Project) -> None:
        self._db, self._project = db, project
        built = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'files'").fetchone()
        rows = db.execute("SELECT * FROM files") if built else ()
        self._held = {name: _Progress(*rest) for name, *rest in rows}
        self._changed: dict[str, Telling | None] = {}

    def take_files(self, files: Sequence[StoreFile]) -> None:
        """Read what was appended. After any other change, start again from nothing."""
        now = {file: f"{release()} {signature(file.path)}" for file in files}
        stale = {f: f.read() for f in files if self._before(f).signature != now[f]}
        same_files = {name for name in self._held if name[0] != "/"} == set(map(ascii, files))
        anew = not (same_files and all(_grew(f, d, self._before(f)) for f, d in stale.items()))
        if anew:
            for statement in (*(f"DROP TABLE IF EXISTS {t}" for t in _TABLES), *_SCHEMA.split(";")):
                self._db.execute(statement)
            self._held, stale = {}, {file: stale.get(file) or file.read() for file in files}
        new: defaultdict[str, list[Event]] = defaultdict(list)
        for file, data in stale.items():
            before = self._before(file)
            added, bad = data[before.size :], json.loads(before.bad)
            events = list(file_events(file, added, before.lines + 1, bad))
            for key, event in zip(self._insert(events), events, strict=True):
                new[key].append(event)
            crc, lines = zlib.crc32(added, before.crc), before.lines + added.count(b"\n")
            self._note(ascii(file), _Progress(now[file], len(data), crc, lines, json.dumps(bad)))
        if anew:  # Then these are all their events, and need not be read back.
            self._changed = {key: fold(events) for key, events in new.items()}
        else:
            self._fold(new)

    def take_pages(self, pages: Mapping[str, str]) -> None:
        """Read each knowledge file that has changed, or whose lessons have."""
        held = {name[1:]: each.signature for name, each in self._held.items() if name[0] == "/"}
        stale = {name for name in pages.keys() | held if held.get(name) != pages.get(name, "")}
        moved = f"SELECT DISTINCT page FROM learnings WHERE page NOT NULL AND telling {_AMONG}"
        stale |= {page for [page] in self._db.execute(moved, (json.dumps([*self._changed]),))}
        shown: defaultdict[str, set[str]] = defaultdict(set)
        for key, telling in self._changed.items():
            if telling and telling.here and (name := page_name(telling.said)):
                shown[name].add(key)
        penned, edits = set[str](), {}
        for name in stale | shown.keys():
            stored = self._db.execute(
                "SELECT telling FROM learnings WHERE page = ?", (storable(name),)
            )
            keys = shown[name] | {key for [key] in stored}
            self._fold([key for key in keys if key not in self._changed])
            said = (telling.said for key in sorted(keys) if (telling := self._changed[key]))
            bad: list[str] = []
            lessons = [each for each in said if page_name(each) == name]
            edits[name] = page_events(self._project, name, lessons, bad)
            gone = self._db.execute(
                "DELETE FROM events WHERE page = ? RETURNING telling", (storable(name),)
            )
            penned |= {key for [key] in gone}
            self._note(f"/{name}", _Progress(pages.get(name, ""), bad=json.dumps(bad)))
        for name, events in edits.items():
            penned.update(self._insert(events, name))
        self._fold(sorted(penned))

    def write_rows(self) -> None:
        self._fold(linked_to(self._db, self._changed) - self._changed.keys())
        for key in (key for key, telling in self._changed.items() if not telling):
            self._db.execute("DELETE FROM learnings WHERE telling = ?", (key,))
        for in_portfolio in (False, True):
            chosen = {
                each.said.id: each
                for each in filter(None, self._changed.values())
                if (each.said.layer == "portfolio") == in_portfolio
            }
            for member in members(list(chosen.values())):
                telling = chosen[member.learning.id]
                words = word_columns(member.learning, telling.learning)
                digest = zlib.crc32(ascii(words).encode())
                row = columns(member, telling) | {"digest": digest}
                same_words = "SELECT at FROM learnings WHERE telling = ? AND digest = ?"
                kept = self._db.execute(same_words, (row["telling"], digest)).fetchone()
                # The word index cannot forget, so new words get a new number.
                at = self._put("learnings", at=kept and kept[0], **row)
                self._put("bodies", at=at, body=member.learning.packed())
                if not kept:
                    self._put("words", rowid=at, **words)

    def _before(self, file: StoreFile) -> _Progress:
        return self._held.get(ascii(file), _Progress())

    def _note(self, name: str, progress: _Progress) -> None:
        self._db.execute("REPLACE INTO files VALUES (?,?,?,?,?,?)", (storable(name), *progress))

    def _insert(self, events: Sequence[Event], page: str | None = None) -> list[str]:
        keys = [event_key(event.id, event.layer) for event in events]
        rows = zip(keys, repeat(storable(page)), map(json.dumps, events))
        self._db.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)
        for key, event in zip(keys, events, strict=True):
            if event.name in ("repeats", "compared"):
                other = event_key(event.fields.get("of", event.id), event.layer)
                self._db.execute("REPLACE INTO links VALUES (?1, ?2), (?2, ?1)", (key, other))
        return keys

    def _fold(self, keys: Collection[str]) -> None:
        events = events_of(self._db, keys) if keys else {}
        self._changed |= {key: fold(events.get(key, ())) for key in dict.fromkeys(keys)}

    def _put(self, table: str, **values: Any) -> int | None:
        statement = (
            f"REPLACE INTO {table} ({','.join(values)}) VALUES ({','.join('?' * len(values))})"
        )
        return self._db.execute(statement, list(map(storable, values.values()))).lastrowid


def _grew(file: StoreFile, data: bytes, held: _Progress) -> bool:
    """Whether the file is what this release indexed, with whole lines added."""
    whole = not held.size or (file.layer != "skill" and data[held.size - 1 : held.size] == b"\n")
    same = zlib.crc32(memoryview(data)[: held.size]) == held.crc
    return whole and same and held.signature.startswith(release())
