"""The tail of a log, read from its end so that the log's size does not matter."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import BinaryIO

from analyzer.base import limits
from analyzer.base.encoding import decode, sniff
from analyzer.base.errors import LearnError
from analyzer.base.project import Project

_BLOCK = 1 << 16
_HEAD = 1 << 12


def lines_backwards(
    project: Project, relative: str, holding: Sequence[str] = (), within: int | None = None
) -> Iterator[str]:
    """The lines with text, newest first. Or those `holding` a word, `within` so many of the end."""
    path = project.path(relative)
    if not path.is_file():
        return
    try:
        with path.open("rb") as file:
            encoding, bom = sniff(file.read(_HEAD))
            newline = "\n".encode(encoding)
            wanted = re.compile(b"|".join(re.escape(word.encode(encoding)) for word in holding))
            lines = islice(_split_backwards(file, len(bom), newline), within)
            for line in filter(wanted.search, lines):
                with suppress(LearnError, UnicodeDecodeError):
                    # A log's first lines may be ASCII, which settles nothing for the later ones.
                    text = line.decode(encoding) if newline[1:] else decode(line, relative).text
                    if text := text.strip():
                        yield text
    except OSError as error:
        raise LearnError(f"Cannot read {relative}: {error.strerror}.") from None


def _split_backwards(file: BinaryIO, start: int, newline: bytes) -> Iterator[bytes]:
    at, rest = file.seek(0, 2), b""
    while at > start:
        size = min(_BLOCK, at - start)
        at = file.seek(at - size)
        rest, *lines = (file.read(size) + rest).split(newline)
        yield from reversed(lines)
        rest = rest[: limits.TELEMETRY_LINE_BYTES]  # Cut short, it is skipped as broken JSON.
    yield rest
