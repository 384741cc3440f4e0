"""A run's findings as lessons, each under the id that it has had all along."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from analyzer.base import bundled
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.findings import Findings
from analyzer.campaigns.sources import Campaign
from analyzer.run.result import Result
from analyzer.store.admission import held_notice
from analyzer.store.events import Event, Telling
from analyzer.store.feed import Feed
from analyzer.store.from_findings import lesson_id, lessons
from analyzer.store.model import Learning
from analyzer.store.store import Store

_Source = tuple[str, str]
"""A campaign's slug and the path of one of its files, as the store has them."""


class Lineage:
    """Which campaign is the heir of each source that was renamed or has changed hands."""

    def __init__(self, store: Store, write_ups: WriteUps, campaigns: Sequence[Campaign]) -> None:
        self._store = store
        self.inherited: defaultdict[str, list[_Source]] = defaultdict(list)
        self.former: dict[str, str] = {}
        """For a renamed campaign: its old slug."""
        owners = {source.path: each.slug for each in write_ups.campaigns for source in each.sources}
        known = store.index.rows("SELECT DISTINCT origin, path FROM learnings WHERE page NOT NULL")
        strays = [(slug, path) for slug, path in known if path and owners.get(path) != slug]
        tellers: defaultdict[object, list[str]] = defaultdict(list)
        for campaign in campaigns if strays else ():
            for lesson in _told(campaign, campaign.told):
                for sign in _signs(lesson):
                    tellers[sign].append(campaign.slug)
        for slug, path in strays:
            heir = owners.get(path)
            if not heir and not (store.project.root / path).exists():
                stored = [
                    t.said for t in self.tellings((slug, path)) if t.said.status != "withdrawn"
                ]
                votes = Counter(
                    s for e in stored for s in {s for sign in _signs(e) for s in tellers[sign]}
                )
                heir = next(
                    (s for s, count in votes.most_common(1) if 2 * count >= len(stored)), None
                )
            if heir and heir != slug:
                self.inherited[heir].append((slug, path))
                if slug not in write_ups.slugs:
                    self.former.setdefault(heir, slug)

    def tellings(self, source: _Source) -> list[Telling]:
        return self._store.tellings_where("origin = ? AND path = ?", *source)


def _signs(lesson: Learning) -> list[object]:
    return [lesson.text, *([(lesson.title, lesson.date)] if lesson.date else [])]


def _told(campaign: Campaign, findings: Findings) -> list[Learning]:
    anonymise = bundled.secrets().anonymise
    about: dict[str, Any] = {
        "campaigns": (campaign.slug,),
        "campaign_title": anonymise(campaign.main.title),
        "date": f"{campaign.date:%Y-%m-%d}" if campaign.date else "",
    }
    return [lesson._replace(**about) for lesson in lessons(findings, anonymise)]


def follow(result: Result, feed: Feed, lineage: Lineage) -> tuple[Result, list[Event]]:
    """The result with its findings' lifelong ids, and what it changes in the store."""
    stored = feed.stored(result.slug)
    if former := lineage.former.get(result.slug):
        stored += feed.stored(former)
    inherited = (source for source in lineage.inherited[result.slug] if source[0] != former)
    stored += (telling for source in inherited for telling in lineage.tellings(source))
    read = {source.path for source in result.campaign.sources}
    dropped = set(map(lesson_id, result.dropped))
    followed = feed.follow(_told(result.campaign, result.findings), stored, read, dropped)
    if followed.ids:
        kinds: dict[str, Any] = {
            kind: tuple(
                replace(each, id=each.id[0] + followed.ids.get(lesson_id(each.id), each.id)[1:])
                for each in findings
            )
            for kind, findings in vars(result.findings).items()
        }
        result = replace(result, findings=Findings(**kinds))
    notices = (*result.notices, *map(held_notice, followed.held))
    return replace(result, notices=notices), followed.events
