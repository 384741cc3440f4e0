"""Each lesson once, and none without the lesson that says the opposite."""

from collections.abc import Iterable, Iterator

from analyzer.repeats.identity import relate
from analyzer.repeats.stance import main_clause
from analyzer.store.claims import claim, kept_apart
from analyzer.store.model import Filter, Learning
from analyzer.store.store import Store
from analyzer.text.search_text import search_terms

_RARE_WORDS, _NEIGHBOURS, _COMMON = 3, 12, 300
_NEARNESS = ("built-in", "portfolio", "skill", "private", "project")


def neighbours(store: Store, learning: Learning, wanted: Filter) -> list[Learning]:
    """The few lessons that share the rarest words of its name or of its advice."""
    ours, rare = claim(learning), list[str]()
    for text in dict.fromkeys((ours.name, ours.advice)):
        counts = (
            (store.index.holders(t, _COMMON), t) for t in search_terms(main_clause(text))[:12]
        )
        # Its own row holds each word, unless it is new.
        shared = [(count, term) for count, term in sorted(counts) if count]
        rare += (term for count, term in shared if count == 1)
        rare += [term for count, term in shared if count > 1][:_RARE_WORDS]
    found = store.index.matching(rare, wanted, _NEIGHBOURS)
    lessons = {each.id: each for each in map(Learning.as_lesson, reversed(found))}
    return [each for each in reversed(lessons.values()) if each.id != learning.id]


def distinct(lessons: Iterable[Learning]) -> list[Learning]:
    """Of rewordings, and of one key, the nearest layer's; within a layer, the surest and newest."""
    groups: list[list[Learning]] = []
    for lesson in lessons:
        twins = [group for group in groups if any(_is_twin(lesson, other) for other in group)]
        for group in twins[1:]:
            twins[0] += group
            groups.remove(group)
        if twins:
            twins[0].append(lesson)
        else:
            groups.append([lesson])
    return [max(group, key=_precedence) for group in groups]


def _is_twin(a: Learning, b: Learning) -> bool:
    if a.id == b.id or (a.key and (a.kind, a.key) == (b.kind, b.key) and a.layer != b.layer):
        return True
    return not kept_apart(a, b) and relate(claim(a), claim(b)) == "same"


def _precedence(each: Learning) -> tuple[object, ...]:
    return (
        _NEARNESS.index(each.layer),
        bool(each.corrected),
        each.confidence,
        bool(each.solution),
        each.age,
    )


def with_opposites(
    store: Store, lessons: Iterable[Learning], wanted: Filter
) -> Iterator[list[Learning]]:
    """Each lesson with those that contradict it, the newest first."""
    shown: set[str] = set()
    among = wanted._replace(min_confidence=1, max_confidence=10, statuses=("active",))
    for lesson in lessons:
        if lesson.id in shown:
            continue
        near = neighbours(store, lesson, among)
        opposed = [each for each in near if relate(claim(lesson), claim(each)) == "opposite"]
        if lesson.key:  # Two branches each gave the key a new lesson.
            keyed = among._replace(kind=lesson.kind, key=lesson.key, layers=(lesson.layer,))
            opposed += (each for each in store.index.select(keyed) if each.id != lesson.id)
        together = [lesson, *(each for each in distinct(opposed) if each.id not in shown)]
        shown.update(each.id for each in (lesson, *opposed))
        yield sorted(together, key=lambda each: each.age, reverse=True)
