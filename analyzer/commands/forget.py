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
    whole_runs = done.campaigns and (arguments.forgetting or not done.learnings)
    if whole_runs:
        counts = ((done.learnings, "lesson"), (done.rules, "rule"), (done.files, "knowledge file"))
        listed = (
            ", ".join(plural(len(each), noun) for each, noun in counts if each)
            or "nothing was left"
        )
        lines = [f"{verb} {', '.join(done.campaigns)}: {listed}."]
    else:
        lines = [f"{verb} {entry(for_reader(each))}" for each in done.learnings]
    more = {"campaigns": done.campaigns, "rules": done.rules, "files": done.files}
    present(arguments, done.learnings, "\n".join(lines), **more, notices=done.notices)
    notify(done.notices)
    return 0
