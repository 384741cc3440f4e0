"""`learn search`."""

from argparse import Namespace

from analyzer.commands.store_io import chosen_filter, for_reader, open_store, owner, present
from analyzer.store.model import Filter
from analyzer.store.recall import search
from analyzer.store.render import empty, entry


def run(arguments: Namespace) -> int:
    wanted, query = chosen_filter(arguments), " ".join(arguments.query)
    with open_store(arguments) as store:
        found = search(store, query, wanted, arguments.limit, semantic=arguments.semantic)
        text = "\n".join(entry(for_reader(each)) for each in found)
        if not found:
            stocked = store.index.count(Filter(layers=wanted.layers))
            text = "No matches." if stocked else empty(owner(arguments, store))
        present(arguments, found, text)
    return 0
