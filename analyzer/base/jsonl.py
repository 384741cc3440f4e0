"""Our append-only files: one versioned JSON object a line."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from analyzer.base.conflicts import MARKER
from analyzer.base.encoding import decode_anyway
from analyzer.base.errors import LearnError, NewerFormatError
from analyzer.base.files import append_bytes

T = TypeVar("T")


def parse_rows(
    data: bytes,
    shown: str,
    build: Callable[[dict[str, Any]], T],
    bad: list[str],
    *,
    first: int = 1,
    newest: int = 1,
) -> Iterator[T]:
    """A line that `build` cannot take is named in `bad`, and stays on disk."""
    for number, line in enumerate(decode_anyway(data).split("\n"), first):
        if not line.strip():
            continue
        try:
            if MARKER.match(line):
                raise ValueError("it is a merge conflict marker. Delete it, and keep both sides")
            row = json.loads(line)
            if not isinstance(row, dict):
                raise TypeError("it is not an object")
            if isinstance(version := row.get("version"), int) and version > newest:
                raise NewerFormatError(f"{shown}:{number}", version)
            yield build(row)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            bad.append(f"{shown}:{number} was skipped and kept: {_cause(error)}.")


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError | RecursionError):
        return "it is not valid JSON"
    return f"it has no {error}" if isinstance(error, KeyError) else str(error)


def append_rows(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    lines = [json.dumps({"version": 1, **row}, ensure_ascii=False) for row in rows]
    if lines:
        with suppress(FileNotFoundError), path.open("rb") as file:
            if b"\0" in file.read(4):
                raise LearnError(f"{path} is saved as UTF-16. Save it as UTF-8 and run again.")
        append_bytes(path, "\n".join([*lines, ""]).encode("utf-8", "backslashreplace"))
