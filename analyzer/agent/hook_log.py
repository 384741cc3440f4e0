"""Where a hook's failures go, since it must exit 0."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from analyzer.base.home import home

_KEPT_BYTES = 100_000


def log_path() -> Path:
    return home() / "hook.log"


def log_failure(where: str, error: BaseException) -> None:
    with suppress(OSError):
        path = log_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _KEPT_BYTES:
            path.replace(path.with_suffix(".log.1"))
        cause = " ".join(f"{where}: {type(error).__name__}: {error}".split())[:500]
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(f"{datetime.now(UTC):%Y-%m-%d %H:%M} {cause}\n")


def failures() -> list[str]:
    try:
        return log_path().read_text(encoding="utf-8", errors="replace").split("\n")[:-1]
    except OSError:
        return []
