"""From what the user typed to the campaigns that they mean."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from analyzer.base.errors import LearnError
from analyzer.base.git import Git, GitError
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.linking import slug_key
from analyzer.campaigns.sources import Campaign

NONE_COMPLETED = "No completed campaigns found. Run /learn after a campaign completes."
_NEVER = datetime.min.replace(tzinfo=UTC)


def resolve(write_ups: WriteUps, targets: Sequence[str], *, everything: bool) -> list[Campaign]:
    paths = {target: _as_path(write_ups, target) for target in targets}
    folders = {p for p in paths.values() if p and (write_ups.project.root / p).is_dir()}
    for path in filter(None, paths.values()):
        (write_ups.include_folder if path in folders else write_ups.include)(path)
    chosen: list[Campaign] = []
    for target, given in paths.items():
        if given and given in folders:
            chosen += _in_folder(write_ups, given)
        else:
            chosen.append(_by_path(write_ups, given) if given else _by_name(write_ups, target))
    if everything:
        chosen += _finished(write_ups.campaigns)
    elif not targets:
        chosen = _latest(write_ups)
    return list({campaign.slug: campaign for campaign in chosen}.values())


def _finished(campaigns: Iterable[Campaign]) -> list[Campaign]:
    """Oldest first, so that a shared rule goes to the campaign that first met it."""
    finished = (campaign for campaign in campaigns if campaign.finished)
    return sorted(finished, key=lambda campaign: campaign.date or _NEVER)


def _in_folder(write_ups: WriteUps, folder: str) -> list[Campaign]:
    prefix = "" if folder == "." else folder + "/"
    found = _finished(
        c for c in write_ups.campaigns if any(s.path.startswith(prefix) for s in c.sources)
    )
    if not found:
        causes = (cause for path, cause in write_ups.unreadable.items() if path.startswith(prefix))
        hint = "Name a file to have it read anyway."
        raise LearnError(next(causes, f"{folder} holds no finished write-up. {hint}"))
    return found


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:  # A slug may be too long for a file's name.
        return False


def _as_path(write_ups: WriteUps, target: str) -> str | None:
    project = write_ups.project
    if "/" not in target and os.sep not in target and not target.lower().endswith(".md"):
        # A slug wins over a folder of the same name.
        if not target or not _is_folder(project.root / target):
            return None
        near = (c for c in write_ups.campaigns if c.is_citadel)
        is_slug = target in write_ups.slugs or any(target in each.slug for each in near)
        return None if is_slug and target != "." else project.relative(target)
    if "\0" in target or not any(os.path.lexists(p) for p in (target, project.root / target)):
        return None
    return project.relative(target)


def _by_path(write_ups: WriteUps, path: str) -> Campaign:
    owners = (c for c in write_ups.campaigns if any(source.path == path for source in c.sources))
    source = write_ups.sources[path]
    # Else another file has its slug, and would be taken if it were not named by path.
    return next(owners, None) or replace(_by_name(write_ups, source.slug), file=source)


def _by_name(write_ups: WriteUps, target: str) -> Campaign:
    # A path that is gone may have moved to completed/.
    moved = target.lower().endswith(".md") and ".." not in target
    wanted = slug_key(PurePosixPath(target.replace("\\", "/")).stem if moved else target.strip())
    for path, cause in write_ups.unreadable.items():
        if slug_key(PurePosixPath(path).stem) == wanted:
            raise LearnError(cause)
    campaigns = write_ups.campaigns
    matches = [c for c in campaigns if any(slug_key(name) == wanted for name in _names(c))] or [
        c for c in campaigns if wanted and wanted in slug_key(c.slug)
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        listed = "".join(f"\n  {campaign.slug}" for campaign in matches[:30])
        raise LearnError(f"'{target}' matches {len(matches)} campaigns. Name one of them:{listed}")
    from difflib import get_close_matches

    near = get_close_matches(wanted, [campaign.slug for campaign in campaigns], cutoff=0.5)
    hint = f" Did you mean {' or '.join(near)}?" if near else ""
    raise LearnError(f"No campaign found matching '{target}'.{hint}")


def _names(campaign: Campaign) -> list[str]:
    return [
        campaign.slug,
        *(
            s.slug
            for s in campaign.postmortems
            if s.slug.startswith("postmortem") or not s.is_citadel
        ),
    ]


def _latest(write_ups: WriteUps) -> list[Campaign]:
    """By recorded date, then last commit, then mtime: a fresh clone gives all files one mtime."""
    finished = [c for c in write_ups.campaigns if c.finished and (c.file or not c.is_citadel)]
    if not finished:
        return []
    newest = max(campaign.date or _NEVER for campaign in finished)
    # A bare date stands for its whole day, so it ties with any time on that day.
    tied = [c for c in finished if (c.date or _NEVER).date() == newest.date()]
    if all(c.date and not c.date.microsecond for c in tied):
        tied = [campaign for campaign in tied if campaign.date == newest]
    root = write_ups.project.root
    git = Git.at(root) if len(tied) > 1 else None
    try:
        committed = git.last_changed([campaign.main.path for campaign in tied]) if git else {}
    except GitError:
        committed = {}

    def recency(campaign: Campaign) -> tuple[float, float]:
        path = campaign.main.path
        return committed.get(path, float("inf")), (root / path).stat().st_mtime

    return [max(tied, key=recency)]
