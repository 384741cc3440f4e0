"""`learn show`."""

import sys
from argparse import Namespace

from analyzer.commands.store_io import for_reader, open_store, present
from analyzer.store.dossier import dossier
from analyzer.store.render import dossier_text
from analyzer.text.overrides import withheld


def run(arguments: Namespace) -> int:
    with open_store(arguments) as store:
        found = dossier(store, arguments.id)
    if (lesson := for_reader(found.lesson)) is not found.lesson:
        found = found._replace(
            lesson=lesson, history=[each | {"note": None} for each in found.history]
        )
    elif not sys.stdout.isatty():  # Words that an edit took out are still in its sources.
        notes = [e | {"note": e["note"] and withheld(e["note"])} for e in found.history]
        quotes = tuple(each._replace(quote=withheld(each.quote)) for each in lesson.evidence)
        found = found._replace(lesson=lesson._replace(evidence=quotes), history=notes)
    more = {key: value for key, value in found._asdict().items() if key != "lesson"}
    more["opposites"] = [each.as_json() for each in found.opposites]
    present(arguments, [found.lesson], dossier_text(found), **more)
    return 0
