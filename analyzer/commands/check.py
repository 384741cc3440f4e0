"""`learn check`."""

import json
import os
from argparse import Namespace

from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json
from analyzer.rules import violations
from analyzer.rules.check import check
from analyzer.text.escaping import plural


def run(arguments: Namespace) -> int:
    project, since = Project.find(arguments.project), arguments.changed
    if since == "HEAD":
        # On a push or in CI, pre-commit checks a range of commits and nothing is uncommitted.
        since = os.environ.get("PRE_COMMIT_FROM_REF") or since
    checked = check(project, arguments.paths, since)
    found = checked.violations
    failures = [*checked.errors, *checked.timeouts, *checked.skipped * arguments.strict]
    if arguments.json or arguments.format == "json":
        show_json(
            violations=violations.as_json(found),
            timeouts=checked.timeouts,
            rules=checked.rules,
            errors=checked.errors,
            skipped=checked.skipped,
        )
    elif arguments.format == "sarif":
        from analyzer.rules.sarif import as_sarif

        show(json.dumps(as_sarif(violations.under(project.subfolder, found), failures), indent=2))
    elif found and arguments.format == "github":
        show(violations.as_github(violations.under(project.subfolder, found)))
    elif found:
        show(violations.as_text(found))
    scope = f"{plural(checked.rules, 'rule')} on {plural(checked.files, 'file')}"
    total = f"{plural(len(found), 'violation')} from {scope}."
    notify([*checked.notices, *checked.skipped, *failures, total])
    return 1 if found or failures else 0
