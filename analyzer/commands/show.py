"""`learn show`."""

from argparse import Namespace

from analyzer.commands.store_io import for_reader, open_store, present
from analyzer.store.dossier import dossier
from analyzer.store.render import dossier_text


def run(arguments: Namespace) -> int:
    with open_store(arguments) as store:
        found = dossier(store, arguments.id)
    if (lesson := for_reader(found.lesson)) is not found.lesson:
        found = found._replace(
            lesson=lesson, history=[each | {"note": None} for each in found.history]
        )
    more = {key: value for key, value in found._asdict().items() if key != "lesson"}
    more["opposites"] = [each.as_json() for each in found.opposites]
    present(arguments, [found.lesson], dossier_text(found), **more)
    return 0
