"""Failures that may be the same, brought together on pages for a model to compare."""

from collections.abc import Callable, Hashable, Sequence

from analyzer.repeats.model import Sighting
from analyzer.repeats.resemblance import SAME, Resemblance, profile

# Two tellings of one failure may share few words, and a reader sorts out what is only akin.
_AKIN = SAME / 3


def kin_pages(
    ordered: Sequence[Sighting], lesson_of: Callable[[Sighting], Hashable], size: int
) -> list[list[Sighting]]:
    """Each failure is on one page at most, with its whole lesson and as many kin as fit."""
    families = [list(ordered)] if len(ordered) <= size else _families(ordered, lesson_of, size)
    pages: list[list[Sighting]] = []
    for family in sorted(filter(_waits, families), key=len, reverse=True):
        if pages and len(pages[-1]) + len(family) <= size:
            pages[-1] += family
        else:
            pages.append(family)
    return pages


def _waits(family: Sequence[Sighting]) -> bool:
    """It has two sources, and a failure that nobody has compared."""
    sources = {each.evidence.path or each.id for each in family}
    return len(sources) > 1 and not all(each.occasion for each in family)


def _families(
    ordered: Sequence[Sighting], lesson_of: Callable[[Sighting], Hashable], size: int
) -> list[list[Sighting]]:
    """The likest are joined first, while they fit on a page."""
    lessons: dict[Hashable, list[int]] = {}
    family = [lessons.setdefault(lesson_of(each), []) for each in ordered]
    for at, own in enumerate(family):
        own.append(at)
    for _, a, b in sorted(_likenesses(ordered), reverse=True):
        is_new = not (ordered[a].occasion and ordered[b].occasion)
        if is_new and family[a] is not family[b] and len(family[a]) + len(family[b]) <= size:
            family[a] += family[b]
            for at in family[b]:
                family[at] = family[a]
    return [[ordered[at] for at in own] for own in {own[0]: own for own in family}.values()]


def _likenesses(ordered: Sequence[Sighting]) -> list[tuple[float, int, int]]:
    profiles = list(map(profile, ordered))
    index, found = Resemblance(profiles), list[tuple[float, int, int]]()
    for at, new in enumerate(profiles):
        found += ((likeness, earlier, at) for likeness, earlier in index.matches(new, _AKIN))
        index.add(new)
    return found
