"""Put the skill and the hooks into a project, and take exactly those out again."""

import json
import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from analyzer.agent import settings
from analyzer.agent.agents import AGENTS, Agent
from analyzer.agent.footprint import Footprint
from analyzer.agent.presence import personal_skills
from analyzer.base.encoding import Saved
from analyzer.base.errors import LearnError
from analyzer.base.evidence import fingerprint
from analyzer.base.git import Git
from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.project import Project
from analyzer.base.templates import Templates

_SEAL = lazy_regex(r"<!-- Written by `learn install` \((\w+)\)\. -->\n")
_SKILL_NAME = lazy_regex(r"[a-z0-9][a-z0-9-]{0,63}")
_NO_SETTINGS = "{}\n"
_Given = dict[str, bool | None]


class Installer:
    def __init__(self, project: Project, *, dry_run: bool) -> None:
        self._project, self._dry_run = project, dry_run
        self.changes: list[tuple[str, str]] = []
        """(what happened, path)."""
        self.notices: list[str] = []
        self._footprint = Footprint(project)

    def install(
        self,
        agent_name: str,
        name: str | None = None,
        *,
        auto_rules: bool | None = None,
        capture: bool | None = None,
        afresh: bool = False,
    ) -> None:
        """What is None stays as it is installed, except that `afresh` turns such choices off."""
        if name is not None and not _SKILL_NAME.fullmatch(name):
            raise LearnError(f"'{name}' cannot name a skill. Use lower-case letters, digits and -.")
        agent = AGENTS[agent_name]
        given = {settings.AUTO_RULES: auto_rules, settings.CAPTURE: capture}
        with self._project.lock(dry_run=self._dry_run):
            skills = [] if name else self._our_skills(agent)
            skills = skills or [f"{agent.skills}/{name or 'learn'}/SKILL.md"]
            writes = {path: self._skill(path, agent) for path in skills}
            writes[agent.hooks_file] = self._hooked_settings(agent, given, afresh)
            writes = {path: data for path, data in writes.items() if data is not None}
            self._footprint.folders |= self._new_folders(writes)
            if writes and not self._dry_run:
                self._footprint.save()
            for path, data in writes.items():
                self._put(path, data)
        self._warn_of_skills(agent, skills)
        if agent.hooks_file in writes:
            self._warn_of_hooks(agent)

    def uninstall(self, agent_name: str | None, name: str | None) -> None:
        agents = [AGENTS[agent_name]] if agent_name else list(AGENTS.values())
        with self._project.lock(dry_run=self._dry_run):
            # Both files are read first, so that a broken one stops us before any change.
            for agent, saved in [(agent, self._settings(agent)) for agent in agents]:
                skills = self._our_skills(agent)
                leaving = [path for path in skills if name in (None, _skill_name(path))]
                for path in leaving:
                    self._remove_skill(path)
                if saved and leaving == skills:
                    self._restore_settings(agent, saved)
            if not self._dry_run:
                for folder in sorted(self._footprint.folders, reverse=True):
                    with suppress(OSError):
                        self._project.path(folder).rmdir()
                if not any(self._is_hooked(a) or self._our_skills(a) for a in AGENTS.values()):
                    self._footprint.delete()

    def _skill(self, path: str, agent: Agent) -> bytes | None:
        body = Templates(self._project, {}).render(
            "skill.md.j2", name=_skill_name(path), agent=agent.name
        )
        text = f"{body}\n<!-- Written by `learn install` ({fingerprint(body.strip())}). -->\n"
        current = self._skill_text(path)
        if current and not _SEAL.search(current):
            raise LearnError(f"{path} is another skill, and was left alone. Choose another --name.")
        if current and not _untouched(current):
            self.notices.append(
                f"{path} has been edited, so it is kept. Delete it to get ours back."
            )
            return None
        return None if current == text else text.encode()

    def _skill_text(self, path: str) -> str:
        return (self._project.read_text(path) or "").replace("\r\n", "\n")

    def _our_skills(self, agent: Agent) -> list[str]:
        paths = (p for p in self._project.markdown_in(agent.skills) if p.endswith("/SKILL.md"))
        return [path for path in paths if self._is_sealed(path)]

    def _is_sealed(self, path: str) -> bool:
        try:
            return bool(_SEAL.search(self._skill_text(path)))
        except LearnError:  # Somebody else's skill, such as a link to one outside the project.
            return False

    def _remove_skill(self, path: str) -> None:
        if _untouched(self._skill_text(path)):
            self._put(path, None)
        else:
            self.notices.append(f"{path} has been edited, so it is left in place.")

    def _settings(self, agent: Agent) -> Saved | None:
        path = agent.hooks_file
        saved = self._project.read(path)
        try:
            fault = settings.shape_fault(json.loads(saved.text)) if saved else None
        except (ValueError, RecursionError) as error:
            fault = str(error)
        if fault:
            raise LearnError(f"{path} is not valid settings ({fault}). Mend it and run again.")
        return saved

    def _is_hooked(self, agent: Agent) -> bool:
        """Yes, if its file cannot be read."""
        try:
            saved = self._settings(agent)
        except LearnError:
            return True
        return saved is not None and settings.has_ours(saved.text)

    def _hooked_settings(self, agent: Agent, given: _Given, afresh: bool) -> bytes | None:
        saved, program = self._settings(agent), _program()
        text = saved.text if saved else _NO_SETTINGS
        if not settings.has_ours(text):
            self._footprint.originals[agent.name] = saved.text if saved else None
        original = self._footprint.originals.get(agent.name) or _NO_SETTINGS
        quoted = f'"{program}"' if os.name == "nt" else shlex.quote(program)
        entries = settings.hook_entries(agent, quoted, self._choices(agent, text, given, afresh))
        text = settings.with_hooks(text, entries, original)
        if agent.sets_environment:
            text = settings.with_program(text, program, original)
        return None if saved and text == saved.text else (saved or Saved("")).encode(text)

    def _choices(self, agent: Agent, text: str, given: _Given, afresh: bool) -> set[str]:
        """An upgrade keeps the older install's choices, and so does every install after it."""
        unsaid = {choice for choice in settings.choices_in(text) if given[choice] is None}
        inherited = self._footprint.inherited
        if settings.lacks_events(text, agent):
            inherited[agent.name] = sorted(unsaid)
        kept = unsaid.intersection(inherited.get(agent.name, ())) if afresh else unsaid
        self.notices += (
            f"Kept --{choice}. `learn install --agent {agent.name} --no-{choice}` turns it off."
            if choice in kept
            else f"--{choice} was not given this time, so it is now off."
            for choice in sorted(unsaid)
        )
        return kept | {choice for choice in given if given[choice]}

    def _restore_settings(self, agent: Agent, saved: Saved) -> None:
        if not settings.has_ours(saved.text):
            return
        original = self._footprint.originals.get(agent.name)
        text = settings.without_hooks(saved.text, original or _NO_SETTINGS)
        if agent.sets_environment:
            text = settings.without_program(text, original or _NO_SETTINGS)
        as_it_was = json.loads(text) == json.loads(original or _NO_SETTINGS)
        restored = original if as_it_was else text
        self._put(agent.hooks_file, None if restored is None else saved.encode(restored))

    def _new_folders(self, paths: Iterable[str]) -> set[str]:
        folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents}
        for folder in folders:
            if (self._project.root / folder).is_file():
                raise LearnError(f"{folder} is a file where a folder belongs. Move it away.")
        return {folder for folder in folders if not (self._project.root / folder).exists()}

    def _put(self, path: str, data: bytes | None) -> None:
        real = self._project.path(path)
        self.changes.append(
            ("removed" if data is None else "updated" if real.exists() else "created", path)
        )
        if self._dry_run:
            return
        if data is None:
            real.unlink()
            if real.name == "SKILL.md" and not any(real.parent.iterdir()):
                real.parent.rmdir()
        else:
            self._project.write(path, data)

    def _warn_of_skills(self, agent: Agent, skills: list[str]) -> None:
        for personal in (personal_skills(agent) / _skill_name(path) for path in skills):
            if (personal / "SKILL.md").exists() and not personal.is_relative_to(self._project.root):
                self.notices.append(
                    f"Your personal skill {personal} will hide this one. Choose another --name."
                )
        if not agent.sets_environment and not shutil.which("learn"):
            self.notices.append(
                f"`learn` is not on PATH. Set LEARN_BIN={_program()} where {agent.title} runs."
            )

    def _warn_of_hooks(self, agent: Agent) -> None:
        path, git = agent.hooks_file, Git.at(self._project.root)
        if git and not git.ignores(path):
            advice = (
                "Git tracks it, so keep the `learn hook` entries out of your commits."
                if path in git.listed("--cached")
                else "Add it to .gitignore."
            )
            self.notices.append(f"{path} holds a path of this machine. {advice}")
        main_tree = self._project.work_trees[0]
        if agent.hooks_from_main_tree and main_tree != self._project.root:
            self.notices.append(
                f"In this work tree {agent.title} runs the hooks of {main_tree}. Install there too."
            )
        if agent.trust_advice:
            self.notices.append(agent.trust_advice)


def _skill_name(path: str) -> str:
    return PurePosixPath(path).parent.name


def _untouched(text: str) -> bool:
    seal = _SEAL.search(text)
    return seal is not None and seal[1] == fingerprint(_SEAL.sub("", text).strip())


def _program() -> str:
    """This very `learn`, which the agent's PATH may not have."""
    folders = (sysconfig.get_path("scripts"), str(Path(sys.argv[0]).absolute().parent))
    program = shutil.which("learn", path=os.pathsep.join(folders)) or shutil.which("learn")
    if not program:
        raise LearnError("The `learn` command was not found. Install the package with pip first.")
    return str(Path(program).absolute())
