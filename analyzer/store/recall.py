"""Bring learnings back: by a query, or for a task."""

from collections.abc import Sequence

from analyzer.store.model import Filter, Learning
from analyzer.store.store import Store

_FUSED = 50
# More than are considered, because some may be overridden by a nearer layer.
_FETCHED = 40


def search(
    store: Store, query: str, wanted: Filter, limit: int, *, semantic: bool
) -> list[Learning]:
    found = store.index.search(query, wanted, max(limit, _FUSED) if semantic else limit)
    if semantic and query.strip():
        from analyzer.store.embedding import nearest
        from analyzer.store.ranking import fuse

        rows = store.index.select(wanted)
        name = f"vectors-{store.project.key}"
        close = nearest(query, [row.wording for row in rows], name, max(limit, _FUSED))
        found = fuse([rows[at] for at in close], found)[:limit]
    store.count_reads(found)
    return found


def load(store: Store, task: str, skills: Sequence[str], wanted: Filter) -> list[list[Learning]]:
    from analyzer.rules.hazards import hazards
    from analyzer.store.ranking import MOST_LOADED, built_in, select
    from analyzer.store.rivals import distinct, with_opposites

    layers = ("project", "private", "portfolio", "skill")
    wanted = wanted._replace(layers=layers, statuses=("active",), this_project_only=True)

    def relevant(among: Filter) -> list[Learning]:
        if task.strip():
            return store.index.search(task, among, _FETCHED)
        # With no task, the surest and newest; those of the skills in use come first.
        pools = (*(among._replace(namespace=s) for s in skills if not among.namespace), among)
        found = (
            store.index.select(pool, "confidence DESC, created DESC", _FETCHED) for pool in pools
        )
        return list({each.id: each for pool in found for each in pool}.values())

    trusted = relevant(wanted._replace(min_confidence=4))
    if task.strip() and not wanted.namespace and wanted.category in (None, "tech"):
        trusted[3:3] = list(built_in(hazards(), task))[:3]
    fill: list[Learning] = []
    if len(trusted) < _FETCHED or len(select(trusted, fill, skills, store.time)) < MOST_LOADED:
        fill += relevant(wanted._replace(max_confidence=3))
        fill += relevant(wanted._replace(statuses=("pending-review",)))
    standing = distinct([*trusted, *fill])
    trusted, fill = ([each for each in pool if each in standing] for pool in (trusted, fill))
    return list(with_opposites(store, select(trusted, fill, skills, store.time), wanted))
