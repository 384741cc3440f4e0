"""What there is to do in a project."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from analyzer.agent.presence import agents_in_use
from analyzer.base import limits
from analyzer.base.errors import LearnError
from analyzer.base.git import Git
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.read.knowledge_file import is_knowledge
from analyzer.campaigns.sources import Campaign
from analyzer.knowledge.page import is_ours
from analyzer.rules.doctor import repair
from analyzer.store.left_out import left_out
from analyzer.store.store import Store


@dataclass
class Plan:
    write_ups: list[Campaign]
    agents: dict[str, str]
    """Each agent's name, and what shows that it is in use."""
    knowledge: list[Path] = field(default_factory=list)
    stores: list[Path] = field(default_factory=list)
    repairs: int = 0
    problems: list[str] = field(default_factory=list)


def make_plan(project: Project, citadel: str | None) -> Plan:
    with Store(project) as store:
        forgotten = left_out(store)
    finished = [c for c in WriteUps(project).campaigns if c.finished and c.slug not in forgotten]
    plan = Plan(
        finished, agents_in_use(project), stores=list(filter(Path.is_file, _stores(project)))
    )
    for path in project.markdown_in(KNOWLEDGE):
        try:
            saved = project.read(path, limits.KNOWLEDGE_BYTES)
            if saved and not is_ours(saved.text) and is_knowledge(path, saved.text):
                plan.knowledge.append(project.root / path)
        except LearnError as error:
            plan.problems.append(str(error))
    try:
        plan.repairs = len(repair(project, (), citadel, dry_run=True).mended)
    except LearnError as error:
        plan.problems.append(str(error))
    return plan


def _stores(project: Project) -> Iterator[Path]:
    """Where other tools keep this project's lessons. Those of skills are read in place."""
    yield project.path(".bullpen/memory.json")
    yield from sorted(project.path(".planning/wiki/_staging").glob("*.jsonl"))
    pages = sorted(project.path(".planning/wiki").glob("*.md"))
    yield from (page for page in pages if page.name != "index.md")
    git = Git.at(project.root)
    remote = re.search(r"([\w.-]+)/([\w.-]+?)(?:\.git)?/?$", (git and git.remote_url()) or "")
    names = {project.name, *((remote[2], f"{remote[1]}-{remote[2]}") if remote else ())}
    for tool in (".ba-kit", ".gstack", ".smtm"):
        yield from (Path.home() / tool / "projects" / n / "learnings.jsonl" for n in sorted(names))
