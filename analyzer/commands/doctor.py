"""`learn rules doctor`."""

from argparse import Namespace
from collections.abc import Iterator

from analyzer.agent import hook_log
from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json
from analyzer.rules import verdict
from analyzer.rules.diagnose import Consultation
from analyzer.rules.doctor import Repair, consult, repair
from analyzer.rules.guards.render import guard_text
from analyzer.rules.render import diagnosis_json, diagnosis_text
from analyzer.run.manage import examine_guards
from analyzer.text.escaping import plural

_SHOWN_IN_FULL = 3


def run(arguments: Namespace) -> int:
    project, names, citadel = Project.find(arguments.project), arguments.names, arguments.citadel
    done = repair(project, names, citadel, dry_run=arguments.dry_run) if arguments.fix else Repair()
    seen, examined = consult(project, names, citadel), examine_guards(project)
    guards = [each for each in examined.guards if each.guard.state == "active"]
    summary = list(verdict.summary(seen, sum(each.live for each in guards), len(guards)))
    if arguments.json:
        show_json(
            rules=list(map(diagnosis_json, seen.diagnoses)),
            repaired=done.mended,
            diff=done.diff,
            guards=[each.as_json() for each in guards],
            summary=summary,
        )
        notify([*(f"{each}." for each in seen.silences), *seen.repeated_keys])
    else:
        verb = "Would repair" if arguments.dry_run else "Repaired"
        opening = f"{verb} {len(done.mended)}. " * arguments.fix + "\n".join(summary)
        ailing = (guard_text(each) for each in guards if each.problems or each.tally.is_worn_out)
        details = "\n".join(_details(seen, names, verbose=arguments.verbose))
        show("\n\n".join(filter(None, [opening, details, *ailing, done.diff])))
    notify([*done.notices, *examined.notices])
    if failed := hook_log.failures():
        notify(
            [
                f"Hooks have logged {plural(len(failed), 'failure')} in {hook_log.log_path()}.",
                f"The last: {failed[-1]}",
            ]
        )
    ill = any(each.problems or not each.live for each in seen.diagnoses)
    well = not (ill or seen.silences or seen.repeated_keys or seen.elsewhere) and all(
        each.live for each in guards
    )
    return 0 if well else 1


def _details(seen: Consultation, names: list[str], *, verbose: bool) -> Iterator[str]:
    ailing = [each for each in seen.diagnoses if each.faults]
    if names or verbose:
        chosen = (each for each in seen.diagnoses if not names or each.rule.name in names)
        yield from map(diagnosis_text, chosen)
    elif len(ailing) <= _SHOWN_IN_FULL:
        yield from map(diagnosis_text, ailing)
    else:
        yield from verdict.faults(seen)
        yield "`learn rules doctor --verbose` shows each rule, and `learn rules doctor NAME` one."
