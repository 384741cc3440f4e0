"""The user's own folder: private stores, caches and locks."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from analyzer.model.errors import LearnError

_LOCK_SECONDS = 60.0


def home() -> Path:
    if chosen := os.environ.get("LEARN_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("campaign-learn", appauthor=False)


@contextmanager
def lock(name: str, seconds: float = _LOCK_SECONDS) -> Iterator[None]:
    """Held across processes, and let go by the system if we are killed."""
    from filelock import FileLock, Timeout

    path = home() / "locks" / f"{name}.lock"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(path, timeout=seconds).acquire()
    except Timeout:
        raise LearnError(
            f"Another `learn` has held {path} for {seconds:.0f} s. Try again."
        ) from None
    except OSError as error:
        raise LearnError(
            f"Cannot write {path}: {error.strerror}. Set LEARN_HOME to a folder that you can write."
        ) from None
    with held:
        yield
