"""`learn init`."""

from argparse import Namespace
from pathlib import Path

from analyzer.adopt.plan import make_plan
from analyzer.adopt.render import outcome_json, outcome_text, plan_json, plan_text
from analyzer.adopt.steps import adopt
from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.commands.output import ask, can_ask, notify, progress, show, show_json

_NOTICES = 6


def run(arguments: Namespace) -> int:
    project = Project(Project.find(arguments.project).root)
    if project.root == Path.home().resolve():
        raise LearnError("This is your home folder. Run `learn init` in a project.")
    plan = make_plan(project, arguments.citadel)
    shown, planned = plan_text(plan, project.root), plan_json(plan, project.root)
    if arguments.dry_run:
        show_json(plan=planned, errors=plan.problems) if arguments.json else show(shown)
        notify(plan.problems)
        return 0
    notify([shown])
    if not arguments.yes and any(planned.values()):
        if not can_ask():
            raise LearnError("Nothing was changed. With no terminal to ask on, pass --yes.")
        if ask("Go ahead?", ("yes", "no"), "yes") == "no":
            notify(["Nothing was changed."])
            return 0
    done = adopt(project, plan, arguments.citadel, progress)
    if arguments.json:
        show_json(plan=planned, **outcome_json(done))
    else:
        more = len(done.notices) - _NOTICES
        notify([*done.notices[:_NOTICES], *[f"{more} more notices: --json has all."] * (more > 0)])
        notify([""])
        show(outcome_text(done))
    notify(done.errors)
    return 1 if done.errors else 0
