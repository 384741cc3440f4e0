"""Put learnings into the store: one that a person states, or a few from a task's summary."""

from typing import Any, NamedTuple

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.store.admission import admit
from analyzer.store.identity import kinship
from analyzer.store.model import CURRENT, USER_STATED, Filter, Learning, text_id
from analyzer.store.store import Store

HELD = (
    "It reads like an attempt to override an agent's instructions, so it is held and never loaded."
)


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
    new = prepared(draft, store.project)._replace(created=store.now)
    same = store.with_text(new.text)
    if same and not _says_more(new, same):
        return Captured(same, False, [f"Skipped: {same.id} already says this."])
    if same := same or store.get(new.id):
        new = new._replace(id=same.id, revision=same.revision + 1)
    replaced = _replaced_by(new, store) if new.status == "active" else []
    new = new._replace(supersedes=replaced[0].id if replaced else None)
    notices = [f"It supersedes {old.id}, which is kept." for old in replaced]
    notices += [HELD] * (new.status == "held")
    for other in store.index.search(new.text, Filter(), 5):
        if other.id != new.id and other not in replaced and (relation := kinship(new, other)):
            notices.append(
                f"It {relation} {other.id}: “{other.text}” Both are kept; `learn prune` or "
                "--supersedes settles it."
            )
    store.append([new, *(old.revised(status="superseded") for old in replaced)])
    return Captured(new, True, notices)


def _says_more(new: Learning, same: Learning) -> bool:
    """Stating it again shares a private row, or brings back one that was put aside."""
    shares = same.layer == "private" and new.layer == "project" and same.status in CURRENT
    revives = same.status not in ("active", "held") and (new.source == USER_STATED or new.key)
    return bool(shares or revives)


def _replaced_by(new: Learning, store: Store) -> list[Learning]:
    named = store.get(new.supersedes) if new.supersedes else None
    if new.supersedes and not named:
        raise LearnError(f"There is no learning {new.supersedes} to supersede. See `learn list`.")
    keyed = store.index.select(Filter(new.kind, new.key)) if new.key else []
    by_id = {old.id: old for old in [*filter(None, [named]), *keyed] if old.id != new.id}
    return list(by_id.values())
