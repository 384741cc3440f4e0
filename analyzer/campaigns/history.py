"""The commits, reverts and edits that belong to each campaign of a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from analyzer.base import data as builtin
from analyzer.base import limits
from analyzer.base.diff import parse_diff
from analyzer.base.encoding import tidy
from analyzer.base.errors import LearnError
from analyzer.base.git import Git, GitError
from analyzer.campaigns.attribution import attribute_commits, find_reverts
from analyzer.campaigns.discover import Survey
from analyzer.campaigns.sources import Campaign, Commit, Hunk, Revert
from analyzer.rules.citadel_gate import CHECKED_TYPES
from analyzer.rules.sources.sites import Changes

_COMMITS_A_CALL = 50


@dataclass
class History:
    commits: list[Commit] = field(default_factory=list)
    reverts: list[Revert] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def gather_history(
    git: Git | None, survey: Survey, campaigns: Sequence[Campaign], revisions: str | None
) -> dict[str, History]:
    found = {campaign.slug: History() for campaign in campaigns}
    if revisions and len(campaigns) > 1:
        raise LearnError("--commits names one campaign's commits. Give it a single target.")
    if revisions and not git:
        raise LearnError("--commits needs git and a repository. Run without it.")
    try:
        if git:
            _fill(found, git, survey, revisions)
    except GitError as error:
        if revisions:
            raise LearnError(
                f"--commits {revisions}: {error}. Give a range such as A..B."
            ) from None
        if git and (git.has_commits or "HEAD" not in str(error)):
            for history in found.values():
                history.notices.append(f"The history was not read: {error}.")
    return found


def _fill(found: dict[str, History], git: Git, survey: Survey, revisions: str | None) -> None:
    log = git.log()
    if revisions:
        is_range = ".." in revisions or "^" in revisions[-2:-1]
        owned = dict.fromkeys(found, git.log(revisions if is_range else revisions + "^!"))
    else:
        owned = attribute_commits(survey.campaigns, log, set(found), git.files_of)
    owner = {commit.hash: slug for slug, commits in owned.items() for commit in commits}
    redact = builtin.secrets().redact
    for revert, undone in find_reverts(log):
        if slug := owner.get(undone or "") or owner.get(revert.commit.hash):
            found[slug].reverts.append(
                Revert(_redacted(revert.commit), redact(tidy(revert.undone)))
            )
    shallow = git.is_shallow()
    for slug, history in found.items():
        history.commits = [_redacted(commit) for commit in owned[slug]]
        if shallow:
            history.notices.append(
                "This clone is shallow, so commits may be missing. Run `git fetch --unshallow`."
            )


def _redacted(commit: Commit) -> Commit:
    return commit._replace(message=builtin.secrets().redact(tidy(commit.message)))


def read_changes(git: Git | None, history: History) -> Changes:
    if not git:
        return Changes([])

    @cache
    def before(commit: str, path: str) -> str:
        return git.show(f"{commit}^", path) or git.show(commit, path)  # It may have been renamed.

    return Changes(_read_hunks(git, history), lambda hunk: before(hunk.commit.hash, hunk.path))


def _read_hunks(git: Git, history: History) -> list[Hunk]:
    """The campaign's edits to source files, as far as git has them and the limit allows."""
    undone = {revert.undone for revert in history.reverts}
    undoing = {revert.commit.hash for revert in history.reverts}
    commits = {
        c.hash: c for c in history.commits if c.hash not in undoing and c.subject not in undone
    }
    hashes = list(commits)
    batches = [hashes[at : at + _COMMITS_A_CALL] for at in range(0, len(hashes), _COMMITS_A_CALL)]
    hunks: list[Hunk] = []
    room = limits.DIFF_BYTES
    while batches:
        batch = batches.pop(0)
        try:
            diffs = list(git.diffs(batch, CHECKED_TYPES))
        except GitError as error:
            if len(batch) > 1:  # One missing object must not cost us the other commits.
                batches[:0] = [[hash] for hash in batch]
            else:
                history.notices.append(f"Commit {batch[0][:8]} was not read: {error}.")
            continue
        for hash, diff in diffs:
            if len(diff) > room:
                history.notices.append(f"Commit {hash[:8]} was not read: the diffs are too large.")
                continue
            room -= len(diff)
            changes = parse_diff(diff)
            hunks += (Hunk(commits[hash], each.path, each.removed, each.added) for each in changes)
    return hunks
