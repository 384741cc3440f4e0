"""The report for the terminal and as JSON, and what its templates are given."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from analyzer.repeats.model import Repeat, Report, Sighting
from analyzer.text.escaping import cell, inline, plural
from analyzer.text.prose import CODE_SPAN, plain, shorten

_SHOWN = 10
_CHART_ROWS = 12


def guard_text(repeat: Repeat) -> str:
    if not repeat.guard:
        return "No rule guards it."
    rule, state = repeat.guard
    return f"Guarded by {rule}." if state == "live" else f"Not guarded: the rule {rule} is {state}."


def reach(repeat: Repeat) -> str:
    cost = f", {repeat.minutes} min recorded" * bool(repeat.minutes)
    return plural(len(repeat.sightings), "campaign") + cost


def health_line(report: Report) -> str:
    states = Counter(rule.state for rule in report.rules)
    counts = [f"{states[state]} {state}" for state in ("live", "dead", "pending", "suggested")]
    return f"{', '.join(counts)}; {plural(sum(rule.hits for rule in report.rules), 'hit')} today."


def report_text(report: Report) -> str:
    def dated(each: Sighting, text: str) -> str:
        when = each.episode.day or "undated"
        return f"{when}  {each.episode.name}: {shorten(text, 150)}\n        {each.evidence.place}"

    def repeat_lines(number: int, repeat: Repeat) -> Iterator[str]:
        yield f"{number:2}. {repeat.title} ({reach(repeat)})"
        yield from (f"    {dated(each, f'“{quoted(each)}”')}" for each in repeat.sightings[-5:])
        if repeat.advice:
            yield f"    Newest advice: {shorten(repeat.advice, 300)}"
        yield f"    {guard_text(repeat)}"

    sections = {
        "Repeats": ["\n".join(repeat_lines(*each)) for each in enumerate(report.repeats, 1)],
        "Confirmed patterns": [f"  - {each.title} ({reach(each)})" for each in report.confirmed],
        "Advice that conflicts": [
            f"  - {dated(b, b.title)}\n    {dated(a, a.title)}" for a, b in report.conflicts
        ],
        "Open follow-ups": [f"  - {dated(each, each.title)}" for each in report.follow_ups],
        "Coverage gaps": [f"  - {g.episode.name}: no {', no '.join(g.lacks)}" for g in report.gaps],
    }
    size = plural(len(report.episodes), "campaign")
    parts = [f"=== learn report: {', '.join(report.projects)} ({size}) ==="]
    for heading, entries in sections.items():
        more = [f"  and {len(entries) - _SHOWN} more; --format markdown has all"] * (
            len(entries) > _SHOWN
        )
        parts.append("\n".join([f"{heading}: {len(entries) or 'none'}", *entries[:_SHOWN], *more]))
    return "\n\n".join([*parts, f"Rule health: {health_line(report)}"])


def quoted(each: Sighting) -> str:
    return plain(each.evidence.quote).lstrip("0123456789.) ") or each.evidence.quote


def report_json(report: Report) -> dict[str, Any]:
    def cited(each: Sighting) -> dict[str, Any]:
        project = {"project": each.episode.project} if each.episode.project else {}
        return (
            each.evidence.as_json()
            | {"campaign": each.episode.slug, "date": each.episode.day or None}
            | project
        )

    def repeated(each: Repeat) -> dict[str, Any]:
        return {
            "title": each.title,
            "campaigns": [sighting.episode.name for sighting in each.sightings],
            "evidence": list(map(cited, each.sightings)),
            "advice": each.advice,
            "minutes": each.minutes,
            "guard": each.guard and each.guard._asdict(),
        }

    def stated(each: Sighting) -> dict[str, Any]:
        return {"text": each.title, "evidence": [cited(each)]}

    return {
        "repeats": list(map(repeated, report.repeats)),
        "confirmed_patterns": list(map(repeated, report.confirmed)),
        "conflicts": [list(map(stated, pair)) for pair in report.conflicts],
        "follow_ups": list(map(stated, report.follow_ups)),
        "rules": [rule._asdict() for rule in report.rules],
        "coverage": [{"campaign": gap.episode.name, "lacks": gap.lacks} for gap in report.gaps],
    }


def template_values(report: Report, href: Callable[[Sighting], str]) -> dict[str, Any]:
    dated = [each for each in report.episodes if each.date]
    # Evenly spaced in order of time: on a true scale, one busy day would be a single dot.
    place = {
        each.name: round(100 * at / max(len(dated) - 1, 1), 2) for at, each in enumerate(dated)
    }
    middle = [dated[len(dated) // 2]] if len(dated) > 6 else []
    return {
        **report._asdict(),
        "health": health_line(report),
        "href": href,
        "place": place,
        "dated": dated,
        "ticks": [*dated[:1], *middle, *dated[1:][-1:]],
        "charted": report.repeats[:_CHART_ROWS],
    }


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
    "guard": guard_text,
    "reach": reach,
    "quoted": quoted,
    "pieces": _code_pieces,
    "shorten": shorten,
}
