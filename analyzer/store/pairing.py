"""Which of a source's stored lessons each of its findings is, after any rewording."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from analyzer.store.model import Learning
from analyzer.store.statement import beyond_title
from analyzer.text.similarity import likeness
from analyzer.text.terms import terms

_REWORDED, _REWORDED_IN_PLACE = 0.45, 0.2
_MOST_COMPARED = 200


def _body(each: Learning) -> Hashable:
    told = (each.context, *(beyond_title(each, text) for text in (each.problem, each.solution)))
    return told if any(told) else None


_EQUAL_BY: tuple[Callable[[Learning], Hashable], ...] = (
    lambda each: (each.id, each.title),
    lambda each: (each.text, _body(each)),
    lambda each: each.id,
    lambda each: each.title,
    _body,
)


def pair_up(
    new: Sequence[Learning],
    old: Sequence[Learning],
    may_be_reworded: Callable[[Learning, Learning], bool] = lambda new, old: True,
) -> dict[int, int]:
    """Positions in `new`, each with its position in `old`."""
    pairs: dict[int, int] = {}
    left, free = list(range(len(new))), list(range(len(old)))
    for equal_by in _EQUAL_BY:
        waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
        for at in reversed(free if left else ()):
            waiting[old[at].kind, equal_by(old[at])].append(at)
        for at in left if waiting else ():
            if (key := equal_by(new[at])) and (equal := waiting[new[at].kind, key]):
                pairs[at] = equal.pop()
        taken = set(pairs.values())
        left, free = [at for at in left if at not in pairs], [at for at in free if at not in taken]
    # A review may have changed its kind.
    by_id = {old[at].id: at for at in free}
    pairs |= {at: by_id[new[at].id] for at in left if new[at].id in by_id}
    taken = set(pairs.values())
    close = (
        (_closeness(new[a], old[b]), a, b)
        for a in left[:_MOST_COMPARED]
        for b in free[:_MOST_COMPARED]
        if new[a].kind == old[b].kind and may_be_reworded(new[a], old[b])
    )
    for closeness, a, b in sorted(close, reverse=True):
        if closeness >= 1 and a not in pairs and b not in taken:
            pairs[a] = b
            taken.add(b)
    return pairs


def _closeness(new: Learning, old: Learning) -> float:
    """1 or more for a rewording. On the same line of the same file, it may be a freer one."""
    needed = _REWORDED_IN_PLACE if new.place and new.place == old.place else _REWORDED
    return likeness(terms(new.wording).words, terms(old.wording).words) / needed
