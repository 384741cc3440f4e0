"""Write a campaign's two knowledge files, losing nothing that a person put there."""

from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from analyzer.base import limits
from analyzer.base.encoding import Saved
from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.project import Project, page_path
from analyzer.campaigns.findings_of import campaign_findings
from analyzer.knowledge.blocks import Block, tag_of
from analyzer.knowledge.page import Page, read_page
from analyzer.knowledge.revise import first_draft, revise
from analyzer.run.result import NOT_OURS, Result
from analyzer.run.template_values import FILTERS, MERGED, template_values
from analyzer.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from analyzer.base.templates import Templates

_FIRST_LINK = lazy_regex(r"(?<!\\)\]\([^()]*?([^/()?#]+)(?:\?plain=1)?#L\d+\)")


KINDS = ("patterns", "antipatterns")


class Opened(NamedTuple):
    path: str
    saved: Saved | None
    page: Page | None
    """None if the file is missing, or is not ours."""


def open_page(project: Project, slug: str, kind: str) -> Opened:
    path = page_path(slug, kind)
    saved = project.read(path, limits.KNOWLEDGE_BYTES)
    return Opened(path, saved, read_page(saved.text.replace("\r\n", "\n"), path) if saved else None)


def save_page(project: Project, path: str, saved: Saved | None, text: str) -> None:
    """In the encoding and with the line ends that the file has."""
    saved = saved or Saved("")
    if text != saved.text.replace("\r\n", "\n"):
        project.write(path, saved.encode(text.replace("\n", saved.newline)))


class KnowledgeFiles:
    def __init__(self, project: Project, *, force: bool, dry_run: bool, with_rules: bool) -> None:
        self._project, self._force, self._dry_run = project, force, dry_run
        self.with_rules = with_rules

    @cached_property
    def _templates(self) -> "Templates":
        from analyzer.base.templates import Templates

        return Templates(self._project, FILTERS)

    def write(self, result: Result) -> Result:
        files, notices = [], []
        # Both are read first: a conflict in one must not leave the other ahead of the store.
        for kind, (path, saved, page) in [
            (k, open_page(self._project, result.slug, k)) for k in KINDS
        ]:
            if saved and saved.text.strip() and not page:
                if not self._force:
                    notices.append(f"{path} {NOT_OURS}")
                    continue
                notices.append(f"The old {path} is kept as {self._back_up(path, saved)}.")
            extracted = page.record.extracted if page else date.today().isoformat()
            rendered = self._templates.render(f"{kind}.md.j2", **template_values(result, extracted))
            if page:
                text = revise(page, rendered, lambda block: self._outdated(block, result))
            else:
                saved, text = None, first_draft(rendered, extracted)
            if not self._dry_run:
                save_page(self._project, path, saved, text)
            files.append(path)
        return replace(result, files=tuple(files), notices=(*result.notices, *notices))

    def move(self, former: str, result: Result, vocabulary: Vocabulary) -> Result:
        """A renamed campaign's files go with it, and so do a person's edits."""
        # Lessons keep their ids. Those of follow-ups and the like come from the slug.
        old, new = (
            campaign_findings(replace(result.campaign, slug=slug), [], [], vocabulary)
            for slug in (former, result.slug)
        )
        kept = {each.id for each in result.findings}
        tags = {tag_of(a.id): tag_of(b.id) for a, b in zip(old, new, strict=True) if b.id in kept}
        notices = []
        for kind in KINDS:
            path, saved, page = open_page(self._project, former, kind)
            target = open_page(self._project, result.slug, kind)
            if page and target.saved:
                notices.append(
                    f"{path} is left from the campaign's old name, and no longer counts."
                )
            elif saved and page and not self._dry_run:
                page.retag(tags)
                self._project.write(
                    target.path, saved.encode(str(page).replace("\n", saved.newline))
                )
                self._project.path(path).unlink()
                notices.append(f"{path} is now {target.path}.")
        return replace(result, notices=(*result.notices, *notices))

    def _outdated(self, block: Block, result: Result) -> bool:
        """Only a source that we just read can take a finding back: a clone may lack the others."""
        # A merged rule is in force whether or not this run came across it again.
        if block.tag.startswith("R") and (not self.with_rules or MERGED in block.text):
            return False
        if block.tag in map(tag_of, result.dropped):
            return True
        links = _FIRST_LINK.search(block.text)
        read = {source.path.rpartition("/")[2] for source in result.campaign.sources}
        return links is not None and unquote(links[1], errors="surrogateescape") in read

    def _back_up(self, path: str, saved: Saved) -> str:
        names = (f"{path}.bak{n if n > 1 else ''}" for n in count(1))
        backup = next(name for name in names if not self._project.path(name).exists())
        if not self._dry_run:
            self._project.write(backup, saved.encode(saved.text))
        return backup
