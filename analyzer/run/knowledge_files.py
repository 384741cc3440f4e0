"""Write a campaign's two knowledge files, losing nothing that a person put there."""

import re
from dataclasses import replace
from datetime import date
from itertools import count
from urllib.parse import unquote

from analyzer.base.encoding import Saved
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.base.templates import Templates
from analyzer.knowledge.blocks import Block, read_record
from analyzer.knowledge.revise import first_draft, revise
from analyzer.run.result import Result
from analyzer.run.template_values import FILTERS, MERGED, template_values

_FIRST_LINK = re.compile(r"(?<!\\)\]\([^()]*?([^/()?#]+)(?:\?plain=1)?#L\d+\)")
_KNOWLEDGE_BYTES = 20_000_000


class KnowledgeFiles:
    def __init__(self, project: Project, *, force: bool, dry_run: bool, with_rules: bool) -> None:
        self._project, self._force, self._dry_run = project, force, dry_run
        self._with_rules = with_rules
        self._templates = Templates(project, FILTERS)

    def write(self, result: Result) -> Result:
        files, notices = [], []
        for kind in ("patterns", "antipatterns"):
            path = f"{KNOWLEDGE}/{result.slug}-{kind}.md"
            saved = self._project.read(path, _KNOWLEDGE_BYTES)
            current = saved.text.replace("\r\n", "\n") if saved else ""
            record = read_record(current, path)
            if saved and current.strip() and not record:
                if not self._force:
                    notices.append(
                        f"{path} was not written by learn, so it is left alone. "
                        "--force replaces it and keeps a backup."
                    )
                    continue
                notices.append(f"The old {path} is kept as {self._back_up(path, saved)}.")
            extracted = record.extracted if record else date.today().isoformat()
            rendered = self._templates.render(f"{kind}.md.j2", **template_values(result, extracted))
            if saved and record:
                text = revise(current, record, rendered, lambda b: self._outdated(b, result))
            else:
                saved, text = Saved(""), first_draft(rendered, extracted)
            if text != current and not self._dry_run:
                self._project.write(path, saved.encode(text.replace("\n", saved.newline)))
            files.append(path)
        return replace(result, files=tuple(files), notices=(*result.notices, *notices))

    def _outdated(self, block: Block, result: Result) -> bool:
        """Only a source that we just read can take a finding back: a clone may lack the others."""
        # A merged rule is in force whether or not this run came across it again.
        if block.id.startswith("R-") and (not self._with_rules or MERGED in block.text):
            return False
        links = _FIRST_LINK.search(block.text)
        read = {source.path.rpartition("/")[2] for source in result.campaign.sources}
        return links is not None and unquote(links[1], errors="surrogateescape") in read

    def _back_up(self, path: str, saved: Saved) -> str:
        names = (f"{path}.bak{n if n > 1 else ''}" for n in count(1))
        backup = next(name for name in names if not self._project.path(name).exists())
        if not self._dry_run:
            self._project.write(backup, saved.encode(saved.text))
        return backup
