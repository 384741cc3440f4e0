"""Values kept between runs. Losing or damaging one only costs time."""

import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import analyzer
from analyzer.model.errors import LearnError
from analyzer.system.files import write_bytes
from analyzer.system.home import home

T = TypeVar("T")


@cache
def release() -> str:
    """Changes with the code and data that cached values come from, even within one version."""
    code = Path(analyzer.__file__).parent
    folders = [code / layer for layer in ("model", "parse", "extract", "memory", "formats")]
    files = [path for folder in folders for path in folder.glob("*.py")]
    files += Path(import_module("analyzer.builtin_rules").__path__[0]).glob("*.yaml")
    stamps = sorted((path.name, path.stat().st_mtime_ns) for path in files)
    return f"{analyzer.__version__}-{zlib.crc32(repr((stamps, sys.version)).encode()):08x}"


def load(name: str, key: object) -> Any:
    """None unless it was saved whole, by this release and under this key."""
    with suppress(OSError):
        data = (home() / "cache" / name).read_bytes()
        body = memoryview(data)[8:]
        if data[:8] == _seal(key, body):
            return pickle.loads(body)
    return None


def save(name: str, key: object, value: object) -> None:
    body = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    with suppress(LearnError):
        write_bytes(home() / "cache" / name, _seal(key, body) + body, durable=False)


def cached(name: str, key: object, build: Callable[[], T]) -> T:
    value: T | None = load(name, key)
    if value is None:
        value = build()
        save(name, key, value)
    return value


def _seal(key: object, body: bytes | memoryview) -> bytes:
    return b"%08x" % zlib.crc32(body, zlib.crc32(ascii((release(), key)).encode()))
