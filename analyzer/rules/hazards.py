"""The catalogue of well-known hazards."""

from collections.abc import Iterable, Iterator
from functools import cache

from analyzer.base.bundled import read_yaml
from analyzer.base.cache import cached
from analyzer.jsregex.matching import matcher
from analyzer.rules.model import Hazard
from analyzer.text.search_text import FILLER, search_terms


@cache
def hazards() -> list[Hazard]:
    def build() -> list[Hazard]:
        rows = read_yaml("hazards.yaml")
        return [Hazard(**{"phrases": [], **row, "severe": "severe" in row}) for row in rows]

    return cached("hazards", None, build)


def named_in(catalogue: Iterable[Hazard], task: str) -> Iterator[Hazard]:
    lower, words = task.lower(), set(search_terms(task))
    for hazard in catalogue:
        name = set(hazard.id.split("-")[1:]) - FILLER
        named = (len(name) > 1 and name <= words) or any(each in lower for each in hazard.phrases)
        code = (word.strip("`,.;") + "(" for word in task.split() if "." in word[1:-1])
        if named or (
            hazard.hint in lower and any(map(matcher(hazard.pattern).test, (task, *code)))
        ):
            yield hazard
