"""Put learnings into the store: one that a person states, or a few from a task's summary."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.evidence import fingerprint
from analyzer.base.project import Project
from analyzer.repeats.identity import relate, resembles
from analyzer.store import correct
from analyzer.store.admission import admit
from analyzer.store.claims import claim
from analyzer.store.columns import origin
from analyzer.store.events import CLOSINGS, following, found
from analyzer.store.model import CURRENT, USER_STATED, Filter, Learning, text_id
from analyzer.store.rivals import neighbours
from analyzer.store.store import Store
from analyzer.text.paths import files_named


class Captured(NamedTuple):
    learning: Learning
    """The new row, or the one that already says the same."""
    added: bool
    notices: list[str]


def portable(value: Any, project: Project) -> Any:
    """The same JSON value without this machine's paths, since the store is committed."""
    if isinstance(value, dict):
        return {key: portable(each, project) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [portable(each, project) for each in value]
    if not isinstance(value, str) or not ("/" in value or "\\" in value):
        return value
    for root in map(str, project.work_trees[::-1] if project.real else ()):
        if len(root) > 1:
            value = "." if value == root else value.replace(root + "/", "").replace(root + "\\", "")
    return bundled.secrets().redact(value)


def prepared(learning: Learning, project: Project) -> Learning:
    """Admitted and made portable. Raises LearnError, with the reason, if it is refused."""
    try:
        row = portable(admit(learning, bundled.secrets()).as_row(), project)
        return Learning.from_row(row | {"id": text_id(row["text"])}, learning.layer)
    except (ValueError, RecursionError) as error:
        raise LearnError(f"The learning was not stored: {error}.") from None


def remember(store: Store, draft: Learning) -> Captured:
    with store.changing():
        return remember_locked(store, draft)


def remember_locked(store: Store, draft: Learning) -> Captured:
    new = prepared(draft, store.project)
    named = tuple(dict.fromkeys((*new.artifacts, *files_named(new.wording))))
    new = new._replace(created=store.now, artifacts=named)
    same = store.with_text(new.text)
    if same and not _says_more(new, same):
        lesson, events = same.as_lesson(), store.telling(same).brought_here()
        notices = [f"Skipped: {same.id} already says this.", *correct.if_held(same)]
        named_only = new._replace(id=lesson.id, key=None)
        for old in _replaced_by(named_only, store) if same.status == "active" else ():
            events += correct.superseding(store, old, lesson)
            notices.append(f"It supersedes {old.id}, which is kept.")
        store.record(events)
        return Captured(lesson, False, notices)
    if same and origin(same):  # A source's lesson keeps its evidence.
        if any(each.by_pen for each in store.telling(same).closings):
            same, new = None, new._replace(id="L-" + fingerprint(new.id, "stated"))
        else:
            telling = store.telling(same)
            store.record(telling.restoring(store.now, *CLOSINGS))
            back = same._replace(status=correct.reopened_status(telling, store.now))
            return Captured(back, True, [f"It restores {back.id}.", *correct.if_held(back)])
    same = same or store.get(new.id)
    new = new._replace(id=same.id) if same else new
    replaced = _replaced_by(new, store) if new.status == "active" else []
    if not re.search(r"\w", new.text) or re.fullmatch(r"-*[a-z-]+", new.text):
        raise LearnError(f"“{new.text}” is no lesson. Say in a sentence what was learned.")
    new = new._replace(supersedes=replaced[0].id if replaced else None)
    notices = [f"It supersedes {old.id}, which is kept." for old in replaced]
    notices += correct.if_held(new)
    notices += _kin_notices(store, new, {new.id, *(old.id for old in replaced)})
    events = [found(new, store.now)]
    if same:
        before = store.telling(same)
        events = [found(new, following(before.history, store.now))]
        events += (e._replace(layer=new.layer) for e in before.restoring(store.now, *CLOSINGS))
    for old in replaced:
        events += correct.closing(store, old, "superseded", by=new.id)
    store.record(events)
    return Captured(new, True, notices)


def _kin_notices(store: Store, new: Learning, known: set[str]) -> Iterator[str]:
    ours = claim(new)
    for other in (each for each in neighbours(store, new, Filter()) if each.id not in known):
        relation = relate(ours, claim(other))
        if relation != "other" or resembles(ours, claim(other)):
            verb = "contradicts" if relation == "opposite" else "resembles"
            words = ", which is held." if other.status == "held" else f": “{other.text}”"
            settle = f"`learn forget {other.id}` settles it."
            yield f"It {verb} {other.id}{words} Both are kept; {settle}"


def _says_more(new: Learning, same: Learning) -> bool:
    """Stating it again shares a private row, or brings back one that was put aside."""
    shares = same.layer == "private" and new.layer == "project" and same.status in CURRENT
    revives = same.status not in ("active", "held") and (new.source == USER_STATED or new.key)
    return bool(shares or revives)


def _replaced_by(new: Learning, store: Store) -> list[Learning]:
    named = store.get(correct.whole_id(store, new.supersedes)) if new.supersedes else None
    if new.supersedes and not named:
        raise LearnError(f"There is no learning {new.supersedes} to supersede. See `learn list`.")
    keyed = store.index.select(Filter(new.kind, new.key)) if new.key else []
    by_id = {old.id: old for old in [*filter(None, [named]), *keyed] if old.id != new.id}
    return list(by_id.values())
