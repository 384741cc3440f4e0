"""The guards of an answer: each gets the full proof, and a verdict."""

from collections.abc import Callable, Mapping

from analyzer.base.errors import LearnError
from analyzer.review.verdict import Item, Verdict
from analyzer.rules.guards.book import GuardBook
from analyzer.rules.guards.model import Guard
from analyzer.store.model import Learning
from analyzer.text.escaping import plural


class Guarding:
    """Use it under the project's lock."""

    def __init__(
        self, book: GuardBook, lesson: Callable[[str], Learning], campaign: str, *, hold: bool
    ) -> None:
        self._book, self._lesson, self._campaign, self._hold = book, lesson, campaign, hold
        self.kept: dict[str, Guard] = {}

    def verdicts(self, items: Mapping[str, Item]) -> list[Verdict]:
        verdicts = [self._verdict(place, item) for place, item in items.items()]
        self._book.save(list(self.kept.values()))
        return verdicts

    def _verdict(self, place: str, item: Item) -> Verdict:
        try:
            guard, hits = self._proven(item)
        except LearnError as refusal:
            return Verdict(place, "refused", f"{refusal} (for {item['for'][0][:80]})")
        self.kept[guard.id] = guard
        history = f" It has {plural(hits, 'hit')} in the project's history." * bool(hits)
        waits = f"It waits for `learn rules accept {guard.id}`. {guard.reason}".rstrip()
        reason = f"It is active.{history}" if guard.state == "active" else waits
        return Verdict(place, "applied", reason, guard.pattern or guard.files, guard.id)

    def _proven(self, item: Item) -> tuple[Guard, int]:
        lessons = {each.id: each for each in map(self._lesson, item["for"])}
        given = Guard.from_json(
            {"pattern": "", **item, "for": [*lessons], "campaign": self._campaign}
        )
        recurred = len(lessons) > 1 and len({each.campaigns[:1] for each in lessons.values()}) > 1
        proven = self._book.proven(
            given, recurred=recurred or any(e.strikes > 1 for e in lessons.values())
        )
        guard = proven.guard
        if guard.state == "rejected":
            raise LearnError(guard.reason)
        known = self.kept.get(guard.id) or self._book.log.guards.get(guard.id)
        if known and known.state == "removed":
            raise LearnError(f"A person removed {guard.id}, and that stands.")
        if known and known.state == "active":
            # It may be a person's, so it only gains lessons, and only if they asked.
            more = () if self._hold else guard.lessons
            guard = known._replace(lessons=tuple(dict.fromkeys(known.lessons + more)))
        elif self._hold and guard.state == "active":
            guard = guard._replace(state="pending")
        return guard, len(proven.hits)
