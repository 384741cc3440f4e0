"""`learn report`."""

from argparse import Namespace

from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json
from analyzer.report.build import report
from analyzer.report.json_form import report_json
from analyzer.report.pages import as_markdown, write_page
from analyzer.report.text import report_text


def run(arguments: Namespace) -> int:
    found, projects = report([Project.find(each) for each in arguments.project or [None]])
    notify(found.notices)
    if arguments.html:
        write_page(found, projects, arguments.html, dry_run=arguments.dry_run)
        notify([f"{'Would write' if arguments.dry_run else 'Wrote'} {arguments.html}."])
    if arguments.json:
        show_json(**report_json(found))
    elif arguments.format == "markdown":
        show(as_markdown(found, projects, whole=arguments.all))
    elif not arguments.html:
        show(report_text(found, whole=arguments.all))
    return 0
