"""`learn show`."""

from argparse import Namespace

from analyzer.commands.store_io import open_store, present
from analyzer.store.dossier import dossier
from analyzer.store.render import dossier_text


def run(arguments: Namespace) -> int:
    with open_store(arguments) as store:
        found = dossier(store, arguments.id)
    more = {key: value for key, value in found._asdict().items() if key != "lesson"}
    more["opposites"] = [each.as_json() for each in found.opposites]
    present(arguments, [found.lesson], dossier_text(found), **more)
    return 0
