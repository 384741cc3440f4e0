"""The user's own folder: private stores and caches."""

import os
import sys
import zlib
from functools import cache
from importlib import import_module
from pathlib import Path

import analyzer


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
