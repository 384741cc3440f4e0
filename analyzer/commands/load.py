"""`learn load`."""

from argparse import Namespace

from analyzer.commands.output import notify
from analyzer.commands.store_io import open_store, present
from analyzer.store.loaded import loaded_text
from analyzer.store.model import Filter, parse_category
from analyzer.store.recall import load
from analyzer.store.render import empty

_NONE_FITS = "No learning fits this task closely. `learn search` ranks all that share its words."


def run(arguments: Namespace) -> int:
    category = arguments.category and parse_category(arguments.category)
    wanted = Filter(category=category, namespace=arguments.namespace)
    with open_store(arguments) as store:
        loaded = load(store, " ".join(arguments.task), arguments.skills, wanted)
        lessons = [each for group in loaded for each in group]
        store.count_reads(lessons)
        present(arguments, lessons, loaded_text(loaded, store.project.name) if loaded else "")
        if not loaded:
            stocked = store.index.count(Filter())
            notify([_NONE_FITS if stocked else empty(store.project.name)])
    return 0
