"""`learn rules doctor`."""

from argparse import Namespace

from analyzer.agent import hook_log
from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json
from analyzer.rules.doctor import consult
from analyzer.rules.render import diagnosis_json, diagnosis_text
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    project, fix, dry_run = Project.find(arguments.project), arguments.fix, arguments.dry_run
    done, diagnoses, off = consult(
        project, arguments.names, arguments.citadel, fix=fix, dry_run=dry_run
    )
    if arguments.json:
        repaired = [each.rule.name for each in done.mended]
        show_json(rules=list(map(diagnosis_json, diagnoses)), repaired=repaired, diff=done.diff)
    else:
        total = f"{sum(each.live for each in diagnoses)} of {plural(len(diagnoses), 'rule')} live."
        verb = "Would repair" if arguments.dry_run else "Repaired"
        total = f"{verb} {len(done.mended)}. {total}" if arguments.fix else total
        show("\n".join(filter(None, [*map(diagnosis_text, diagnoses), done.diff, total])))
    notify([f"{off}."] if off else [])
    if failed := hook_log.failures():
        notify(
            [
                f"Hooks have logged {plural(len(failed), 'failure')} in {hook_log.log_path()}.",
                f"The last: {failed[-1]}",
            ]
        )
    return 1 if off or any(each.problems or not each.live for each in diagnoses) else 0
