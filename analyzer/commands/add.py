"""`learn add`."""

from argparse import Namespace

from analyzer.api import capture
from analyzer.base.errors import LearnError
from analyzer.commands.output import ask, can_ask, notify
from analyzer.commands.store_io import for_reader, present
from analyzer.store.model import BANDS, CATEGORIES, KINDS
from analyzer.store.render import entry

_FIELDS = (
    *("kind", "key", "confidence", "category", "tags", "artifacts", "namespace", "evidence"),
    *("context", "problem", "solution", "source", "supersedes", "project", "dry_run"),
)


def run(arguments: Namespace) -> int:
    given = {name: value for name in _FIELDS if (value := getattr(arguments, name)) is not None}
    text = arguments.text
    if text is None:
        if not can_ask():
            raise LearnError('There is no terminal to ask on. Give the text: learn add "…"')
        text = ask("What did you learn, in one sentence?")
        questions = (
            ("evidence", "What is the evidence?", (), ""),
            ("kind", "Kind", KINDS, "pattern"),
            ("category", "Category", CATEGORIES, "tech"),
            ("confidence", "Confidence", tuple(BANDS), "emerging"),
        )
        for name, question, choices, default in questions:
            if name not in given:
                given[name] = ask(question, choices, default)
    captured = capture(text, **given)
    verb = "Would add" if arguments.dry_run else "Added"
    said = f"{verb} {entry(for_reader(captured.learning))}" if captured.added else ""
    present(arguments, [captured.learning], said, added=captured.added, notices=captured.notices)
    notify(captured.notices)
    return 0
