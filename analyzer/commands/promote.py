"""`learn promote`."""

from argparse import Namespace

from analyzer.base.errors import LearnError
from analyzer.commands.output import ask, can_ask, notify
from analyzer.commands.store_io import for_reader, open_store, present
from analyzer.store.correct import if_held
from analyzer.store.portfolio import promotable, promote
from analyzer.store.render import entry


def run(arguments: Namespace) -> int:
    with open_store(arguments) as store:
        learning, others = promotable(store, arguments.id)
        confirmed = others or arguments.yes
        if not confirmed and can_ask():
            notify([entry(learning)])
            confirmed = ask("Would it hold in a new project?", ("yes", "no"), "no") == "yes"
        if not confirmed:
            raise LearnError(f"No other project has learned {learning.id}. Confirm it with --yes.")
        promoted = promote(store, learning, others)
        verb = "Would promote" if arguments.dry_run else "Promoted"
        present(arguments, [promoted], f"{verb} to the portfolio: {entry(for_reader(promoted))}")
        notify(if_held(promoted))
    return 0
