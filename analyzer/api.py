"""The public Python API. docs/store.md describes it; everything else in the package is private."""

import os
from collections.abc import Iterable

from analyzer.base.errors import LearnError
from analyzer.base.evidence import Evidence
from analyzer.base.project import Project
from analyzer.store import recall
from analyzer.store.add import Captured, remember
from analyzer.store.model import Filter, Learning, parse_category, parse_confidence, parse_kind
from analyzer.store.store import Store

__all__ = ["Captured", "LearnError", "Learning", "capture", "search"]


def capture(
    text: str,
    *,
    kind: str = "pattern",
    key: str | None = None,
    confidence: int | str = 6,
    category: str = "tech",
    tags: Iterable[str] = (),
    artifacts: Iterable[str] = (),
    namespace: str | None = None,
    evidence: str | None = None,
    context: str | None = None,
    problem: str | None = None,
    solution: str | None = None,
    source: str = "observed",
    supersedes: str | None = None,
    project: str | os.PathLike[str] | None = None,
    dry_run: bool = False,
) -> Captured:
    """Add a learning to a project's store. Raises LearnError, with the reason, if it is refused."""
    draft = Learning(
        id="",
        kind=parse_kind(kind),
        text=text.strip(),
        confidence=parse_confidence(confidence),
        key=key,
        context=context,
        problem=problem,
        solution=solution,
        evidence=(Evidence(evidence),) if evidence else (),
        artifacts=(artifacts,) if isinstance(artifacts, str) else tuple(artifacts),
        tags=(tags,) if isinstance(tags, str) else tuple(tags),
        category=parse_category(category),
        namespace=namespace,
        source=source,
        supersedes=supersedes,
    )
    with Store(Project.find(project), dry_run=dry_run) as store:
        captured = remember(store, draft)
        return captured._replace(notices=[*store.index.bad_lines, *captured.notices])


def search(
    query: str, *, limit: int = 10, project: str | os.PathLike[str] | None = None
) -> list[Learning]:
    """The project's active learnings that best match the query, the best first."""
    with Store(Project.find(project)) as store:
        return recall.search(store, query, Filter(statuses=("active",)), int(limit), semantic=False)
