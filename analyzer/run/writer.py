"""Write each result's knowledge files, and gather what it changes in the store."""

from collections.abc import Sequence
from dataclasses import replace

from analyzer.base.project import page_path
from analyzer.rules.guards.log import GuardLog
from analyzer.rules.guards.model import Guard
from analyzer.run.knowledge_files import KINDS, KnowledgeFiles
from analyzer.run.lessons import Lineage, follow
from analyzer.run.result import Result
from analyzer.run.unchanged import Unchanged
from analyzer.store.events import Event
from analyzer.store.feed import Feed
from analyzer.store.left_out import left_out
from analyzer.store.store import Store
from analyzer.text.vocabulary import Vocabulary


class Writer:
    """Use it under the project's lock."""

    def __init__(
        self,
        store: Store,
        files: KnowledgeFiles,
        lineage: Lineage,
        vocabulary: Vocabulary,
        results: Sequence[Result],
    ) -> None:
        self._files, self._lineage, self._vocabulary = files, lineage, vocabulary
        self._feed, self._guards = Feed(store), _guards(store, results)
        self.unchanged = Unchanged(store, (files.with_rules, self._guards))
        self.events: list[Event] = []

    def write(self, given: Result) -> Result:
        slug = given.slug
        if not self._lineage.inherited[slug] and self.unchanged.has(given):
            paths = tuple(page_path(slug, kind) for kind in KINDS)
            return replace(given, guards=self._guards, files=paths)
        self.unchanged.drop(slug)
        result, events = follow(given, self._feed, self._lineage)
        if former := self._lineage.former.get(slug):
            result = self._files.move(former, result, self._vocabulary)
        result = self._files.write(replace(result, guards=self._guards))
        self.events += events
        # A finding's lifelong id, or a notice, would have to be found again.
        if result.findings is given.findings and result.notices == given.notices:
            self.unchanged.add(given)
        return result


def _guards(store: Store, results: Sequence[Result]) -> tuple[Guard, ...]:
    """Each with the lessons that it has passed to. A forgotten campaign's come back with it."""
    log = GuardLog(store.project)
    if not log.guards:
        return ()
    from analyzer.rules.guards.book import GuardBook
    from analyzer.store.guarded import guarded_ids

    book = GuardBook(store.project, dry_run=store.dry_run)
    for slug in left_out(store).intersection(result.slug for result in results):
        book.reinstate(slug)
    return tuple(
        each._replace(lessons=tuple(sorted(guarded_ids(store, each))))
        for each in book.log.guards.values()
    )
