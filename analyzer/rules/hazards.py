"""The catalogue of well-known hazards."""

from functools import cache

from analyzer.base.bundled import read_yaml
from analyzer.base.cache import cached
from analyzer.rules.model import Hazard


@cache
def hazards() -> list[Hazard]:
    def build() -> list[Hazard]:
        rows = read_yaml("hazards.yaml")
        return [Hazard(**{"phrases": [], **row, "severe": "severe" in row}) for row in rows]

    return cached("hazards", None, build)
