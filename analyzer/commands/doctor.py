"""`learn rules doctor`."""

from argparse import Namespace

from analyzer.agent import hook_log
from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json
from analyzer.rules.doctor import Repair, examine, repair, switched_off
from analyzer.rules.harness import Harness
from analyzer.rules.render import diagnosis_json, diagnosis_text
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    project = Project.find(arguments.project)
    if arguments.names and not arguments.fix:
        raise LearnError("Rule names go with --fix. Add it, or leave the names out.")
    done = Repair([], "")
    if arguments.fix:
        done = repair(project, arguments.names, arguments.citadel, dry_run=arguments.dry_run)
    harness = Harness(project)
    diagnoses = examine(project, harness)
    off = switched_off(harness)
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
