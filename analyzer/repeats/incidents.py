"""Whether two sightings are two incidents, or one that was written up twice."""

from collections.abc import Iterable
from datetime import UTC, datetime

from analyzer.base.lazy_regex import lazy_regex
from analyzer.repeats.model import Sighting

_UNDATED = datetime.min.replace(tzinfo=UTC)
_RECURS = lazy_regex(r"(?i)\b(?:recurr\w+|again|second (?:time|campaign))\b")


def when(each: Sighting) -> tuple[object, ...]:
    # Within a day, the one that builds on another, or says that it recurred, is the later.
    later = bool(_RECURS.search(each.title))
    return each.episode.date or _UNDATED, later, bool(each.episode.after), each.episode.name


def in_order(sightings: Iterable[Sighting]) -> list[Sighting]:
    """Oldest first."""
    return sorted(sightings, key=when)


def independent(sightings: Iterable[Sighting]) -> list[Sighting]:
    """One for each incident, oldest first. A campaign counts once, as do a commit and a day.

    Write-ups of one day mostly tell one sitting, unless the later says that it happened again.
    """
    kept: dict[str, Sighting] = {}
    days, events = set[tuple[str, str]](), set[str]()
    # A postmortem and its knowledge file tell one incident; the postmortem is the source.
    for each in sorted(sightings, key=lambda each: (_is_second_hand(each), when(each))):
        episode = each.episode
        same_day = episode.day and (episode.project, episode.day) in days
        tells = set(filter(None, (each.occasion, each.evidence.commit)))
        if tells & events:
            continue
        if episode.name not in kept and (not same_day or _RECURS.search(each.title)):
            kept[episode.name] = each
        events |= tells
        days.add((episode.project, episode.day))
    return in_order(kept.values())


def _is_second_hand(each: Sighting) -> bool:
    return "/knowledge/" in (each.evidence.path or "")
