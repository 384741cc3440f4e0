"""The edits that a campaign's commits made, read from git."""

from functools import cache

from analyzer.base import limits
from analyzer.base.diff import parse_diff
from analyzer.base.git import Git, GitError
from analyzer.campaigns.history import History
from analyzer.rules.citadel_gate import CHECKED_TYPES
from analyzer.rules.sources.sites import Changes, Hunk

_COMMITS_A_CALL = 50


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
