"""Put the skill and the hooks into a project, and take exactly those out again."""

import json
import os
import re
import shlex
import shutil
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from analyzer.agent import settings
from analyzer.base.encoding import Saved
from analyzer.base.errors import LearnError
from analyzer.base.evidence import fingerprint
from analyzer.base.files import write_bytes
from analyzer.base.git import Git
from analyzer.base.project import Project
from analyzer.base.templates import Templates

SETTINGS = ".claude/settings.local.json"
SKILLS = {"claude": ".claude/skills", "codex": ".agents/skills"}
_SEAL = re.compile(r"<!-- Written by `learn install` \((\w+)\)\. -->\n")
_NO_SETTINGS = "{}\n"


class Installer:
    def __init__(self, project: Project, *, dry_run: bool) -> None:
        self._project, self._dry_run = project, dry_run
        self.changes: list[tuple[str, str]] = []
        """(what happened, path)."""
        self.notices: list[str] = []
        # What was there before us, so that uninstalling can leave it as it was.
        self._footprint_path = project.private_folder / f"install-{project.tree_key}.json"
        self._footprint: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._footprint = json.loads(self._footprint_path.read_bytes())

    def install(self, agent: str, name: str, *, auto_rules: bool, capture: bool) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,63}", name):
            raise LearnError(f"'{name}' cannot name a skill. Use lower-case letters, digits and -.")
        with self._project.lock(dry_run=self._dry_run):
            path = f"{SKILLS[agent]}/{name}/SKILL.md"
            writes = {path: self._skill(path, agent, name)}
            if agent == "claude":
                writes[SETTINGS] = self._hooked_settings(auto_rules, capture)
            writes = {path: data for path, data in writes.items() if data is not None}
            folders = {str(f) for p in writes for f in PurePosixPath(p).parents}
            new = [folder for folder in folders if not (self._project.root / folder).exists()]
            self._footprint["folders"] = sorted({*new, *self._footprint.get("folders", ())})
            if writes and not self._dry_run:
                write_bytes(self._footprint_path, json.dumps(self._footprint).encode())
            for path, data in writes.items():
                self._put(path, data)
        self._warn(agent, name)

    def uninstall(self, agent: str | None, name: str | None) -> None:
        with self._project.lock(dry_run=self._dry_run):
            saved = self._settings() if agent != "codex" else None
            kept = [path for each in SKILLS for path in self._our_skills(each)]
            for path in list(kept):
                if (agent and not path.startswith(SKILLS[agent])) or (
                    name and f"/{name}/" not in path
                ):
                    continue
                kept.remove(path)
                if _untouched(self._project.read_text(path) or ""):
                    self._put(path, None)
                else:
                    self.notices.append(f"{path} has been edited, so it is left in place.")
            if saved and not any(path.startswith(SKILLS["claude"]) for path in kept):
                self._restore_settings(saved)
            if not self._dry_run:
                for folder in sorted(self._footprint.get("folders", ()), reverse=True):
                    with suppress(OSError):
                        self._project.path(folder).rmdir()
                if not kept:
                    self._footprint_path.unlink(missing_ok=True)

    def _skill(self, path: str, agent: str, name: str) -> bytes | None:
        body = Templates(self._project, {}).render("skill.md.j2", name=name, agent=agent)
        text = f"{body}\n<!-- Written by `learn install` ({fingerprint(body.strip())}). -->\n"
        current = (self._project.read_text(path) or "").replace("\r\n", "\n")
        if current and not _SEAL.search(current):
            raise LearnError(f"{path} is another skill, and was left alone. Choose another --name.")
        if current and not _untouched(current):
            self.notices.append(
                f"{path} has been edited, so it is kept. Delete it to get ours back."
            )
            return None
        return None if current == text else text.encode()

    def _our_skills(self, agent: str) -> list[str]:
        paths = (p for p in self._project.markdown_in(SKILLS[agent]) if p.endswith("/SKILL.md"))
        return [
            p
            for p in paths
            if _SEAL.search((self._project.read_text(p) or "").replace("\r\n", "\n"))
        ]

    def _settings(self) -> Saved | None:
        saved = self._project.read(SETTINGS)
        try:
            fault = settings.shape_fault(json.loads(saved.text)) if saved else None
        except (ValueError, RecursionError) as error:
            fault = str(error)
        if fault:
            raise LearnError(f"{SETTINGS} is not valid settings ({fault}). Mend it and run again.")
        return saved

    def _hooked_settings(self, auto_rules: bool, capture: bool) -> bytes | None:
        saved, program = self._settings(), _program()
        if not (saved and settings.has_ours(saved.text)):
            self._footprint["settings"] = saved and saved.text
        quoted = f'"{program}"' if os.name == "nt" else shlex.quote(program)
        entries = settings.hook_entries(
            f"{quoted} hook{' --auto-rules' * auto_rules}", capture=capture
        )
        original = self._footprint.get("settings") or _NO_SETTINGS
        text = settings.with_ours(saved.text if saved else _NO_SETTINGS, entries, program, original)
        return None if saved and text == saved.text else (saved or Saved("")).encode(text)

    def _restore_settings(self, saved: Saved) -> None:
        if not settings.has_ours(saved.text):
            return
        original = self._footprint.get("settings")
        text = settings.without_ours(saved.text, original or _NO_SETTINGS)
        as_it_was = json.loads(text) == json.loads(original or _NO_SETTINGS)
        restored = original if as_it_was else text
        self._put(SETTINGS, None if restored is None else saved.encode(restored))

    def _put(self, path: str, data: bytes | None) -> None:
        real = self._project.path(path)
        self.changes.append(
            ("removed" if data is None else "updated" if real.exists() else "created", path)
        )
        if self._dry_run:
            return
        if data is None:
            real.unlink()
            if path != SETTINGS and not any(real.parent.iterdir()):
                real.parent.rmdir()
        else:
            self._project.write(path, data)

    def _warn(self, agent: str, name: str) -> None:
        config = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
        personal = (config / "skills" if agent == "claude" else Path.home() / SKILLS[agent]) / name
        if (personal / "SKILL.md").exists() and not personal.is_relative_to(self._project.root):
            self.notices.append(
                f"Your personal skill {personal} will hide this one. Choose another --name."
            )
        if agent == "codex" and not shutil.which("learn"):
            self.notices.append(
                f"`learn` is not on PATH. Set LEARN_BIN={_program()} where Codex runs."
            )
        git = Git.at(self._project.root) if agent == "claude" and self.changes else None
        if git and not git.ignores(SETTINGS):
            self.notices.append(f"{SETTINGS} holds a path of this machine. Add it to .gitignore.")


def _untouched(text: str) -> bool:
    text = text.replace("\r\n", "\n")
    seal = _SEAL.search(text)
    return seal is not None and seal[1] == fingerprint(_SEAL.sub("", text).strip())


def _program() -> str:
    """This very `learn`, which the agent's PATH may not have."""
    folders = (sysconfig.get_path("scripts"), str(Path(sys.argv[0]).absolute().parent))
    program = shutil.which("learn", path=os.pathsep.join(folders)) or shutil.which("learn")
    if not program:
        raise LearnError("The `learn` command was not found. Install the package with pip first.")
    return str(Path(program).absolute())
