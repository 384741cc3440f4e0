"""`learn rules list|add|accept|remove`."""

from argparse import Namespace
from typing import Any

from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json
from analyzer.rules.guards.model import Guard
from analyzer.rules.guards.render import guard_text
from analyzer.rules.render import rule_text
from analyzer.run.manage import Managed, Manager


def run(arguments: Namespace) -> int:
    citadel, dry_run = getattr(arguments, "citadel", None), getattr(arguments, "dry_run", False)
    manager = Manager(Project.find(arguments.project), citadel=citadel, dry_run=dry_run)
    done = _act(manager, arguments)
    if arguments.json:
        rules = [rule.as_json() | {"state": state} for rule, state in done.rules]
        show_json(rules=rules, guards=[each.as_json() for each in done.guards])
    elif done.rules or done.guards:
        show(
            "\n\n".join([*(rule_text(*each) for each in done.rules), *map(guard_text, done.guards)])
        )
    elif arguments.action == "accept":
        show("Nothing is waiting to be accepted. See `learn rules list`.")
    else:
        show("No rules. `learn` finds them in campaigns, and `learn rules add` takes your own.")
    notify([*done.notices, *["Nothing was written."] * dry_run])
    return 0


def _act(manager: Manager, given: Namespace) -> Managed:
    if given.action == "add":
        texts: dict[str, Any] = {
            name: getattr(given, name) or ""
            for name in ("on", "pattern", "unless", "files", "message")
        }
        guard = Guard(
            **texts,
            scope=given.scope,
            stop=given.stop,
            lessons=tuple(given.lessons),
            bad=tuple(given.bad),
            good=tuple(given.good),
        )
        return manager.add(guard, given.name, literal=given.literal)
    if given.action == "accept":
        return manager.accept(given.rules, pending=given.pending, everything=given.all)
    return manager.remove(given.rules) if given.action == "remove" else manager.listing()
