"""Which agents a project or its user has. It looks at files, and runs no agent."""

import os
from pathlib import Path

from analyzer.agent.agents import AGENTS, Agent
from analyzer.base.project import HARNESS, Project


def agents_in_use(project: Project) -> dict[str, str]:
    """Each agent's name, and the file or folder that shows it: the project's, else the user's."""
    signs = {name: _sign(project, agent) for name, agent in AGENTS.items()}
    return {name: sign for name, sign in signs.items() if sign}


def personal_skills(agent: Agent) -> Path:
    return Path(agent.personal_skills.format(home=Path.home(), user_folder=_user_folder(agent)))


def _user_folder(agent: Agent) -> Path:
    return Path(os.environ.get(agent.user_folder_variable) or Path.home() / agent.user_folder)


def _sign(project: Project, agent: Agent) -> str | None:
    # We write harness.json into .claude whichever agent is used, so it shows nothing.
    harness = project.root / HARNESS
    places = {sign: project.root / sign for sign in agent.signs}
    places[str(_user_folder(agent))] = _user_folder(agent)
    for shown, place in places.items():
        try:
            if place.is_file() or set(place.iterdir()) != {harness}:
                return shown
        except OSError:
            continue
    return None
