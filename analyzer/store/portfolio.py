"""Move lessons between a project and the user's portfolio."""

from typing import Any

from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.repeats.identity import relate
from analyzer.store import correct
from analyzer.store.admission import screened
from analyzer.store.claims import claim
from analyzer.store.events import CLOSINGS, Event, following, found
from analyzer.store.model import CURRENT, STATUSES, Filter, Learning
from analyzer.store.rivals import neighbours
from analyzer.store.store import PORTFOLIO, Store, known_projects

_ANY_PORTFOLIO = PORTFOLIO._replace(statuses=STATUSES)


def promotable(store: Store, id: str) -> tuple[Learning, list[str]]:
    """The learning, and the other projects that have learned the same."""
    learning = store.get(correct.whole_id(store, id), Filter(statuses=("active",)))
    if not learning:
        raise LearnError(f"{store.project.name} has no active learning {id}. See `learn list`.")
    if learning.band != "validated":
        raise LearnError(
            f"{id} is {learning.band}. Only a validated learning (8 or more) is promoted."
        )
    others = []
    for project in known_projects():
        if project.key != store.project.key:
            with Store(project) as other:
                near = neighbours(other, learning._replace(id=""), Filter())
                if any(relate(claim(learning), claim(each)) == "same" for each in near):
                    others.append(project.name)
    return learning, others


def promote(store: Store, learning: Learning, others: list[str]) -> Learning:
    with store.changing():
        id = "L-port-" + learning.id.removeprefix("L-")
        before = store.get(id, _ANY_PORTFOLIO)
        if before and before.status in CURRENT:
            return before
        seen_in = (store.project.name, *others)
        copy = learning._replace(
            id=id, layer="portfolio", project=None, supersedes=None, seen_in=seen_in
        )
        marked = store.telling(learning).then("marked", store.now, promoted=True)
        store.record([*_stated(store, copy, before), marked])
    return screened(copy)  # A release is not copied with the words.


def demote(id: str, target: Project, *, dry_run: bool) -> Learning:
    with Store(target, dry_run=dry_run) as store, store.changing():
        ids = (id, "L-port-" + correct.whole_id(store, id).removeprefix("L-"))
        learning = next(filter(None, (store.get(each, PORTFOLIO) for each in ids)), None)
        if not learning:
            raise LearnError(f"The portfolio has no learning {id}. See `learn list --portfolio`.")
        home_id = learning.id.replace("L-port-", "L-", 1)
        known = store.get(home_id) or store.with_text(learning.text)
        marks: dict[str, Any] = {
            "promoted": False,
            "was_portfolio": True,
            "seen_in": learning.seen_in,
        }
        back = known or learning._replace(id=home_id, layer="project", imported=store.now)
        back = back._replace(status="active", **marks)
        events, status = [found(back, store.now)], screened(back).status
        if known:
            telling = store.telling(known)
            status = correct.reopened_status(telling, store.now)
            events = [
                telling.then("marked", store.now, **marks),
                *telling.restoring(store.now, *CLOSINGS),
            ]
        why = f"moved back to {target.name}"
        store.record([*events, store.telling(learning).then("forgotten", store.now, why=why)])
    return back._replace(status=status)


def _stated(store: Store, learning: Learning, before: Learning | None) -> list[Event]:
    if not before:
        return [found(learning, store.now)]
    telling = store.telling(before)
    again = found(learning, following(telling.history, store.now))
    return [again, *telling.restoring(store.now, *CLOSINGS)]
