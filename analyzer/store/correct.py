"""A person's word on a lesson: forget it, restore it, confirm it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from analyzer.base.errors import LearnError
from analyzer.base.evidence import fingerprint
from analyzer.store.admission import held_notice
from analyzer.store.events import CLOSINGS, Event, Telling, fold
from analyzer.store.groups import linked
from analyzer.store.keys import event_key
from analyzer.store.model import BANDS, CURRENT, Learning
from analyzer.store.store import ANY_STATUS, Store

ANYWHERE = ANY_STATUS._replace(layers=("project", "private", "skill"))
_PORTFOLIO = ANY_STATUS._replace(layers=("portfolio",))
_SHORTEST_PREFIX = 6


class History(NamedTuple):
    lesson: Learning
    tellings: list[Telling]
    """Oldest first."""


def find(store: Store, word: str) -> Learning | None:
    """By its id, by the id of its finding, or by the start of either. It is one telling."""
    ids = [word, "L" + word[1:]] if word[:2] in ("P-", "A-", "D-") else [word, f"L-{word}"]
    for id in ids:
        for wanted in (ANYWHERE, _PORTFOLIO):
            key = event_key(id, wanted.layers[0])
            if found := store.index.select(wanted._replace(every_telling=True), telling=key):
                return found[0]
    for id in (each for each in ids if len(each) >= _SHORTEST_PREFIX):
        query = "SELECT telling FROM learnings WHERE telling BETWEEN ?1 AND ?1 || 'z' LIMIT 2"
        if len(keys := store.index.rows(query, id)) == 1:
            return find(store, keys[0][0])
    return None


def whole_id(store: Store, word: str) -> str:
    """The word itself, if it names no lesson."""
    return found.id if (found := find(store, word)) else word


def named(store: Store, word: str) -> Learning:
    if not (found := find(store, word)):
        raise LearnError(
            f"There is no lesson {word}. `learn list` and `learn search` give the ids."
        )
    return found


def history(store: Store, learning: Learning) -> History:
    tellings = _group(store, learning)
    wanted = _PORTFOLIO if learning.layer == "portfolio" else ANYWHERE
    return History(
        store.get(learning.id, wanted) or learning, sorted(tellings, key=lambda t: t.said.age)
    )


def closing(store: Store, learning: Learning, name: str, **fields: Any) -> list[Event]:
    """A lesson goes with all of its tellings; a later telling, named by its own id, goes alone."""
    whole = learning.status == "active" and not learning.same_as
    tellings = _group(store, learning) if whole else [store.telling(learning)]
    return [
        event
        for each in tellings
        if name not in (c.name for c in each.closings if not c.by_pen)
        for event in (*each.brought_here(), each.then(name, store.now, **fields))
    ]


def superseding(store: Store, old: Learning, winner: Learning) -> list[Event]:
    """By a lesson that is stored already."""
    closed = closing(store, old, "superseded", by=winner.id)
    return closed and [*closed, store.telling(winner).then("marked", store.now, supersedes=old.id)]


def forget(store: Store, lessons: Sequence[Learning], why: str | None) -> list[Learning]:
    """Call it, like the next, inside `store.changing()`."""
    store.record(e for each in lessons for e in closing(store, each, "forgotten", why=why))
    return [each._replace(status=CLOSINGS["forgotten"]) for each in lessons]


def restore(store: Store, learning: Learning) -> Learning:
    """With the tellings that were put aside together with it."""
    own = store.telling(learning)
    times = {each.at for each in own.closings}
    group = (t for t in _group(store, learning) if times & {each.at for each in t.closings})
    events = [e for t in group for e in (*t.brought_here(), *t.restoring(store.now, *CLOSINGS))]
    if any(each.name == "withdrawn" and not each.by_pen for each in own.closings):
        events.append(own.then("kept", store.now))  # Or the next run would withdraw it again.
    store.record(events)
    return learning._replace(status=reopened_status(own, store.now))


def reopened_status(telling: Telling, now: str) -> str:
    """What it is once nothing puts it aside: it may still be held, or pending review."""
    undone = telling.restoring(now, *CLOSINGS)
    history = (each for each in telling.history if not (each.by_pen and each.name in CLOSINGS))
    return (fold([*history, *undone]) or telling).learning.status


def if_held(learning: Learning) -> list[str]:
    return [held_notice(learning)] * (learning.status == "held")


def confirm(store: Store, word: str, confidence: int | None) -> Learning:
    with store.changing():
        learning = named(store, word)
        if learning.status not in CURRENT:
            raise LearnError(
                f"{learning.id} is {learning.status}. Run `learn restore {learning.id}` first."
            )
        store.record(vouching(store, learning, "confirmed", confidence))
        if store.dry_run:
            least = max(learning.confidence, BANDS["validated"])
            status = "held" if learning.status == "held" else "active"  # Nothing is released.
            return learning._replace(status=status, confidence=confidence or least)
        return history(store, learning).lesson


def vouching(
    store: Store, learning: Learning, name: str, confidence: int | None = None
) -> list[Event]:
    """It also releases a lesson that is held or pending review."""
    telling = store.telling(learning)
    released = fingerprint(telling.learning.wording) if learning.status == "held" else None
    return [
        *telling.brought_here(),
        telling.then(name, store.now, confidence=confidence, wording=released),
    ]


def _group(store: Store, learning: Learning) -> list[Telling]:
    reached = store.tellings([event_key(learning.id, learning.layer)], linked=True)
    return next(g for g in linked(reached) if any(t.said.id == learning.id for t in g))
