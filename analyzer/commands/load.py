"""`learn load`."""

from argparse import Namespace
from functools import partial

from analyzer.commands.output import notify
from analyzer.commands.store_io import open_store, present
from analyzer.store.loaded import loaded_text
from analyzer.store.model import Filter, parse_category
from analyzer.store.recall import load
from analyzer.store.render import empty
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    category = arguments.category and parse_category(arguments.category)
    wanted = Filter(category=category, namespace=arguments.namespace)
    with open_store(arguments) as store:
        for_task = partial(load, store, " ".join(arguments.task), arguments.skills, wanted)
        has_floor = arguments.task and not arguments.loose
        loaded = for_task(loose=arguments.loose)
        lessons = [each for group in loaded for each in group]
        store.count_reads(lessons)
        present(arguments, lessons, loaded_text(loaded, store.project.name) if loaded else "")
        if has_floor and (more := sum(map(len, for_task(loose=True))) - len(lessons)):
            notify([f"--loose gives {plural(more, 'learning')} more, which may fit less well."])
        elif not loaded:
            stocked = store.index.count(Filter())
            notify(["No learning fits this task." if stocked else empty(store.project.name)])
    return 0
