"""`learn install` and `learn uninstall`."""

from argparse import Namespace

from analyzer.agent.install import Installer
from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json


def run(arguments: Namespace) -> int:
    installer = Installer(Project.find(arguments.project), dry_run=arguments.dry_run)
    agent, name = arguments.agent, arguments.name
    if arguments.installing:
        installer.install(
            agent, name, auto_rules=arguments.auto_rules, capture=arguments.capture, afresh=True
        )
    else:
        installer.uninstall(agent, name)
    if arguments.json:
        changes = [{"action": action, "path": path} for action, path in installer.changes]
        show_json(changes=changes, notices=installer.notices)
    else:
        mood = "Would have " * arguments.dry_run
        lines = (f"{(mood + action).capitalize()} {path}" for action, path in installer.changes)
        show("\n".join(lines) or "Nothing to change.")
    notify(installer.notices)
    return 0
