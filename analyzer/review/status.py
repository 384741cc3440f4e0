"""What still waits for a review."""

from collections.abc import Iterator

from analyzer.base.project import Project
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.sources import Campaign
from analyzer.review.log import ReviewLog
from analyzer.review.passages import digest_of
from analyzer.review.sources import sources_of
from analyzer.rules.guards.log import GuardLog
from analyzer.rules.log import RuleLog
from analyzer.store.guarded import guarded_ids, is_rule_of
from analyzer.store.model import Filter, Learning
from analyzer.store.store import Store

_FAILURES = Filter(kind="antipattern", statuses=("active",))


def is_reviewed(project: Project, log: ReviewLog, campaign: Campaign) -> bool:
    """As its sources stand today."""
    slug = campaign.slug
    return log.has(slug) and log.is_read(slug, digest_of(sources_of(project, campaign)))


def unreviewed(project: Project, write_ups: WriteUps | None = None) -> list[str]:
    """The slugs that are learned, but that no model has read since they last changed."""
    with Store(project) as store:
        learned = {slug for [slug] in store.index.rows("SELECT DISTINCT origin FROM learnings")}
    log, campaigns = ReviewLog(project), (write_ups or WriteUps(project, 1)).campaigns
    return [c.slug for c in campaigns if c.slug in learned and not is_reviewed(project, log, c)]


def unguarded(store: Store, *, again: bool = False) -> list[Learning]:
    """Failures with no guard or rule, the most repeated first and then the newest."""
    passed = set() if again else ReviewLog(store.project).offered
    passed |= set(_guarded(store))
    rules = [
        each.rule for each in RuleLog(store.project).records.values() if each.state == "merged"
    ]
    failures = [
        each
        for each in store.index.select(_FAILURES._replace(layers=("project",)))
        if each.id not in passed and not any(is_rule_of(rule, each.evidence) for rule in rules)
    ]
    return sorted(failures, key=lambda each: (each.strikes, each.age), reverse=True)


def _guarded(store: Store) -> Iterator[str]:
    """A guard that a person removed counts too: they have had their say."""
    for guard in GuardLog(store.project).guards.values():
        if guard.state != "withdrawn":
            yield from guarded_ids(store, guard)
