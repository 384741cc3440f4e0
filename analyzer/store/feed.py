"""Bring the store in line with what a source says today. Saying it again adds nothing."""

from collections.abc import Container, Iterator, Sequence
from posixpath import basename, dirname
from typing import NamedTuple

from analyzer.base.evidence import fingerprint
from analyzer.store.admission import screened
from analyzer.store.events import Event, Telling, found
from analyzer.store.from_findings import WORDING
from analyzer.store.model import Filter, Learning
from analyzer.store.pairing import pair_up
from analyzer.store.store import Store

_PLACEMENT = ("evidence", "artifacts", "campaigns", "date", "campaign_title")
_FOLLOWED = (*WORDING, *_PLACEMENT, "kind")
_PUT_ASIDE = Filter(statuses=("deprecated", "superseded"), layers=("project",))


class Followed(NamedTuple):
    ids: dict[str, str]
    """For each lesson whose words or source have changed: the id that it has had all along."""
    events: list[Event]
    held: list[Learning]


class Feed:
    """Use it under the project's lock."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._is_empty = not store.index.rows("SELECT 1 FROM learnings LIMIT 1")

    def stored(self, origin: str) -> list[Telling]:
        return [] if self._is_empty else self._store.tellings_where("origin = ?", origin)

    def follow(
        self,
        told: Sequence[Learning],
        stored: Sequence[Telling],
        read: Container[str],
        dropped: Container[str] = (),
    ) -> Followed:
        """`told` is all that the files in `read` say, and `stored` what they said before."""
        closed = {t.said.id for t in stored if t.said.status == "withdrawn"}

        def may_be_reworded(new: Learning, old: Learning) -> bool:
            # A file that this clone lacks has not been reworded, unless it has been renamed.
            was, now = _path(old), _path(new)
            renamed = dirname(was) == dirname(now) or basename(was) == basename(now)
            return old.id not in closed and (was in read or renamed)

        pairs = pair_up(told, [each.said for each in stored], may_be_reworded)
        done = Followed({}, [], [])
        for at, lesson in enumerate(told):
            if at in pairs:
                id = stored[pairs[at]].said.id
                events = list(self._changes(stored[pairs[at]], lesson))
            else:
                id = self._free_id(lesson)
                new = lesson._replace(id=id, created=lesson.created or self._store.now)
                events = [] if self._was_put_aside(new) else [found(new, self._store.now)]
            if id != lesson.id:
                done.ids[lesson.id] = id
            done.events.extend(events)
            if (
                any(e.name in ("found", "reworded") for e in events)
                and screened(lesson).status == "held"
            ):
                done.held.append(lesson._replace(id=id))
        for at in set(range(len(stored))) - set(pairs.values()):
            old = stored[at].said
            # Only a source that we read can take a lesson back, and not one that others vouch for.
            alone = not old.reviewed and len(old.campaigns) <= 1
            if (
                stored[at].here
                and old.status in ("active", "held")
                and alone
                and (_path(old) in read or old.id in dropped)
            ):
                why = "a review dropped it" if old.id in dropped else "its source no longer says it"
                done.events.append(stored[at].then("withdrawn", self._store.now, why=why))
        return done

    def _changes(self, old: Telling, lesson: Learning) -> Iterator[Event]:
        yield from old.brought_here()
        # Format 1 listed the campaigns that confirmed a lesson after its own.
        lesson = lesson._replace(campaigns=(*lesson.campaigns[:1], *old.said.campaigns[1:]))
        changed = [f for f in _FOLLOWED if getattr(lesson, f) != getattr(old.said, f)]
        reworded = not {*WORDING[:-1], "kind"}.isdisjoint(changed)
        row = lesson.as_row()
        # The wording goes whole, so that a merge never mixes two.
        if fields := {
            field: row.get(field) for field in (*(*WORDING, "kind") * reworded, *changed)
        }:
            yield old.then("reworded" if reworded else "moved", self._store.now, **fields)
        yield from old.restoring(self._store.now, "withdrawn")

    def _free_id(self, lesson: Learning) -> str:
        """Its own, unless a lesson that was once worded like it has kept that."""
        id = lesson.id
        while not self._is_empty and self._store.index.rows(
            "SELECT 1 FROM learnings WHERE telling = ?", id
        ):
            id = "L-" + fingerprint(id, _path(lesson))
        return id

    def _was_put_aside(self, lesson: Learning) -> bool:
        """Another source's saying the very same does not overrule a person."""
        twin = not self._is_empty and self._store.with_text(lesson.text, _PUT_ASIDE)
        return bool(twin and self._store.telling(twin).said.status in _PUT_ASIDE.statuses)


def _path(lesson: Learning) -> str:
    return (lesson.evidence[0].path or "") if lesson.evidence else ""
