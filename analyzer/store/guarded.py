"""Which guards and rules belong to which lessons."""

from collections.abc import Iterable, Sequence

from analyzer.base.evidence import Evidence
from analyzer.rules.guards.model import Guard
from analyzer.rules.model import Rule
from analyzer.store.correct import ANYWHERE
from analyzer.store.model import Filter, Learning
from analyzer.store.store import Store


def lessons_of(store: Store, guard: Guard) -> list[Learning] | None:
    """What it has to tell. None if it has only its message: its lessons are not stored here."""
    known = _known(store, guard)
    active = {each.id: each for each in known if each.status == "active"}
    return list(active.values()) if known else None


def guarded_ids(store: Store, guard: Guard) -> set[str]:
    """The lessons that it names, and those that it has passed to, whatever their status."""
    return {*guard.lessons, *(each.id for each in _known(store, guard))}


def _known(store: Store, guard: Guard) -> list[Learning]:
    return [lesson for id in guard.lessons for lesson in _surviving(store, id, {id})]


def _surviving(store: Store, id: str, seen: set[str]) -> list[Learning]:
    """A guard passes on to what supersedes its lesson: after a merge, that may be several."""
    if not (lesson := store.get(id, ANYWHERE)):
        return []
    closings = store.telling(lesson).closings if lesson.status == "superseded" else []
    heirs = sorted({by for each in closings if (by := each.fields.get("by"))} - seen)
    seen.update(heirs)
    return [each for heir in heirs for each in _surviving(store, heir, seen)] or [lesson]


def is_rule_of(rule: Rule, quotes: Iterable[Evidence]) -> bool:
    """A rule cites the failure that it came from."""
    return any(
        ours.path == theirs.path
        and (ours.line == theirs.line or ours.quote[:60] == theirs.quote[:60])
        for ours in quotes
        for theirs in rule.evidence
        if ours.path
    )


def lesson_of_rule(store: Store, rule: Rule) -> Learning | None:
    wanted = Filter(kind="antipattern", statuses=("active",), every_telling=True)
    tellings: Sequence[Learning] = store.index.select(wanted, origin=rule.campaign)
    found = next((each for each in tellings if is_rule_of(rule, each.evidence[:1])), None)
    return found and store.get(found.id)
