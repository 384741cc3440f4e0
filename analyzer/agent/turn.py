"""One hook event, and what comes of it."""

from typing import Any

from analyzer.agent.session import Session
from analyzer.agent.triage import session_name
from analyzer.base.config import read_config
from analyzer.base.errors import LearnError
from analyzer.base.project import Project

HookEvent = dict[str, Any]
# Installed hooks are given 30 seconds.
_LOCK_SECONDS = 3.0


class Turn:
    def __init__(self, event: HookEvent, root: str, *, auto_rules: bool) -> None:
        self.event, self.auto_rules = event, auto_rules
        self.project = Project.find(root)
        self.project.lock_seconds = _LOCK_SECONDS
        self.session = Session(session_name(event))
        self.problems: list[str] = []
        """For the user: what could not be read."""
        self.denied = False
        self._switches: dict[str, str] = {}
        try:
            self._switches = read_config(self.project).get("hooks", {})
        except LearnError as error:
            self.problems.append(str(error))

    def is_on(self, switch: str) -> bool:
        return self._switches.get(switch, "on").lower() not in ("off", "false", "no")
