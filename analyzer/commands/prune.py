"""`learn prune`."""

from argparse import Namespace

from analyzer.base.errors import LearnError
from analyzer.commands.output import ask, can_ask, notify, show, show_json
from analyzer.commands.store_io import open_store
from analyzer.store import curate
from analyzer.store.pruning import Doubt
from analyzer.store.render import entry
from analyzer.store.store import Store

_ANSWERS = ("keep", "supersede", "retire", "later", "quit")


def run(arguments: Namespace) -> int:
    with open_store(arguments) as store:
        doubts = curate.find_doubts(store)
        if arguments.json:
            show_json(learnings=[d.learning.as_json() | {"reasons": d.reasons} for d in doubts])
        elif not doubts:
            show("Nothing to prune.")
        elif arguments.dry_run or not can_ask():
            show("\n".join(map(_described, doubts)))
            notify(["Nothing was changed. Run `learn prune` on a terminal to decide on each."])
        else:
            for doubt in doubts:
                if not _settle(store, doubt):
                    break
    return 0


def _described(doubt: Doubt) -> str:
    return f"{entry(doubt.learning)}\n    {'; '.join(doubt.reasons)}"


def _settle(store: Store, doubt: Doubt) -> bool:
    """Whether to go on."""
    show(_described(doubt))
    answer = ask("What now?", _ANSWERS, "later")
    if answer == "keep":
        curate.keep(store, doubt.learning)
    elif answer == "retire":
        curate.retire(store, doubt.learning)
    elif answer == "supersede":
        try:
            notify(curate.supersede(store, doubt.learning, ask("By what? Give a text or an id.")))
        except LearnError as refusal:
            notify([str(refusal)])
    return answer != "quit"
