"""`learn capture`."""

import sys
from argparse import Namespace

from analyzer.base.errors import LearnError
from analyzer.base.stdin import read_stdin
from analyzer.commands.output import notify
from analyzer.commands.store_io import open_store, present
from analyzer.store.capture import capture_summary
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    if sys.stdin.isatty():
        raise LearnError(
            "capture reads a task's summary from stdin. Pipe one in, or use `learn add`."
        )
    summary = read_stdin("The summary")
    with open_store(arguments) as store:
        kept = capture_summary(store, summary, arguments.namespace, shared=arguments.shared)
    present(arguments, kept, "")
    verb = "Would log" if arguments.dry_run else "Logged"
    notify([f"{verb} {plural(len(kept), 'learning')} for {arguments.namespace}."])
    return 0
