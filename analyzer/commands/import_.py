"""`learn import`."""

from argparse import Namespace

from analyzer.commands.output import notify
from analyzer.commands.store_io import open_store, present
from analyzer.store.exchange.importing import import_paths
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    with open_store(arguments) as store:
        reports = import_paths(store, arguments.paths)
    added = [learning for report in reports for learning in report.added]
    used = [report for report in reports if report.added or report.known]
    formats = ", ".join(sorted({report.format or "" for report in used})) or "no known format"
    text = (
        f"{'Would import' if arguments.dry_run else 'Imported'} {plural(len(added), 'learning')} "
        f"from {len(used)} of {plural(len(reports), 'file')} ({formats}); "
        f"{sum(report.known for report in reports)} already known."
    )
    files = [vars(report) | {"added": len(report.added)} for report in reports]
    ours = sum(report.ours for report in reports)
    notify([f"{plural(ours, 'file')} written by `learn run` needed no import."] if ours else [])
    notify(problem for report in reports for problem in report.problems)
    present(arguments, added, text, files=files)
    return 0
