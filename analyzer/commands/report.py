"""`learn report`."""

import os
from argparse import Namespace
from pathlib import Path
from urllib.parse import quote

from analyzer.base import limits
from analyzer.base.errors import LearnError
from analyzer.base.files import read_bytes, write_bytes
from analyzer.base.project import Project
from analyzer.base.templates import Templates
from analyzer.commands.output import notify, show, show_json
from analyzer.repeats.model import Report, Sighting
from analyzer.report.build import report
from analyzer.report.render import FILTERS, report_json, report_text, template_values

_SIGNATURE = b"<!-- Written by `learn report`. -->\n"


def run(arguments: Namespace) -> int:
    found, projects = report([Project.find(each) for each in arguments.project or [None]])
    notify(found.notices)
    if arguments.html:
        page = Path(arguments.html).resolve()
        existing = read_bytes(page, arguments.html, limits.IMPORT_BYTES)
        if existing and not existing.endswith(_SIGNATURE):
            raise LearnError(f"{arguments.html} exists and is not a report. Choose another file.")
        text = _rendered("report.html.j2", found, projects, page.parent, "")
        if not arguments.dry_run:
            write_bytes(page, text.encode("utf-8", "backslashreplace") + _SIGNATURE)
        notify([f"{'Would write' if arguments.dry_run else 'Wrote'} {arguments.html}."])
    if arguments.json:
        show_json(**report_json(found))
    elif arguments.format == "markdown":
        show(_rendered("report.md.j2", found, projects, Path.cwd(), "?plain=1").rstrip())
    elif not arguments.html:
        show(report_text(found))
    return 0


def _rendered(
    name: str, found: Report, projects: dict[str, Project], folder: Path, query: str
) -> str:
    def href(each: Sighting) -> str:
        file = projects[each.episode.project].root / (each.evidence.path or "")
        relative = os.path.relpath(file, folder) if file.anchor == folder.anchor else str(file)
        path = quote(relative.replace(os.sep, "/"), errors="surrogateescape")
        return f"{path}{query}#L{each.evidence.line}"

    return Templates(next(iter(projects.values())), FILTERS).render(
        name, **template_values(found, href)
    )
