"""Values as the index holds them."""

import zlib
from typing import Any


def storable(value: Any) -> Any:
    """SQLite refuses a lone surrogate, which a file name may hold."""
    unusual = isinstance(value, str) and not value.isascii()
    return value.encode("utf-8", "replace").decode() if unusual else value


def event_key(id: str, layer: str) -> str:
    """The portfolio's ids are its own; every other layer shares the project's."""
    return str(storable(f"portfolio {id}" if layer == "portfolio" else id))


def text_hash(text: str) -> int:
    """Narrows a look-up to a row or two; the caller compares the text itself."""
    return zlib.crc32(text.encode("utf-8", "backslashreplace"))
