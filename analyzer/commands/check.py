"""`learn check`."""

import json
from argparse import Namespace

from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json
from analyzer.rules import violations
from analyzer.rules.check import check
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    checked = check(Project.find(arguments.project), arguments.paths, arguments.changed)
    found = checked.violations
    if arguments.json or arguments.format == "json":
        show_json(
            violations=violations.as_json(found), timeouts=checked.timeouts, rules=checked.rules
        )
    elif arguments.format == "sarif":
        print(json.dumps(violations.as_sarif(found, checked.timeouts), indent=2))
    elif found:
        show((violations.as_github if arguments.format == "github" else violations.as_text)(found))
    scope = f"{plural(checked.rules, 'rule')} on {plural(checked.files, 'file')}"
    notify(
        [*checked.notices, *checked.timeouts, f"{plural(len(found), 'violation')} from {scope}."]
    )
    return 1 if found or checked.timeouts else 0
