"""`learn demote`."""

from argparse import Namespace

from analyzer.base.project import Project
from analyzer.commands.output import notify
from analyzer.commands.store_io import for_reader, present
from analyzer.store.correct import if_held
from analyzer.store.portfolio import demote
from analyzer.store.render import entry
from analyzer.store.store import project_named


def run(arguments: Namespace) -> int:
    target = project_named(arguments.back_to, Project.find(arguments.project))
    back = demote(arguments.id, target, dry_run=arguments.dry_run)
    verb = "Would move" if arguments.dry_run else "Moved"
    present(arguments, [back], f"{verb} back to {target.name}: {entry(for_reader(back))}")
    notify(if_held(back))
    return 0
