"""`learn confirm`."""

from argparse import Namespace

from analyzer.commands.store_io import for_reader, open_store, present
from analyzer.store.correct import confirm
from analyzer.store.model import parse_confidence
from analyzer.store.render import entry


def run(arguments: Namespace) -> int:
    confidence = parse_confidence(arguments.confidence) if arguments.confidence else None
    with open_store(arguments) as store:
        lesson = confirm(store, arguments.id, confidence)
    verb = "Would confirm" if arguments.dry_run else "Confirmed"
    present(arguments, [lesson], f"{verb} {entry(for_reader(lesson))}")
    return 0
