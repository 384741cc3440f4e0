"""What the store adds to the write-ups: people's corrections, ids, and what the agent was told."""

from collections.abc import Iterable, Iterator

from analyzer.base import bundled
from analyzer.campaigns.sources import Source
from analyzer.repeats.model import Sighting
from analyzer.rules.guards.log import tallies
from analyzer.store.claims import sightings
from analyzer.store.from_findings import LETTERS, campaign_of, lesson_id, lessons
from analyzer.store.model import CURRENT, STATUSES, Filter, Learning
from analyzer.store.store import Store

_EVERY = Filter(statuses=STATUSES, layers=("project",), every_telling=True)


class Stored:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._tellings = {each.id: each for each in store.index.select(_EVERY)}
        self._by_place = {
            (each.kind, quote.path, quote.line): each
            for each in sorted(self._tellings.values(), key=lambda each: each.status in CURRENT)
            for quote in each.evidence[:1]
        }
        self._told, self._reads = tallies(store.project), store.project.private("reads")

    def as_corrected(self, kind: str, found: Iterable[Sighting]) -> Iterator[Sighting]:
        """Under the ids of their lessons, and without those that were put aside."""
        for each in found:
            telling = self._telling(kind, each)
            each = each._replace(occasion=telling and telling.occasion)
            if not telling:
                yield each._replace(id=lesson_id(each.id))
            elif telling.corrected and telling.status == "active":
                words = next(sightings(telling))
                yield each._replace(id=telling.id, title=words.title, advice=words.advice)
            elif telling.status in CURRENT:
                yield each._replace(id=telling.id)

    def lacks(self, source: Source) -> bool:
        """Whether a knowledge file has lessons, and none of them has been imported."""
        taught = [each for each in source.findings if each.id[0] in LETTERS.values()]
        places = ((each.evidence[0].path, each.evidence[0].line) for each in taught)
        return not (
            any(lesson_id(each.id) in self._tellings for each in taught)
            or any((kind, *place) in self._by_place for place in places for kind in LETTERS)
            or self._has_only_copies(source)
        )

    def lesson(self, id: str) -> str:
        """The id of the lesson that a telling belongs to."""
        return (id in self._tellings and self._tellings[id].same_as) or id

    def lessons(self, ids: Iterable[str]) -> list[str]:
        """Only those that are stored."""
        return list(dict.fromkeys(self.lesson(id) for id in ids if id in self._tellings))

    def told(self, ids: Iterable[str]) -> int:
        return sum(self._told[id].told for id in set(ids) & self._told.keys())

    def looked_up(self, ids: Iterable[str]) -> int:
        return sum(self._reads[id][0] for id in set(ids) & self._reads.keys())

    def _has_only_copies(self, source: Source) -> bool:
        """Import skips what another file has said about the same campaign."""
        told = lessons(source.findings, bundled.secrets().anonymise)
        twins = (self._store.with_text(each.text) for each in told)
        return all(twin and campaign_of(source) in twin.campaigns for twin in twins)

    def _telling(self, kind: str, found: Sighting) -> Learning | None:
        """A lesson keeps its id when its source is reworded, and its finding does not."""
        if known := self._tellings.get(lesson_id(found.id)):
            return known
        placed = self._by_place.get((kind, found.evidence.path, found.evidence.line))
        return placed if placed and placed.evidence[0].quote[:40] in found.evidence.quote else None
