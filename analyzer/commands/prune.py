"""`learn prune`."""

from argparse import Namespace
from collections import Counter
from typing import Any

from analyzer.base.errors import LearnError
from analyzer.commands.output import ask, can_ask, notify, show, show_json
from analyzer.commands.store_io import for_reader, open_store
from analyzer.rules.guards.book import ListedGuard
from analyzer.rules.guards.render import guard_text
from analyzer.store import prune
from analyzer.store.doubts import Doubt
from analyzer.store.render import entry
from analyzer.store.store import Store
from analyzer.text.escaping import plural

_ANSWERS = ("keep", "supersede", "retire", "later", "quit")
_FOR_GUARDS = ("keep", "tell", "retire", "later")


def run(arguments: Namespace) -> int:
    with open_store(arguments) as store:
        guards = prune.worn_out_guards(store)
        if arguments.forget or arguments.keep:
            answer = "retire" if "overridden" in arguments.forget else "keep"
            guards = guards if "overridden" in (*arguments.forget, *arguments.keep) else []
            prune.settle_guards(store, guards, answer)
            _report_bulk(arguments, *prune.settle(store, arguments.forget, arguments.keep), guards)
            return 0
        doubts = prune.find_doubts(store)
        if arguments.json:
            show_json(
                learnings=list(map(_as_json, doubts)), guards=[each.as_json() for each in guards]
            )
        elif not (doubts or guards):
            show("Nothing to prune.")
        elif arguments.dry_run or not can_ask():
            show("\n".join([*map(_described, doubts), *map(guard_text, guards)]))
            causes = Counter(cause for d in doubts for cause in {each.cause for each in d.reasons})
            causes += Counter(overridden=len(guards))
            counted = ", ".join(f"{count} {cause}" for cause, count in sorted(causes.items()))
            notify(
                [
                    f"Nothing was changed: {counted}.",
                    "Settle a reason with --forget or --keep, or each lesson on a terminal.",
                ]
            )
        else:
            for guard in guards:
                show(guard_text(guard))
                answer = ask("It is overridden again and again. What now?", _FOR_GUARDS, "later")
                if answer != "later":
                    prune.settle_guards(store, [guard], answer)
            for doubt in doubts:
                if not _settle(store, doubt):
                    break
    return 0


def _report_bulk(
    arguments: Namespace, gone: list[Doubt], kept: list[Doubt], guards: list[ListedGuard]
) -> None:
    if arguments.json:
        ids = {
            name: [d.learning.id for d in each]
            for name, each in (("forgotten", gone), ("kept", kept))
        }
        show_json(
            learnings=list(map(_as_json, gone + kept)),
            guards=[each.as_json() for each in guards],
            **ids,
        )
        return
    forgot, held = ("Would forget", "keep") if arguments.dry_run else ("Forgot", "kept")
    total = f"{forgot} {plural(len(gone), 'lesson')}, and {held} {len(kept)}."
    total += f" Settled {plural(len(guards), 'guard')}." * bool(guards)
    show("\n".join([*map(_described, gone), total + " `learn restore ID` undoes it." * bool(gone)]))


def _as_json(doubt: Doubt) -> dict[str, Any]:
    return for_reader(doubt.learning).as_json() | {"reasons": [each.text for each in doubt.reasons]}


def _described(doubt: Doubt) -> str:
    return f"{entry(for_reader(doubt.learning))}\n    {doubt.text}"


def _settle(store: Store, doubt: Doubt) -> bool:
    """Whether to go on."""
    show(_described(doubt))
    answer = ask("What now?", _ANSWERS, "later")
    if answer == "keep":
        prune.keep(store, doubt.learning)
    elif answer == "retire":
        prune.retire(store, doubt)
    elif answer == "supersede":
        try:
            notify(prune.supersede(store, doubt.learning, ask("By what? Give a text or an id.")))
        except LearnError as refusal:
            notify([str(refusal)])
    return answer != "quit"
