"""`learn forget` and `learn restore`."""

from argparse import Namespace

from analyzer.commands.output import notify
from analyzer.commands.store_io import for_reader, open_store, present
from analyzer.run import undo
from analyzer.store.render import entry
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    with open_store(arguments) as store:
        if arguments.forgetting:
            done = undo.forget(store, arguments.ids, arguments.why, arguments.citadel)
            verb = "Would forget" if arguments.dry_run else "Forgot"
        else:
            done = undo.restore(store, arguments.ids)
            verb = "Would restore" if arguments.dry_run else "Restored"
    if slugs := [each for each in done.campaigns if each in arguments.ids]:
        counts = ((done.learnings, "lesson"), (done.rules, "rule"), (done.files, "knowledge file"))
        listed = ", ".join(plural(len(each), noun) for each, noun in counts if each)
        listed = listed or "nothing was left" * arguments.forgetting
        lines = [f"{verb} {', '.join(slugs)}{listed and ': '}{listed}."]
    else:
        lines = [f"{verb} {entry(for_reader(each))}" for each in done.learnings]
    more = {"campaigns": done.campaigns, "rules": done.rules, "files": done.files}
    said = "" if done.errors else "\n".join(lines)
    present(arguments, done.learnings, said, **more, notices=done.notices, errors=done.errors)
    notify([*done.notices, *done.errors])
    return 2 if done.errors else 0
