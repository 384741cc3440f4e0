"""The redacted lines of a write-up, and of the other files that its edits rest on."""

from collections.abc import Sequence

from analyzer.base import bundled
from analyzer.base.encoding import tidy
from analyzer.base.project import Project
from analyzer.base.worktree import WorkTree
from analyzer.campaigns.sources import Campaign
from analyzer.review.edits import Edit
from analyzer.review.passages import Sources, is_commit


def sources_of(project: Project, campaign: Campaign) -> Sources:
    """The write-up alone. A change to this is what asks for a new review."""
    paths = (each.path for each in reversed(campaign.sources))
    return {path: lines_of(project.read_text(path) or "") for path in paths}


def cited_by(project: Project, campaign: Campaign, edits: Sequence[Edit]) -> Sources:
    """The files in which the edits' passages are looked for, as they are today."""
    if not edits:
        return {}
    own, tree = sources_of(project, campaign), WorkTree(project)
    others = {passage.path for edit in edits for passage in edit.passages} - own.keys()
    return {**own, **{p: lines_of(tree.text(p)) for p in sorted(others) if not is_commit(p)}}


def lines_of(text: str) -> list[str]:
    return bundled.secrets().redact(tidy(text)).split("\n")
