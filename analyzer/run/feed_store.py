"""Bring the store in line with what a run found. A rerun adds nothing."""

from collections import defaultdict
from collections.abc import Container, Sequence

from analyzer.base import bundled
from analyzer.run.result import Result
from analyzer.store.admission import screened
from analyzer.store.from_findings import CAMPAIGN, CONTENT, confirmed, lesson_id, lessons
from analyzer.store.identity import topic
from analyzer.store.index import text_hash
from analyzer.store.model import Learning, same_text
from analyzer.store.store import ANY_STATUS, Store

_SHARED = ANY_STATUS._replace(layers=("project",))


def feed_store(store: Store, results: Sequence[Result], slugs: Container[str]) -> None:
    """Call it under the project's lock. `slugs` are all of the project's campaigns."""
    feed = _Feed(store, slugs)
    for result in results:
        feed.take(result)
    store.append(feed.changed.values())


class _Feed:
    def __init__(self, store: Store, slugs: Container[str]) -> None:
        self._store, self._slugs = store, slugs
        self._empty = not store.index.count(_SHARED)
        self._by_topic: defaultdict[str, list[str]] = defaultdict(list)
        self.changed: dict[str, Learning] = {}

    def take(self, result: Result) -> None:
        stored = [] if self._empty else self._store.index.select(_SHARED, campaign=result.slug)
        known = {each.id: self.changed.get(each.id, each) for each in stored}
        echoes = {
            lesson_id(f.id): lesson_id(f.echoes) for f in result.findings.antipatterns if f.echoes
        }
        for lesson in lessons(result.findings, bundled.secrets().anonymise):
            if old := known.pop(lesson.id, None):
                self._update(old, lesson)
            else:
                new = lesson._replace(campaigns=(result.slug,), created=self._store.now)
                self._add(new, echoes.get(new.id))
        read = {source.path for source in result.campaign.sources}
        for old in known.values():
            # A draft that its source no longer holds; not one whose source this clone lacks.
            ours = old.source == CAMPAIGN and old.status == "active" and len(old.campaigns) == 1
            if ours and not old.reviewed and any(each.path in read for each in old.evidence):
                self.changed[old.id] = old.revised(status="withdrawn")

    def _update(self, old: Learning, lesson: Learning) -> None:
        content = {field: getattr(lesson, field) for field in CONTENT}
        if old.status == "withdrawn" or (
            old.status in ("active", "held") and old._replace(**content) != old
        ):
            fresh = old.revised(**content, evidence=lesson.evidence, status="active")
            self.changed[old.id] = screened(fresh)

    def _add(self, lesson: Learning, echoed: str | None) -> None:
        """`echoed` is the learning of an earlier campaign that had the same failure."""
        subject, slug = topic(lesson), lesson.campaigns[0]
        kin = [self.changed[id] for id in self._by_topic[subject]]
        if not self._empty:
            stored = self._store.index.select(_SHARED, "at", 50, topic=text_hash(subject))
            kin = [self.changed.get(e.id, e) for e in stored if topic(e) == subject] + kin
            kin += filter(None, [self._store.with_text(lesson.text, _SHARED)])
        if echoed:
            kin += filter(None, [self.changed.get(echoed) or self._store.get(echoed, _SHARED)])
        kin = [each for each in kin if each.status != "withdrawn"]
        same = [each for each in kin if same_text(each.text) == same_text(lesson.text)]
        first = next((each for each in same + kin if each.status == "active"), None)
        if first and self._independent(first, slug):
            self.changed[first.id] = confirmed(
                self.changed.get(first.id, first), slug, self._store.now
            )
        if not same:
            self.changed[lesson.id] = screened(lesson)
            self._by_topic[subject].append(lesson.id)

    def _independent(self, earlier: Learning, slug: str) -> bool:
        """Not the same campaign again, nor that campaign under a new name."""
        renamed = earlier.source == CAMPAIGN and not any(
            c in self._slugs for c in earlier.campaigns
        )
        return slug not in earlier.campaigns and not renamed
