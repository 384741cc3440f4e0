"""reviews.jsonl: the edits that were applied, and what a model has looked at."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from analyzer.base import limits
from analyzer.base.files import read_bytes
from analyzer.base.jsonl import parse_rows
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.review.edits import OPS, Edit, Target
from analyzer.review.kinds import KINDS
from analyzer.review.passages import Passage
from analyzer.store.model import stamp

REVIEWS = f"{KNOWLEDGE}/reviews.jsonl"
Row = dict[str, Any]


class ReviewLog:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.notices: list[str] = []
        self._rows: defaultdict[str, dict[str, Row]] = defaultdict(dict)
        self._new: list[Row] = []
        data = read_bytes(project.path(REVIEWS), REVIEWS, limits.IMPORT_BYTES) or b""
        for row in parse_rows(data, REVIEWS, _checked, self.notices):
            self._rows[row["campaign"]][_key(row)] = row

    def edits(self, slug: str) -> list[Edit]:
        """By their time and not by position: a union merge interleaves two branches' lines."""
        rows = sorted(self._rows[slug].items(), key=lambda each: (each[1]["at"], each[0]))
        return [_edit(row) for _, row in rows if "op" in row]

    def has(self, slug: str) -> bool:
        return bool(self._rows[slug])

    def pages_read(self, slug: str, digest: str) -> set[tuple[int, int]]:
        """Each page with the number of pages that the sources were cut into."""
        rows = self._rows[slug].values()
        return {(row["page"], row["pages"]) for row in rows if row.get("read") == digest}

    def is_read(self, slug: str, digest: str) -> bool:
        read = self.pages_read(slug, digest)
        return any(all((at + 1, of) in read for at in range(of)) for _, of in read)

    @property
    def offered(self) -> set[str]:
        """The failures for which a model has been asked for a guard."""
        return {
            id for rows in self._rows.values() for r in rows.values() for id in r.get("offered", ())
        }

    def note_edits(self, slug: str, edits: Iterable[Edit]) -> None:
        for edit in edits:
            listed = {
                "targets": [each._asdict() for each in edit.targets],
                "passages": [each._asdict() for each in edit.passages],
            }
            self._note(slug, edit._asdict() | listed)

    def note_read(self, slug: str, digest: str, page: int, pages: int) -> None:
        if (page, pages) not in self.pages_read(slug, digest):
            self._note(slug, {"read": digest, "page": page, "pages": pages})

    def note_offered(self, ids: Sequence[str]) -> None:
        if new := sorted(set(ids) - self.offered):
            self._note("", {"offered": new})

    def carry_over(self, former: Mapping[str, str]) -> None:
        """From each renamed campaign's old slug to its new one."""
        for slug, old in former.items():
            for row in (each | {"campaign": slug} for each in self._rows[old].values()):
                if _key(row) not in self._rows[slug]:
                    self._rows[slug][_key(row)] = row
                    self._new.append(row)

    def save(self) -> None:
        """Call it under the project's lock."""
        self._project.append(REVIEWS, self._new)
        self._new = []

    def _note(self, slug: str, fields: Row) -> None:
        known = (datetime.fromisoformat(each["at"]) for each in self._rows[slug].values())
        time = max([datetime.now(UTC), *(each + timedelta(milliseconds=1) for each in known)])
        row = {"campaign": slug, "at": stamp(time), **fields}
        self._rows[slug][_key(row)] = row
        self._new.append(row)


def _key(row: Row) -> str:
    return json.dumps({key: row[key] for key in row if key != "version"}, sort_keys=True)


def _edit(row: Row) -> Edit:
    return Edit(
        row["op"],
        row["kind"],
        tuple(Target(**each) for each in row["targets"]),
        row["fields"],
        tuple(Passage(**each) for each in row["passages"]),
        row["suggestion"] is True,
    )


def _checked(row: Row) -> Row:
    """A person may have edited the line. The schema says the same, but is slow to load."""
    texts, numbers = [row["campaign"]], list[object]()
    if not datetime.fromisoformat(row["at"]).tzinfo:
        raise ValueError("its time has no zone")
    if "op" in row:
        edit = _edit(row)
        if edit.op not in OPS or edit.kind not in KINDS or not edit.targets:
            raise ValueError("its op or kind is unknown, or it has no target")
        name, *others = KINDS[edit.kind].fields
        is_whole = edit.fields.get(name, edit.op != "add") and (edit.passages or edit.op != "add")
        if (
            not is_whole
            or edit.fields.keys() - {name, *others}
            or not all(t.id for t in edit.targets)
        ):
            raise ValueError(f"it does not make a whole {edit.kind}")
        texts += (text for each in edit.targets for text in each)
        texts += (text or "" for text in edit.fields.values())
        texts += (text for each in edit.passages for text in (each.path, each.digest, each.quote))
        numbers += (line for each in edit.passages for line in (each.start, each.end, each.lead))
    elif "read" in row:
        numbers += (row["page"], row["pages"])
    else:
        texts += row["offered"]
    if not (all(isinstance(t, str) for t in texts) and all(type(n) is int for n in numbers)):
        raise ValueError("a field has the wrong type")
    return row
