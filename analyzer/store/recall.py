"""Bring learnings back: by a query, or for a task."""

from collections.abc import Container, Sequence

from analyzer.store import ranking, relevance
from analyzer.store.model import Filter, Learning
from analyzer.store.relevance import Fit, Query
from analyzer.store.store import Store

TELLABLE = Filter(
    statuses=("active",),
    layers=("project", "private", "portfolio", "skill"),
    this_project_only=True,
)
_FUSED = 50
_CANDIDATES, _PROBES, _POSTINGS = 40, 16, 2000
_AT_START, _FOR_WORK_IN_HAND = 10, 5


def search(
    store: Store, query: str, wanted: Filter, limit: int, *, semantic: bool
) -> list[Learning]:
    found = store.index.search(query, wanted, max(limit, _FUSED) if semantic else limit)
    if semantic and query.strip():
        from analyzer.store.embedding import nearest

        rows = store.index.select(wanted)
        name = f"vectors-{store.project.key}"
        close = nearest(query, [row.wording for row in rows], name, max(limit, _FUSED))
        found = ranking.fuse([rows[at] for at in close], found)[:limit]
    store.count_reads(found)
    return found


def for_error(store: Store, command: str, output: str) -> list[Learning]:
    """The failures that an output shows. The command says what it is about, but is no error."""
    query = Query(output, command)
    fits = _fits(store, query, TELLABLE._replace(kind="antipattern"))
    return _lessons(store, relevance.showing_error(fits))


def for_task(store: Store, prompt: str) -> list[Learning]:
    """Unasked, so only what surely bears on it."""
    query = Query(prompt)
    fits = _fits(store, query, TELLABLE._replace(min_confidence=4))
    return ranking.failures_first(_lessons(store, relevance.bearing_on(fits, query)))


def contested(store: Store, lesson: Learning) -> list[Learning]:
    """The lesson with those that contradict it, the newest first."""

    def compared() -> list[list[Learning]]:
        from analyzer.store.rivals import with_opposites

        return list(with_opposites(store, [lesson], TELLABLE))

    return store.index.remembered((lesson.id, lesson.layer, lesson.place), compared)[0]


def at_start(store: Store, tasks: Sequence[str]) -> list[list[Learning]]:
    """The standing lessons, and those that bear on the work in hand."""
    return store.index.remembered(tuple(tasks), lambda: _at_start(store, tasks))


def _at_start(store: Store, tasks: Sequence[str]) -> list[list[Learning]]:
    from analyzer.store.rivals import distinct, with_opposites

    standing = store.index.select(TELLABLE, "standing DESC, created DESC", 2 * _AT_START)
    chosen = distinct(filter(ranking.is_advice, standing))[:_AT_START]
    near = [
        each
        for task in tasks
        for each in _relevant(store, task, TELLABLE._replace(min_confidence=4))
    ]
    fitting = ranking.failures_first(
        [each for each in near if each.id not in {e.id for e in chosen}]
    )
    chosen = distinct([*chosen, *fitting[:_FOR_WORK_IN_HAND]])
    return ranking.within_limit(with_opposites(store, chosen, TELLABLE))


def load(
    store: Store, task: str, skills: Sequence[str], wanted: Filter, *, loose: bool = False
) -> list[list[Learning]]:
    """Each lesson with its opposites, the newest first."""
    from analyzer.rules.hazards import hazards, named_in
    from analyzer.store.rivals import distinct, with_opposites

    wanted = TELLABLE._replace(category=wanted.category, namespace=wanted.namespace)
    if task.strip():
        doubtful_too = wanted._replace(statuses=("active", "pending-review"))
        found = _relevant(store, task, doubtful_too, loose=loose)
        if not wanted.namespace and wanted.category in (None, "tech"):
            found[3:3] = [ranking.built_in(each) for each in named_in(hazards(), task)][:3]
    else:  # The surest and newest; those of the skills in use come first.
        pools = [wanted._replace(namespace=each) for each in skills if not wanted.namespace]
        pools += (wanted, wanted._replace(statuses=("pending-review",)))
        surest = (
            store.index.select(pool, "confidence DESC, created DESC", _CANDIDATES) for pool in pools
        )
        found = [each for pool in surest for each in pool if ranking.is_advice(each)]
    chosen = ranking.select(distinct(found[:_CANDIDATES]), skills, store.time)
    return ranking.within_limit(with_opposites(store, chosen, wanted))


def _relevant(store: Store, task: str, wanted: Filter, *, loose: bool = False) -> list[Learning]:
    query = Query(task, asked=True)
    return _lessons(store, relevance.bearing_on(_fits(store, query, wanted), query, loose=loose))


def _fits(store: Store, query: Query, wanted: Filter) -> list[Fit]:
    """Only the rarest words are looked up, so the work does not grow with the store."""
    [[size]] = store.index.rows("SELECT coalesce(max(at), 0) FROM learnings")
    common = max(_POSTINGS // 4, size // 50)
    holders = (
        {root: store.index.holders(word, common) for root, word in query.words.items()}
        if size
        else {}
    )
    weights = {
        root: relevance.surprise(root, size if n >= common else n, size)
        for root, n in holders.items()
    }
    probes, postings = list[str](), 0
    for root in sorted(filter(holders.get, holders), key=lambda root: -weights[root])[:_PROBES]:
        postings += _POSTINGS if holders[root] >= common else holders[root]
        if postings <= _POSTINGS or not probes:
            probes.append(query.words[root])
    most = _CANDIDATES if query.asked else _CANDIDATES // 2  # A hook tells three at most.
    candidates = filter(ranking.is_advice, store.index.matching(probes, wanted, most))
    return [relevance.fit(each, query, weights, size) for each in candidates]


def _lessons(store: Store, tellings: Sequence[Learning]) -> list[Learning]:
    """Each in the words of a telling that fits, and always with its newest cure first."""
    fitting = {each.evidence[:1] for each in tellings}
    lessons: dict[str, Learning] = {}
    for each in tellings:
        if (id := each.same_as or each.id) not in lessons:
            is_group = each.kind == "antipattern" and (
                each.same_as or each.campaigns[1:] or each.evidence[2:]
            )
            whole = store.get(each.id, TELLABLE) if is_group else None
            lessons[id] = _voiced(each.as_lesson(), whole, fitting)
    return list(lessons.values())


def _voiced(telling: Learning, whole: Learning | None, fitting: Container[object]) -> Learning:
    if whole and (whole.corrected or whole.evidence[:1] in fitting):
        return whole
    if not (whole and whole.solution) or whole.solution == telling.solution:
        return telling
    earlier = f" Earlier: {telling.solution}" if telling.solution else ""
    return telling._replace(solution=whole.solution + earlier)
