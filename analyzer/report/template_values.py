"""What the report's templates are given. A team's own may use any of it, so nothing may go."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from analyzer.base.lazy_regex import lazy_regex
from analyzer.report import wording
from analyzer.report.model import Report
from analyzer.report.open_work import by_episode
from analyzer.text.escaping import cell, code, inline, plural
from analyzer.text.prose import CODE_SPAN, shorten

_AROUND, _ENTRY_LINES, _LINE_CHARS = 3, 40, 2000
_HEADING = lazy_regex(r"#{1,6}(?= )")


def template_values(report: Report) -> dict[str, Any]:
    dated = [each for each in report.episodes if each.date]
    # Evenly spaced in order of time: on a true scale, one busy day would be a single dot.
    place = {
        each.name: round(100 * at / max(len(dated) - 1, 1), 2) for at, each in enumerate(dated)
    }
    middle = [dated[len(dated) // 2]] if len(dated) > 6 else []
    return {
        **report._asdict(),
        "health": wording.health_line(report),
        "unchecked": wording.unchecked_text(report),
        "settled": report.settled,
        "place": place,
        "places_of": lambda repeat: [
            place[each.episode.name] for each in repeat.sightings if each.episode.date
        ],
        "dated": dated,
        "ticks": [*dated[:1], *middle, *dated[1:][-1:]],
        "charted": report.repeats,
        "sources": wording.sources_text(report.episodes),
        "follow_up_groups": by_episode(report.follow_ups),
        "nothing_found": (wording.NOTHING, wording.searched_text(report), wording.START),
        "dead_means": wording.DEAD,
    }


def surrounding(lines: Sequence[str], line: int | None) -> list[tuple[int, str]]:
    """The numbered lines round one. A heading brings its whole entry, where its advice is."""
    if not line or line > len(lines):
        return []
    last = line + _AROUND
    if heading := _HEADING.match(lines[line - 1]):
        below = enumerate(lines[line : line + _ENTRY_LINES], line)
        ends = (at for at, text in below if (n := _HEADING.match(text)) and n[0] <= heading[0])
        last = next(ends, line + _ENTRY_LINES)
    first = max(1, line - _AROUND)
    shown = [(at, shorten(t, _LINE_CHARS)) for at, t in enumerate(lines[first - 1 : last], first)]
    while not shown[-1][1].strip() and shown[-1][0] > line:
        shown.pop()
    return shown


def _code_pieces(text: str) -> Iterator[tuple[bool, str]]:
    """The text in pieces, each marked as code or not, for a template to escape."""
    at = 0
    for span in CODE_SPAN.finditer(text):
        yield from ((False, text[at : span.start()]), (True, span[2]))
        at = span.end()
    yield False, text[at:]


FILTERS: dict[str, Callable[..., Any]] = {
    "inline": inline,
    "cell": cell,
    "code": code,
    "plural": plural,
    "shorten": shorten,
    "pieces": _code_pieces,
    "guard": wording.guard_text,
    "since": wording.since_text,
    "told": wording.told_text,
    "superseded": wording.superseded,
    "reach": wording.reach,
    "quoted": wording.quoted,
    "matches": wording.matches_text,
    "remedy": wording.remedy_text,
}
