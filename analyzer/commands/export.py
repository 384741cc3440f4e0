"""`learn export`."""

import sys
from argparse import Namespace

from analyzer.commands.output import notify
from analyzer.commands.store_io import chosen_filter, open_store, owner, present
from analyzer.store.exchange.exporting import export
from analyzer.store.render import empty
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    wanted, floor_given = chosen_filter(arguments), bool(arguments.min_confidence)
    with open_store(arguments) as store:
        done = export(store, wanted, arguments.format, arguments.to, floor_given=floor_given)
    notify(done.notices)
    if arguments.to:
        verb = "Would write" if arguments.dry_run else "Wrote"
        said = f"{verb} {plural(len(done.learnings), 'learning')} to {arguments.to}."
        present(arguments, done.learnings, said)
    elif arguments.format and not arguments.json:
        sys.stdout.write(done.text)
    else:
        present(arguments, done.learnings, done.text or empty(owner(arguments, store)))
    return 0
