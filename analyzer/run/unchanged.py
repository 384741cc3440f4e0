"""Which campaigns the last run wrote just so, with nothing changed since. They need no writing."""

import pickle
import zlib

from analyzer.base import cache
from analyzer.base.files import signature
from analyzer.base.project import TEMPLATES
from analyzer.run.result import Result
from analyzer.store.files import page_signatures
from analyzer.store.store import Store


class Unchanged:
    """Use it under the project's lock."""

    def __init__(self, store: Store, settings: object) -> None:
        """`settings` is all else that the files depend on."""
        self._store, self._settings = store, settings
        self._name = f"written-{store.project.tree_key}"
        self._digests: dict[str, int] = cache.load(self._name, self._surroundings()) or {}

    def has(self, result: Result) -> bool:
        return result.slug in self._digests and self._digests[result.slug] == _digest(result)

    def add(self, result: Result) -> None:
        self._digests[result.slug] = _digest(result)

    def drop(self, slug: str) -> None:
        self._digests.pop(slug, None)

    def save(self) -> None:
        """Once the store has all of the run's events."""
        cache.save(self._name, self._surroundings(), self._digests)

    def _surroundings(self) -> object:
        project = self._store.project
        paths = sorted(project.path(TEMPLATES).glob("*"))
        paths += (each.path for each in self._store.files)
        pages = sorted(page_signatures(project).items())
        return self._settings, list(map(signature, paths)), pages


def _digest(result: Result) -> int:
    """Equal values may pickle differently, which only costs a writing."""
    return zlib.crc32(pickle.dumps(result))
