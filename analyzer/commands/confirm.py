"""`learn confirm`."""

from argparse import Namespace

from analyzer.commands.store_io import open_store, present
from analyzer.store.correct import confirm
from analyzer.store.model import parse_confidence
from analyzer.store.render import entry


def run(arguments: Namespace) -> int:
    confidence = parse_confidence(arguments.confidence) if arguments.confidence else None
    with open_store(arguments) as store:
        lesson = confirm(store, arguments.id, confidence)
    present(
        arguments,
        [lesson],
        f"{'Would confirm' if arguments.dry_run else 'Confirmed'} {entry(lesson)}",
    )
    return 0
