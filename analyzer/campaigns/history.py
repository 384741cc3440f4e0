"""The commits, reverts and edits that belong to each campaign of a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from analyzer.base import bundled
from analyzer.base.commit import Commit
from analyzer.base.encoding import tidy
from analyzer.base.errors import LearnError
from analyzer.base.git import Git, GitError
from analyzer.campaigns.attribution import attribute_commits, find_reverts
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.sources import Campaign, Revert


@dataclass
class History:
    commits: list[Commit] = field(default_factory=list)
    reverts: list[Revert] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def gather_history(
    git: Git | None, write_ups: WriteUps, campaigns: Sequence[Campaign], revisions: str | None
) -> dict[str, History]:
    found = {campaign.slug: History() for campaign in campaigns}
    if revisions and len(campaigns) > 1:
        raise LearnError("--commits names one campaign's commits. Give it a single target.")
    if revisions and not git:
        raise LearnError("--commits needs git and a repository. Run without it.")
    try:
        if git:
            _fill(found, git, write_ups, revisions)
    except GitError as error:
        if revisions:
            raise LearnError(
                f"--commits {revisions}: {error}. Give a range such as A..B."
            ) from None
        if git and (git.has_commits or "HEAD" not in str(error)):
            for history in found.values():
                history.notices.append(f"The history was not read: {error}.")
    return found


def _fill(found: dict[str, History], git: Git, write_ups: WriteUps, revisions: str | None) -> None:
    log = git.log()
    if revisions:
        is_range = ".." in revisions or "^" in revisions[-2:-1]
        owned = dict.fromkeys(found, git.log(revisions if is_range else revisions + "^!"))
    else:
        owned = attribute_commits(write_ups.campaigns, log, set(found), git.files_of)
    owner = {commit.hash: slug for slug, commits in owned.items() for commit in commits}
    redact = bundled.secrets().redact
    for revert, undone in find_reverts(log):
        if slug := owner.get(undone or "") or owner.get(revert.commit.hash):
            found[slug].reverts.append(
                Revert(_redacted(revert.commit), redact(tidy(revert.undone)))
            )
    shallow = git.is_shallow()
    citadel = {each.slug for each in write_ups.campaigns if each.is_citadel}
    for slug, history in found.items():
        history.commits = [_redacted(commit) for commit in owned[slug]]
        if shallow and (slug in citadel or revisions):
            history.notices.append(
                "This clone is shallow, so commits may be missing. Run `git fetch --unshallow`."
            )


def _redacted(commit: Commit) -> Commit:
    return commit._replace(message=bundled.secrets().redact(tidy(commit.message)))
