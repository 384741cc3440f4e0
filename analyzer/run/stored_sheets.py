"""Reviews of stored failures, whatever their source: for guards, and for repeats."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from analyzer.base.project import Project
from analyzer.review import worksheet
from analyzer.review.answer import Answer
from analyzer.review.comparing import Comparing, failures, to_compare
from analyzer.review.log import ReviewLog
from analyzer.review.status import unguarded
from analyzer.review.verdict import in_order
from analyzer.run import pipeline
from analyzer.run.reviewing import Reviewed, apply_guards, stored_lesson
from analyzer.store import correct
from analyzer.store.model import Learning
from analyzer.store.store import Store

_UNGUARDED_A_PAGE = 25


@dataclass
class _Page:
    project: Project
    options: pipeline.Options
    ids: Sequence[str]
    page: int = 1
    pages: int = 1


class UnguardedSheet(_Page):
    SHOWN = "worksheet"
    """The private file that names the page that was printed last."""
    NONE_LEFT = "Each stored failure has a guard, or a model has looked at it; --again asks anew."

    @staticmethod
    def waiting(store: Store, *, again: bool, headless: bool) -> list[list[Learning]]:
        left, size = unguarded(store, again=again), _UNGUARDED_A_PAGE
        return [left[at : at + size] for at in range(0, len(left), size)]

    def _failures(self, store: Store) -> list[Learning]:
        return list(filter(None, (correct.find(store, id) for id in self.ids)))

    def text(self) -> str:
        with Store(self.project) as store:
            return worksheet.for_unguarded(store, self._failures(store), self.page, self.pages)

    def apply(self, answer: Answer) -> Reviewed:
        done = Reviewed("", answer.unwanted("guards"), about="unguarded failures")
        with Store(self.project, dry_run=self.options.dry_run) as store, store.changing():
            apply_guards(store, answer, done, partial(stored_lesson, store), self.options)
            log = ReviewLog(self.project)
            log.note_offered([each.id for each in self._failures(store)])
            if not self.options.dry_run:
                log.save()
        done.verdicts = in_order(done.verdicts)
        return done


class RepeatsSheet(_Page):
    SHOWN = "comparison"
    NONE_LEFT = "No failure waits to be compared with another; --again asks anew."

    @staticmethod
    def waiting(store: Store, *, again: bool, headless: bool) -> list[list[Learning]]:
        return to_compare(store, again=again, headless=headless)

    def text(self) -> str:
        with Store(self.project) as store:
            return worksheet.for_repeats(store, failures(store, self.ids), self.page, self.pages)

    def apply(self, answer: Answer) -> Reviewed:
        unread = answer.unwanted("repeats")
        with Store(self.project, dry_run=self.options.dry_run) as store, store.changing():
            comparing = Comparing(failures(store, self.ids), whole=not unread)
            verdicts = list(comparing.verdicts(answer.repeats))
            store.record(list(comparing.events(store)))
        return Reviewed("", in_order(verdicts + unread), about="repeats")


StoredSheet = UnguardedSheet | RepeatsSheet
