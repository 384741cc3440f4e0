"""The report as markdown, and as a page on disk."""

import os
from pathlib import Path
from urllib.parse import quote

from analyzer.base import limits
from analyzer.base.errors import LearnError
from analyzer.base.files import read_bytes, write_bytes
from analyzer.base.project import Project
from analyzer.base.templates import Templates
from analyzer.repeats.model import Sighting
from analyzer.report.model import Report
from analyzer.report.sources import SourceLines
from analyzer.report.template_values import FILTERS, surrounding, template_values

_SIGNATURE = b"<!-- Written by `learn report`. -->\n"


def as_markdown(found: Report, projects: dict[str, Project], *, whole: bool) -> str:
    links = _Links(projects, Path.cwd(), "?plain=1")
    return _rendered("report.md.j2", found, links, whole=whole).rstrip()


def write_page(found: Report, projects: dict[str, Project], target: str, *, dry_run: bool) -> None:
    page = Path(target).resolve()
    existing = read_bytes(page, target, limits.IMPORT_BYTES)
    if existing and not existing.endswith(_SIGNATURE):
        raise LearnError(f"{target} exists and is not a report. Choose another file.")
    text = _rendered("report.html.j2", found, _Links(projects, page.parent, ""), whole=True)
    if not dry_run:
        write_bytes(page, text.encode("utf-8", "backslashreplace") + _SIGNATURE)


class _Links:
    """From a file in `folder` to the evidence."""

    def __init__(self, projects: dict[str, Project], folder: Path, query: str) -> None:
        self.sources = {label: SourceLines(each, shown=True) for label, each in projects.items()}
        self._folder, self._query = folder, query

    def href(self, each: Sighting) -> str:
        file = self.sources[each.episode.project].project.root / (each.evidence.path or "")
        same_drive = file.anchor == self._folder.anchor
        relative = os.path.relpath(file, self._folder) if same_drive else str(file)
        path = quote(relative.replace(os.sep, "/"), errors="surrogateescape")
        return f"{path}{self._query}#L{each.evidence.line}"

    def forge(self, each: Sighting) -> str | None:
        return self.sources[each.episode.project].on_forge(each.evidence)

    def excerpt(self, each: Sighting) -> list[tuple[int, str]]:
        lines = self.sources[each.episode.project].of(each.evidence)
        return surrounding(lines, each.evidence.line)


def _rendered(name: str, found: Report, links: _Links, *, whole: bool) -> str:
    templates = Templates(next(iter(links.sources.values())).project, FILTERS)
    ways = {"href": links.href, "forge": links.forge, "excerpt": links.excerpt}
    return templates.render(name, **template_values(found), **ways, whole=whole)
