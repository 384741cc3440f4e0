"""Which campaign a commit or a telemetry event belongs to. Each has one owner at most."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from fnmatch import fnmatchcase

from analyzer.base.commit import Commit
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.sources import Campaign, Revert, TelemetryEntry

_SLUG = lazy_regex(r"\w[\w-]*(?:\.(?!md\b)[\w-]+)*")
_REVERT = lazy_regex(r'Revert "(.*)"|[Rr]evert(?:\([^)]*\))?:? (.+)')
_UNDONE_HASH = lazy_regex(r"This reverts commit ([0-9a-f]{7,})")
_LONGEST_CITED_RANGE = 200
_MOST_BRACES = 4
# Dates in the sources have no zone, and a commit often follows the file by a few hours.
_SLACK = timedelta(days=1)


def names_in(text: str) -> set[str]:
    """Whole slug-shaped words, so that `auth` is not found in `auth-v2`."""
    return set(_SLUG.findall(text.casefold()))


def sole_owner(
    event: TelemetryEntry, named: Sequence[Campaign], all: Sequence[Campaign]
) -> Campaign | None:
    if named:
        return named[0] if len(named) == 1 else None
    time = event.time
    possible = [campaign for campaign in all if time and campaign.period.may_hold(time)]
    return possible[0] if time and len(possible) == 1 and possible[0].period.holds(time) else None


def attribute_commits(
    campaigns: Sequence[Campaign],
    log: Sequence[Commit],
    wanted: set[str],
    files_of: Callable[[list[str]], Mapping[str, Sequence[str]]],
) -> dict[str, list[Commit]]:
    """By a cited hash, then by a named slug, then by period and scope. `log` is oldest first."""
    owners: dict[int, Campaign | None] = {}
    others = [campaign for campaign in campaigns if not campaign.is_citadel]
    campaigns = [campaign for campaign in campaigns if campaign.is_citadel]
    for claims in (_cited(campaigns, log), _named(campaigns, log)):
        for at, claimants in claims.items():
            owners.setdefault(at, _best_claim(log[at], claimants))
    by_time = sorted(range(len(log)), key=lambda at: log[at].time)
    times = [log[at].time for at in by_time]
    during: defaultdict[int, list[Campaign]] = defaultdict(list)
    for campaign in campaigns:
        start, end = campaign.period
        if start and (end or not campaign.finished):
            last = bisect_right(times, end) if end else len(times)
            for at in by_time[bisect_left(times, start) : last]:
                during[at].append(campaign)
    open_claims = {
        at: claimants
        for at, claimants in during.items()
        if at not in owners and any(campaign.slug in wanted for campaign in claimants)
    }
    scoped = [at for at, claimants in open_claims.items() if any(c.main.scope for c in claimants)]
    files = files_of([log[at].hash for at in scoped]) if scoped else {}
    for at, claimants in open_claims.items():
        touched = files.get(log[at].hash, ())
        inside = [c for c in claimants if any(_in_scope(path, c.main.scope) for path in touched)]
        left = inside or [campaign for campaign in claimants if not campaign.main.scope]
        owners[at] = left[0] if len(left) == 1 else None
    # Another write-up has only the commits that it cites, and takes none from a campaign.
    for at, claimants in _cited(others, log).items():
        if at not in owners and at not in during:
            owners[at] = _best_claim(log[at], claimants)
    owned: dict[str, list[Commit]] = {slug: [] for slug in wanted}
    for at, owner in sorted(owners.items()):
        if owner and owner.slug in wanted:
            owned[owner.slug].append(log[at])
    return owned


def _cited(campaigns: Sequence[Campaign], log: Sequence[Commit]) -> dict[int, list[Campaign]]:
    position = {commit.hash[:7]: at for at, commit in enumerate(log)}

    def find(hash: str) -> int | None:
        at = position.get(hash[:7])
        return at if at is not None and log[at].hash.startswith(hash) else None

    ranged: defaultdict[int, list[Campaign]] = defaultdict(list)
    single: defaultdict[int, list[Campaign]] = defaultdict(list)
    for campaign in campaigns:
        for cited in (each for source in campaign.sources for each in source.cited_commits):
            first, dots, last = cited.partition("..")
            start, end = find(first.rstrip("^")), find(last)
            if start is not None and not dots:
                single[start].append(campaign)
            elif start is not None and end is not None and end - start <= _LONGEST_CITED_RANGE:
                for at in range(start + (not first.endswith("^")), end + 1):
                    ranged[at].append(campaign)
    return ranged | single


def _named(campaigns: Sequence[Campaign], log: Sequence[Commit]) -> dict[int, list[Campaign]]:
    by_slug = {campaign.slug.casefold(): campaign for campaign in campaigns}
    claims = {}
    for at, commit in enumerate(log):
        text = commit.message.casefold()
        # Splitting every message into words costs more than looking for a few slugs.
        if len(by_slug) < 50 and not any(slug in text for slug in by_slug):
            continue
        named = (by_slug[slug] for slug in sorted(names_in(text) & by_slug.keys()))
        # A one-word slug is also just a word, so the dates must not speak against it.
        if claimants := [c for c in named if "-" in c.slug or _near(c, commit)]:
            claims[at] = claimants
    return claims


def _near(campaign: Campaign, commit: Commit) -> bool:
    start, end = campaign.period
    time = commit.time
    return (start or time) - time <= _SLACK and time - (end or time) <= _SLACK


def _best_claim(commit: Commit, claimants: list[Campaign]) -> Campaign | None:
    left = list({campaign.slug: campaign for campaign in claimants}.values())
    tie_breaks: tuple[Callable[[Campaign], bool], ...] = (
        lambda campaign: campaign.slug.casefold() in names_in(commit.message),
        lambda campaign: campaign.period.holds(commit.time),
        lambda campaign: _near(campaign, commit),
    )
    for prefers in tie_breaks:
        if len(left) > 1:
            left = list(filter(prefers, left)) or left
    return left[0] if len(left) == 1 else None


def _in_scope(path: str, scope: Iterable[str]) -> bool:
    return any(
        fnmatchcase(path, claim.replace("**/", "*"))
        or f"{path}/".startswith(claim.rstrip("/") + "/")
        for given in scope
        for claim in _choices(given)
    )


def _choices(glob: str) -> list[str]:
    """`*.{ts,tsx}` is two globs."""
    if glob.count("{") > _MOST_BRACES or not (found := re.search(r"\{([^{}]*,[^{}]*)\}", glob)):
        return [glob]
    before, after = glob[: found.start()], glob[found.end() :]
    return [each for word in found[1].split(",") for each in _choices(before + word + after)]


def find_reverts(log: Sequence[Commit]) -> list[tuple[Revert, str | None]]:
    """Each revert that still stands, with the hash of what it undid where git recorded that."""
    subjects = {commit.hash: commit.subject for commit in log}
    standing: dict[str, tuple[Revert, str | None]] = {}
    for commit in log:
        undone = _UNDONE_HASH.search(commit.message)
        titled = _REVERT.match(commit.subject)
        if undone and standing.pop(undone[1], None):
            continue  # A revert of a revert puts the change back.
        if undone or titled:
            named = (titled[1] or titled[2]) if titled else commit.subject
            subject = subjects.get(undone[1], named) if undone else named
            standing[commit.hash] = Revert(commit, subject), undone[1] if undone else None
    return list(standing.values())
