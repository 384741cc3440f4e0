"""Which of a repeat's cures still stands, and which a later failure has disproved."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from analyzer.repeats.identity import Claim, commands, disproved_command, ending
from analyzer.repeats.model import Disproof, Sighting
from analyzer.repeats.resemblance import SAME, Resemblance, profile

_COMPARED = 8


class Cures:
    def __init__(self, failures: Sequence[Sighting]) -> None:
        """Oldest first."""
        self._failures = failures
        self._named_after: defaultdict[str, list[Sighting]] = defaultdict(list)
        for each in failures:
            for command in commands(each.title):
                self._named_after[ending(command)].append(each)

    def standing(self, tellings: Sequence[Sighting]) -> tuple[Sighting | None, list[Disproof]]:
        """The newest cure that has not failed, which may be that of the failure that felled one."""
        cures = [each for each in tellings if each.advice][-_COMPARED:]
        disproofs = [found for each in cures for found in self._disproofs(each)]
        fallen = {each.advised for each in disproofs}
        cures += (each.failed for each in disproofs if each.failed.advice)
        cures.sort(key=lambda each: (each not in fallen, each.episode.day))
        return next(reversed(cures), None), disproofs

    def _disproofs(self, advised: Sighting) -> Iterator[Disproof]:
        """At most one. A command may fail in one setting and serve in another."""
        endings = dict.fromkeys(map(ending, commands(advised.advice or "")))
        for failed in (e for end in endings for e in self._named_after[end][-_COMPARED:]):
            if (
                failed.evidence.path != advised.evidence.path
                and failed.episode.day >= advised.episode.day
                and (command := disproved_command(_claim(failed), advised.advice or ""))
                and command not in commands(advised.title)
                and self._index.likeness(profile(failed), profile(advised)) >= SAME / 2
            ):
                yield Disproof(command, advised, failed)
                return

    @cached_property
    def _index(self) -> Resemblance:
        return Resemblance(list(map(profile, self._failures)))


def _claim(failure: Sighting) -> Claim:
    return Claim(failure.title, failure.advice or "", failure=True)
