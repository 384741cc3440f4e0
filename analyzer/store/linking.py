"""Find the lessons that another source has told too, and record that they repeat it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from analyzer.base.files import signature
from analyzer.repeats.grouping import same_failures
from analyzer.repeats.identity import relate
from analyzer.repeats.incidents import in_order
from analyzer.store.claims import claim, sightings
from analyzer.store.columns import origin
from analyzer.store.events import Event, Telling, fold
from analyzer.store.files import STORE
from analyzer.store.keys import text_hash
from analyzer.store.store import Store

_EARLIER = 6


def record_with_links(store: Store, events: Sequence[Event]) -> None:
    """Call it under the project's lock. After a merge, it links what the two branches brought."""
    name = f"linked-{store.project.tree_key}"

    def state() -> dict[str, object]:
        return {"store": list(signature(store.project.path(STORE)))}

    if store.dry_run or (not events and store.project.private(name) == state()):
        return
    sourced = store.index.rows("SELECT telling FROM learnings WHERE origin NOT NULL")
    histories = store.index.events(key for [key] in sourced)
    for event in events:
        histories.setdefault(event.id, []).append(event._replace(here=True))
    tellings = [each for each in map(fold, histories.values()) if each and each.here]
    tellings += _stated_by_hand(store, tellings)
    store.record([*events, *_links(tellings, store.now)])
    store.project.save_private(name, state())


def _stated_by_hand(store: Store, sourced: list[Telling]) -> list[Telling]:
    """A campaign can confirm what a person added."""
    condition = "origin IS NULL AND layer = 'project'"
    if not store.index.rows(f"SELECT 1 FROM learnings WHERE {condition} LIMIT 1"):
        return []
    topics = ",".join({str(text_hash(claim(each.said).topic)) for each in sourced})
    return [t for t in store.tellings_where(f"{condition} AND topic IN ({topics})") if t.here]


def _links(tellings: list[Telling], now: str) -> Iterator[Event]:
    """A lesson joins a group once, and two groups never become one: chains of likeness drift."""
    linked = {id for each in tellings for other in each.repeats for id in (each.said.id, other)}
    active = {each.said.id: each for each in tellings if each.said.status == "active"}
    for group in _groups(active):
        anchors = [each for each in group if each.said.id in linked] or group[:1]
        for telling in (
            each for each in group if each.said.id not in linked and each is not anchors[0]
        ):
            # What one author lists as two lessons stays two.
            apart = any(origin(telling.said) == origin(each.said) for each in anchors)
            ours = claim(telling.said)
            if not apart and all(
                relate(ours, claim(a.said)) != "opposite" for a in anchors[-_EARLIER:]
            ):
                yield telling.then("repeats", now, of=anchors[0].said.id)
                anchors.append(telling)


def _groups(active: dict[str, Telling]) -> Iterator[list[Telling]]:
    ordered = sorted(active.values(), key=lambda each: each.said.age)
    failures = (next(sightings(each.said)) for each in ordered if each.said.kind == "antipattern")
    for seen in same_failures(in_order(failures)):
        yield [active[each.id] for each in seen]
    by_topic: defaultdict[str, list[list[Telling]]] = defaultdict(list)
    for telling in (each for each in ordered if each.said.kind != "antipattern"):
        ours = claim(telling.said)
        groups = by_topic[ours.topic]
        same = (
            group for group in groups[-_EARLIER:] if relate(ours, claim(group[0].said)) == "same"
        )
        if group := next(same, None):
            group.append(telling)
        else:
            groups.append([telling])
    yield from (group for groups in by_topic.values() for group in groups)
