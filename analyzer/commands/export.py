"""`learn export`."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from analyzer.commands.output import notify
from analyzer.commands.store_io import chosen_filter, open_store, present
from analyzer.store.exchange.exporting import export_as, export_block, write_export
from analyzer.store.model import Learning
from analyzer.store.render import empty, table
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    wanted, target = chosen_filter(arguments), arguments.to
    learnings: Sequence[Learning]
    with open_store(arguments) as store:
        if arguments.format:
            text, learnings = export_as(store, arguments.format, wanted)
            if target:
                write_export(text, target, dry_run=arguments.dry_run)
            elif not arguments.json:
                sys.stdout.write(text)
                return 0
        elif target:
            wanted = wanted if arguments.min_confidence else wanted._replace(min_confidence=7)
            learnings, left = export_block(store, target, wanted)
            notify([f"{left} more did not fit. Raise --min-confidence, or prune."] if left else [])
        else:
            learnings = store.index.select(wanted._replace(statuses=("active",)))
            present(
                arguments, learnings, table(learnings) if learnings else empty(store.project.name)
            )
            return 0
    verb = "Would write" if arguments.dry_run else "Wrote"
    present(arguments, learnings, f"{verb} {plural(len(learnings), 'learning')} to {target}.")
    return 0
