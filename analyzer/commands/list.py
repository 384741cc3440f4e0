"""`learn list`."""

from argparse import Namespace

from analyzer.commands.store_io import chosen_filter, for_reader, open_store, owner, present
from analyzer.store.model import Filter
from analyzer.store.render import empty, listing


def run(arguments: Namespace) -> int:
    wanted = chosen_filter(arguments)
    with open_store(arguments) as store:
        name = owner(arguments, store)
        recent, total = store.index.select(wanted, limit=arguments.limit), store.index.count(wanted)
        any_at_all = total or store.index.count(Filter(layers=wanted.layers))
        present(
            arguments,
            recent,
            listing(list(map(for_reader, recent)), total, name) if any_at_all else empty(name),
            total=total,
        )
    return 0
