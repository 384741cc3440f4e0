"""The messages of a write-up's commits. They tell fixes that the write-up passes over."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from operator import attrgetter

from analyzer.base import bundled
from analyzer.base.commit import Commit
from analyzer.base.encoding import tidy
from analyzer.base.git import CONTEXT_LINES, Git, GitError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.base.worktree import WorkTree
from analyzer.campaigns.attribution import attribute_commits
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.sources import Campaign
from analyzer.review.commit_choice import CommitChoice, Work
from analyzer.review.fixes import is_record, shown_fixes, tells_of_a_fix
from analyzer.review.passages import Sources, commit_name

# Together, two pages of a worksheet.
_MESSAGE_CHARS, _CODE_CHARS = 15_000, 7_000
# Work is often committed a day after its record, and mended the day after that.
_SLACK = timedelta(days=2)
_USUAL = 1000
_TIME = attrgetter("time")
_TRAILERS = lazy_regex(r"\n(?:\n(?:[A-Z]\w*(?:-\w+)+|Cc|CC): .*)+\Z")


def commit_messages(
    write_ups: WriteUps, campaigns: Sequence[Campaign], tree: WorkTree
) -> dict[str, Sources]:
    """For each slug that has any, oldest first."""
    if not (campaigns and (git := Git.at(write_ups.project.root))):
        return {}
    try:
        chosen = _chosen(git, write_ups, campaigns)
        return {slug: _told(git, each, tree) for slug, each in chosen.items()}
    except GitError:  # The run says that the history was not read, and a review can do without.
        return {}


def _chosen(git: Git, write_ups: WriteUps, wanted: Sequence[Campaign]) -> dict[str, list[Commit]]:
    log, slugs = git.log(), {each.slug for each in wanted}
    every = [*wanted, *(each for each in write_ups.campaigns if each.slug not in slugs)]
    own = attribute_commits(write_ups.campaigns, log, slugs, git.files_of)
    # The first commit of a shallow clone seems to have written every file.
    known = sorted(log[1:] if git.is_shallow() else log, key=_TIME)
    wrote = _writing(git, known, every)
    near = {each.slug: _near(each, wrote[each.slug], known) for each in every}
    candidates = {c for kind in (own, wrote, near) for slug in slugs for c in kind[slug]}
    files = git.files_of([each.hash for each in candidates]) if candidates else {}
    works = {
        each.slug: Work(
            _text(write_ups.project, each),
            {c for c in own.get(each.slug, ()) if not _keeps_lessons(files[c.hash])},
            set(wrote[each.slug]),
            set(near[each.slug]),
        )
        for each in every
        if each.slug in slugs or not candidates.isdisjoint(near[each.slug])
    }
    choice = CommitChoice(list(works.values()), log[-_USUAL:], files)
    return {slug: choice.of(works[slug]) for slug in slugs}


def _text(project: Project, campaign: Campaign) -> str:
    return "\n".join(project.read_text(each.path) or "" for each in campaign.sources)


def _writing(
    git: Git, log: Sequence[Commit], campaigns: Sequence[Campaign]
) -> defaultdict[str, list[Commit]]:
    """The commits that wrote in each one's files: work is committed with its record."""
    slug_of = {source.path: each.slug for each in campaigns for source in each.sources}
    by_hash, wrote = {each.hash: each for each in log}, defaultdict[str, list[Commit]](list)
    for hash, path in git.edits_to(slug_of.keys()):
        wrote[slug_of[path]] += [by_hash[hash]] if hash in by_hash else []
    return wrote


def _near(campaign: Campaign, wrote: Sequence[Commit], by_time: list[Commit]) -> list[Commit]:
    """One that gives no date is from the day on which it was first committed."""
    stated = [time for time in (*campaign.period, campaign.date) if time]
    if not (times := stated or sorted(each.time for each in wrote)[:1]):
        return []
    # The slack goes on the commit: a stated date may be the calendar's last.
    first = bisect_left(by_time, min(times), key=lambda each: each.time + _SLACK)
    return by_time[first : bisect_right(by_time, max(times), key=lambda each: each.time - _SLACK)]


def _keeps_lessons(paths: Sequence[str]) -> bool:
    """Such a commit names its campaign, and would tell a review what the last one made of it."""
    ours = any(path.startswith(f"{KNOWLEDGE}/") for path in paths)
    return ours and all(map(is_record, filter(None, paths)))


def _told(git: Git, best_first: Sequence[Commit], tree: WorkTree) -> Sources:
    """Each message whole, and after it the code of its fixes, as far as there is room."""
    kept, room = dict[Commit, list[str]](), _MESSAGE_CHARS
    for each in best_first:
        text = _TRAILERS.sub("", tidy(each.message)).strip()
        if 0 < len(text) <= room:
            kept[each], room = [text], room - len(text)
    mending, room = {each.hash: each for each in kept if tells_of_a_fix(each)}, _CODE_CHARS
    for hash, patch in git.diffs(list(mending), context=CONTEXT_LINES) if mending else ():
        for hunk in shown_fixes(mending[hash], patch, tree.may_quote, bundled.secrets()):
            if len(hunk) <= room:
                kept[mending[hash]].append(tidy(hunk))
                room -= len(hunk)
    return {
        commit_name(each.hash): bundled.secrets().anonymise("\n\n".join(kept[each])).split("\n")
        for each in sorted(kept, key=_TIME)
    }
