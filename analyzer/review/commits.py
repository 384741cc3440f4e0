"""The messages of a write-up's commits. They tell fixes that the write-up passes over."""

from collections import defaultdict
from collections.abc import Sequence

from analyzer.base import bundled
from analyzer.base.commit import Commit
from analyzer.base.encoding import tidy
from analyzer.base.git import Git, GitError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.attribution import attribute_commits
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.sources import Campaign
from analyzer.review.passages import Sources, commit_name

# About one page of a worksheet.
_MOST_CHARS = 9_000
_TRAILERS = lazy_regex(r"\n(?:\n(?:[A-Z]\w*(?:-\w+)+|Cc|CC): .*)+\Z")
_MENDS = lazy_regex(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd])?|bugs?|regressions?|revert(?:s|ed)?)\b")


def commit_messages(write_ups: WriteUps, campaigns: Sequence[Campaign]) -> dict[str, Sources]:
    """For each slug, oldest first."""
    git = Git.at(write_ups.project.root)
    try:
        commits = _commits(git, write_ups, campaigns) if git and campaigns else {}
    except GitError:  # The run says that the history was not read, and a review can do without.
        commits = {}
    return {each.slug: _told(commits.get(each.slug, ())) for each in campaigns}


def _commits(git: Git, write_ups: WriteUps, wanted: Sequence[Campaign]) -> dict[str, list[Commit]]:
    """A campaign's own, and those that wrote in its files: work is committed with its record."""
    log, slugs = git.log(), {each.slug for each in wanted}
    slug_of = {source.path: each.slug for each in wanted for source in each.sources}
    about: defaultdict[str, set[str]] = defaultdict(set)
    # The first commit of a shallow clone seems to have written every file.
    for hash, path in () if git.is_shallow() else git.edits_to(slug_of.keys()):
        about[hash].add(slug_of[path])
    for slug, owned in attribute_commits(write_ups.campaigns, log, slugs, git.files_of).items():
        for commit in owned:
            about[commit.hash].add(slug)
    found: defaultdict[str, list[Commit]] = defaultdict(list)
    for commit in log:
        for slug in about[commit.hash]:
            found[slug].append(commit)
    return found


def _told(commits: Sequence[Commit]) -> Sources:
    """Where there is no room for all, those that mend something stay."""

    def mends(commit: Commit) -> tuple[bool, bool]:
        return bool(_MENDS.search(commit.subject)), bool(_MENDS.search(commit.message))

    kept, room = dict[Commit, str](), _MOST_CHARS
    for each in sorted(commits, key=mends, reverse=True):
        text = _TRAILERS.sub("", tidy(each.message)).strip()
        if 0 < len(text) <= room:
            kept[each] = bundled.secrets().anonymise(text)
            room -= len(text)
    return {commit_name(each.hash): kept[each].split("\n") for each in commits if each in kept}
