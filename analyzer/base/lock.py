"""One writer at a time. The system lets go of the lock if we are killed."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from analyzer.base.errors import LearnError

LOCK_SECONDS = 60.0


@contextmanager
def lock(folder: Path, seconds: float = LOCK_SECONDS) -> Iterator[None]:
    """On the folder itself: it needs no file, so an agent's sandbox and every user can take it."""
    deadline = time.monotonic() + seconds
    while True:
        with _attempt(folder) as held:
            if held:
                yield
                return
        if time.monotonic() > deadline:
            raise LearnError(f"Another `learn` has held {folder} for {seconds:.0f} s. Try again.")
        time.sleep(0.02)


if sys.platform == "win32":  # It cannot lock a folder.

    @contextmanager
    def _attempt(folder: Path) -> Iterator[bool]:
        from filelock import FileLock, Timeout

        from analyzer.base.evidence import fingerprint
        from analyzer.base.home import home

        try:
            held = FileLock(home() / "locks" / fingerprint(str(folder))).acquire(blocking=False)
        except Timeout:
            yield False
        else:
            with held:
                yield True

else:

    @contextmanager
    def _attempt(folder: Path) -> Iterator[bool]:
        import fcntl

        handle = os.open(folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield False
            else:
                yield True
        finally:
            os.close(handle)
