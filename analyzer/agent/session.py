"""What one agent has been told since its context began."""

import os
import time
from contextlib import suppress

from analyzer.base.home import home

_KEPT_SECONDS = 14 * 24 * 3600


class Session:
    def __init__(self, name: str) -> None:
        """With no name, nothing is remembered."""
        self._path = home() / "cache" / "sessions" / name if name else None
        self._known: set[str] = set()
        with suppress(OSError, ValueError):
            self._known = (
                set(self._path.read_text(encoding="ascii").split("\n")) if self._path else set()
            )

    def __contains__(self, key: str) -> bool:
        return ascii(key) in self._known

    def remember(self, *keys: str) -> bool:
        """Whether the next event will know. Hooks run side by side, so it only appends."""
        self._known.update(map(ascii, keys))
        with suppress(OSError):
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("a", encoding="ascii") as file:
                    file.write("".join(f"{key!a}\n" for key in keys))
                return True
        return False

    def start_afresh(self) -> None:
        """After a compaction the agent knows nothing, but the user still does."""
        self._known = {key for key in self._known if key.startswith(("'user ", '"user '))}
        with suppress(OSError):
            if self._path:
                for old in os.scandir(self._path.parent):
                    if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                        (self._path.parent / old.name).unlink()
                self._path.write_text("".join(f"{key}\n" for key in self._known), encoding="ascii")
