"""The user's own folder: private stores, caches and locks."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path

import analyzer
from analyzer.base.errors import LearnError

_LOCK_SECONDS = 60.0


def home() -> Path:
    if chosen := os.environ.get("LEARN_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("campaign-learn", appauthor=False)


@cache
def release() -> str:
    """Changes with the code and data that cached values come from, even within one version."""
    folders = [*analyzer.__path__, *import_module("analyzer.builtin_rules").__path__]
    stamps = []
    for folder in folders:
        for each in os.scandir(folder):
            if each.is_file():
                stamps.append((each.name, each.stat().st_mtime_ns))
            elif each.name != "__pycache__":
                folders.append(each.path)
    changed = zlib.crc32(repr((sorted(stamps), sys.version)).encode())
    return f"{analyzer.__version__}-{changed:08x}"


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
