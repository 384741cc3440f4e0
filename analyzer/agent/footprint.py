"""What a project had before our install, kept privately so that uninstalling can restore it."""

import json
from contextlib import suppress
from typing import Any

from analyzer.base.files import write_bytes
from analyzer.base.project import Project


class Footprint:
    def __init__(self, project: Project) -> None:
        self._path = project.private_folder / f"install-{project.tree_key}.json"
        saved: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            saved = dict(json.loads(self._path.read_bytes()))
        self.folders: set[str] = set(saved.get("folders", ()))
        """Those that we made."""
        # The first release had hooks for Claude Code alone, and kept its file under `settings`.
        self.originals: dict[str, str | None] = saved.get(
            "originals", {"claude": saved.get("settings")}
        )
        """By agent: the text of its hooks file, or None if it had none."""
        self.inherited: dict[str, list[str]] = saved.get("inherited", {})
        """By agent: the choices that an upgrade took over."""

    def save(self) -> None:
        saved = {
            "folders": sorted(self.folders),
            "originals": self.originals,
            "inherited": self.inherited,
        }
        write_bytes(self._path, json.dumps(saved).encode())

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)
