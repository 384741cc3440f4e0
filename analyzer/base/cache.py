"""Values kept between runs. Losing or damaging one only costs time."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from analyzer.base.errors import LearnError
from analyzer.base.files import write_bytes
from analyzer.base.home import home, release

T = TypeVar("T")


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
