"""`learn stats`."""

from argparse import Namespace

from analyzer.commands.output import show, show_json
from analyzer.commands.store_io import for_reader, open_store
from analyzer.store.model import Filter
from analyzer.store.render import empty, statistics, statistics_text


def run(arguments: Namespace) -> int:
    with open_store(arguments) as store:
        lessons = list(map(for_reader, store.index.select(Filter())))
        figures = statistics(lessons, store.project.private("reads"))
        if arguments.json:
            show_json(**figures)
        else:
            show(statistics_text(figures) if figures["total"] else empty(store.project.name))
    return 0
