"""What a review may cite: the write-up, the notes that it links, and its commits' messages."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from analyzer.base.git import Git, GitError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.project import Project
from analyzer.base.worktree import WorkTree
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.sources import Campaign
from analyzer.review.commits import commit_messages
from analyzer.review.passages import Sources
from analyzer.review.sources import lines_of, sources_of

# About one page of a worksheet.
_NOTES_CHARS = 12_000
_NOTE = lazy_regex(r"(?<![\w./:-])[\w./-]{1,200}\.md\b")
# These are about the whole project, whichever work names them.
_STANDING = lazy_regex(r"[^/]+$|.*/(?:README|AGENTS|CLAUDE|CHANGELOG|SKILL)\.md$")


def citable(write_ups: WriteUps, campaigns: Sequence[Campaign]) -> dict[str, Sources]:
    """For each slug."""
    own = {each.slug: sources_of(write_ups.project, each) for each in campaigns}
    tree = WorkTree(write_ups.project)
    commits = commit_messages(write_ups, campaigns, tree)

    def is_note(path: str) -> bool:
        return path not in write_ups.sources and not _STANDING.match(path) and tree.may_quote(path)

    named = {slug: list(filter(is_note, _named(each))) for slug, each in own.items()}
    files = {path for slug in own for path in (*own[slug], *named[slug])}
    edits = _edits(write_ups.project, files) if any(named.values()) else {}
    return {
        slug: {
            **each,
            **_fitting([p for p in named[slug] if not _has_moved_on(p, each, edits)], tree),
            **commits.get(slug, {}),
        }
        for slug, each in own.items()
    }


def _edits(project: Project, paths: Collection[str]) -> dict[str, list[int]]:
    """For each file, the commits that wrote in it: 0 is the newest of them all."""
    git, edits, ages = Git.at(project.root), defaultdict[str, list[int]](list), dict[str, int]()
    with suppress(GitError):
        for hash, path in git.edits_to(paths) if git else ():
            edits[path].append(ages.setdefault(hash, len(ages)))
    return edits


def _has_moved_on(note: str, write_up: Iterable[str], edits: Mapping[str, list[int]]) -> bool:
    """A plan that was rewritten after the write-up tells of other work by now."""
    written = [age for path in write_up for age in edits.get(path, ())]
    return any(age < min(written, default=0) for age in edits.get(note, [])[:-1])


def _fitting(notes: Iterable[str], tree: WorkTree) -> Sources:
    """Whole notes, in the order in which they are named, as far as there is room."""
    kept, room = dict[str, Sequence[str]](), _NOTES_CHARS
    for path in dict.fromkeys(notes):
        if 0 < len(text := tree.text(path)) <= room:
            kept[path] = lines_of(text)
            room -= len(text)
    return kept


def _named(write_up: Sources) -> Iterable[str]:
    """A path may start at the project's root or beside the file that gives it."""
    for path, lines in write_up.items():
        for name in _NOTE.findall("\n".join(lines)):
            for folder in ("", posixpath.dirname(path)):
                yield posixpath.normpath(posixpath.join(folder, name))
