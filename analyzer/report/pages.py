"""The report as markdown, and as a page on disk."""

import os
from pathlib import Path
from urllib.parse import quote

from analyzer.base import limits
from analyzer.base.errors import LearnError
from analyzer.base.files import read_bytes, write_bytes
from analyzer.base.project import Project
from analyzer.base.templates import Templates
from analyzer.repeats.model import Report, Sighting
from analyzer.report.render import FILTERS, template_values

_SIGNATURE = b"<!-- Written by `learn report`. -->\n"


def as_markdown(found: Report, projects: dict[str, Project]) -> str:
    return _rendered("report.md.j2", found, projects, Path.cwd(), "?plain=1").rstrip()


def write_page(found: Report, projects: dict[str, Project], target: str, *, dry_run: bool) -> None:
    page = Path(target).resolve()
    existing = read_bytes(page, target, limits.IMPORT_BYTES)
    if existing and not existing.endswith(_SIGNATURE):
        raise LearnError(f"{target} exists and is not a report. Choose another file.")
    text = _rendered("report.html.j2", found, projects, page.parent, "")
    if not dry_run:
        write_bytes(page, text.encode("utf-8", "backslashreplace") + _SIGNATURE)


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
