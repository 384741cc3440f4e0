"""`learn rules doctor`."""

from argparse import Namespace

from analyzer.agent import hook_log
from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json
from analyzer.rules.doctor import consult
from analyzer.rules.guards.render import guard_text
from analyzer.rules.render import diagnosis_json, diagnosis_text
from analyzer.run.manage import examine_guards
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    project, fix, dry_run = Project.find(arguments.project), arguments.fix, arguments.dry_run
    done, diagnoses, off = consult(
        project, arguments.names, arguments.citadel, fix=fix, dry_run=dry_run
    )
    examined = examine_guards(project)
    guards = [each for each in examined.guards if each.guard.state == "active"]
    if arguments.json:
        repaired = [each.rule.name for each in done.mended]
        show_json(
            rules=list(map(diagnosis_json, diagnoses)),
            repaired=repaired,
            diff=done.diff,
            guards=[each.as_json() for each in guards],
        )
    else:
        total = f"{sum(each.live for each in diagnoses)} of {plural(len(diagnoses), 'rule')} live."
        total += f" {sum(g.live for g in guards)} of {plural(len(guards), 'guard')} live." * bool(
            guards
        )
        ailing = (guard_text(each) for each in guards if each.problems or each.tally.is_worn_out)
        verb = "Would repair" if arguments.dry_run else "Repaired"
        total = f"{verb} {len(done.mended)}. {total}" if arguments.fix else total
        show("\n".join(filter(None, [*map(diagnosis_text, diagnoses), *ailing, done.diff, total])))
    notify([*[f"{off}."] * bool(off), *examined.notices])
    if failed := hook_log.failures():
        notify(
            [
                f"Hooks have logged {plural(len(failed), 'failure')} in {hook_log.log_path()}.",
                f"The last: {failed[-1]}",
            ]
        )
    ill = [each for each in diagnoses if each.problems or not each.live]
    return 1 if off or ill or not all(each.live for each in guards) else 0
