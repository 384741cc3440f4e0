"""Which stored failures are one failure, and which of those tell one occasion. A model says."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from analyzer.base.errors import LearnError
from analyzer.repeats.identity import relate
from analyzer.repeats.incidents import in_order
from analyzer.repeats.kin import kin_pages
from analyzer.review.verdict import Item, Verdict
from analyzer.store.claims import claim, sightings
from analyzer.store.compared import FAILURE_TELLINGS
from analyzer.store.events import Event
from analyzer.store.model import Learning
from analyzer.store.store import Store

# As many as fit in a command's output; asked headless, a model can take more, and misses less.
_A_PAGE, _A_HEADLESS_PAGE = 30, 120


def failures(store: Store, ids: Sequence[str]) -> list[Learning]:
    """Those of a page that still stand."""
    listed = [each for id in ids for each in store.index.select(FAILURE_TELLINGS, telling=id)]
    return _in_own_words(store, listed)


def _in_own_words(store: Store, listed: Sequence[Learning]) -> list[Learning]:
    """In the index, a correction speaks for its whole lesson."""
    own = {each.learning.id: each.learning for each in store.tellings(e.id for e in listed)}
    return [own[each.id]._replace(same_as=each.same_as) for each in listed]


def to_compare(store: Store, *, again: bool, headless: bool) -> list[list[Learning]]:
    """In pages."""
    listed = store.index.select(FAILURE_TELLINGS, "telling")
    tellings = {each.id: each for each in _in_own_words(store, listed)}
    told = in_order(
        next(sightings(each._replace(occasion=None) if again else each))
        for each in tellings.values()
    )
    size = _A_HEADLESS_PAGE if headless else _A_PAGE
    pages = kin_pages(told, lambda each: tellings[each.id].as_lesson().id, size)
    return [[tellings[each.id] for each in page] for page in pages]


class Comparing:
    """The answer to one page."""

    def __init__(self, page: Sequence[Learning], *, whole: bool) -> None:
        """Unless the answer was read `whole`, its silence about a failure says nothing."""
        self._page, self._whole = {each.id: each for each in page}, whole
        self._said: dict[str, dict[str, str]] = {}
        self._unsettled: set[str] = set()

    def verdicts(self, items: Mapping[str, Item]) -> Iterator[Verdict]:
        for place, item in items.items():
            ids = [id for occasion in item["occasions"] for id in occasion]
            try:
                self._check(ids)
            except LearnError as refusal:
                self._unsettled.update(ids)
                self._whole &= self._page.keys() >= set(ids)  # It may be meant for another page.
                yield Verdict(place, "refused", str(refusal))
                continue
            for occasion in item["occasions"]:
                self._said |= {id: {"of": ids[0], "occasion": occasion[0]} for id in occasion}
            first = self._page[ids[0]]
            yield Verdict(place, "applied", "They are one lesson.", first.title or first.text)

    def _check(self, ids: Sequence[str]) -> None:
        for id in ids:
            if id not in self._page:
                raise LearnError(f"occasions has “{id[:80]}”, which the page printed last has not.")
            if id in self._said or ids.count(id) > 1:
                raise LearnError(f"{id} is named twice.")
        for a, b in combinations(ids, 2):
            if relate(claim(self._page[a]), claim(self._page[b])) == "opposite":
                raise LearnError(f"{a} and {b} give opposite advice, so they stay two lessons.")

    def events(self, store: Store) -> Iterator[Event]:
        for id, lesson in self._page.items():
            if said := self._said.get(id) or self._unnamed(lesson):
                telling = store.telling(lesson)
                if not (telling.compared and telling.compared.fields == said):
                    yield telling.then("compared", store.now, **said)

    def _unnamed(self, telling: Learning) -> dict[str, str] | None:
        """A new one stands alone. One that was compared goes where the rest of its lesson does."""
        if not telling.occasion:
            alone = self._whole and telling.id not in self._unsettled
            return {"occasion": telling.id} if alone else None
        named = (self._page[id] for id in self._said)
        fellows = [e for e in named if e.occasion and e.as_lesson().id == telling.as_lesson().id]
        if twin := next((each for each in fellows if each.occasion == telling.occasion), None):
            return self._said[twin.id]
        return self._said[fellows[0].id] | {"occasion": telling.occasion} if fellows else None
