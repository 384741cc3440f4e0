"""Reading with limits, and writing so that a file is always whole: old or new."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from analyzer.base import limits
from analyzer.base.errors import LearnError, UnreadableError


def read_bytes(path: Path, shown: str, limit: int = limits.DOCUMENT_BYTES) -> bytes | None:
    """None if there is no such file."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise LearnError(f"{shown} is not a regular file. Move it out of the way.")
        if status.st_size > limit:
            raise LearnError(f"{shown} is larger than {limit / 1e6:.0f} MB. Split or shorten it.")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UnreadableError(shown, error) from None


def write_bytes(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Replace a file in one step, keeping its mode. `path` must have its links resolved."""
    temporary = path.with_name(f".learn-{os.urandom(6).hex()}.tmp")
    try:
        try:
            mode = stat.S_IMODE(path.stat().st_mode)
        except FileNotFoundError:
            mode = None
            path.parent.mkdir(parents=True, exist_ok=True)
        if mode is not None and not os.access(path, os.W_OK):
            raise PermissionError(0, "it is read-only")
        with temporary.open("xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(data)
            # A power cut must not swap somebody's file for an empty one; a new file risks nothing.
            if durable and mode is not None:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(path)
    except BaseException as error:
        with suppress(OSError):
            temporary.unlink()
        if isinstance(error, OSError):
            raise cannot_write(path, error) from None
        raise


def sweep(folder: Path) -> None:
    """Remove what a killed run left half written. Call it under the project's lock."""
    for leftover in folder.glob(".learn-*.tmp"):
        with suppress(OSError):
            leftover.unlink()


def append_bytes(path: Path, data: bytes) -> None:
    """Add whole lines, under the caller's lock. A torn last line stays on a line of its own."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab+", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            if size:
                file.seek(-1, os.SEEK_END)
                data = data if file.read(1) == b"\n" else b"\n" + data
            try:
                left = memoryview(data)
                while left:
                    left = left[file.write(left) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError) -> LearnError:
    return LearnError(
        f"Cannot write {path}: {error.strerror}. The file is as it was; mend that and run again."
    )


def signature(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does; empty if it is missing."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
