"""Finding outside programs without letting a repository supply them."""

import os
from functools import cache
from pathlib import Path


def find_program(name: str) -> str | None:
    """On PATH, but never in the working folder, which `.` or Windows would search."""
    return _find(name, os.environ.get("PATH", os.defpath))


@cache
def _find(name: str, path: str) -> str | None:
    endings = os.environ.get("PATHEXT", ".EXE").split(";") if os.name == "nt" else [""]
    folders = filter(Path.is_absolute, map(Path, path.split(os.pathsep)))
    files = (folder / (name + ending) for folder in folders for ending in endings)
    return next((str(f) for f in files if os.access(f, os.X_OK) and f.is_file()), None)
