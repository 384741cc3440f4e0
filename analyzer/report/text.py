"""The report for the terminal."""

from collections.abc import Iterator

from analyzer.repeats.model import Sighting
from analyzer.report import wording
from analyzer.report.model import Repeat, Report, RuleHealth
from analyzer.report.open_work import by_episode
from analyzer.text.escaping import plural
from analyzer.text.prose import shorten

_SHOWN, _SIGHTINGS, _QUOTE_CHARS = 10, 5, 150


def report_text(report: Report, *, whole: bool) -> str:
    size = wording.sources_text(report.episodes)
    parts = [f"=== learn report: {', '.join(report.projects)} ({size}) ==="]
    if not report.episodes:
        parts.append(f"{wording.NOTHING} {wording.searched_text(report)}\n{wording.START}")
    if report.episodes or report.actions:
        parts.append("\n".join(_actions(report)))
    for heading, (count, entries) in _sections(report, whole).items() if report.episodes else ():
        parts.append(_listing(f"{heading}: {count or 'none'}", entries, whole))
        if heading == "Repeats" and (unchecked := wording.unchecked_text(report)):
            parts.append(unchecked)
    if report.episodes or report.rules or report.guards or report.rules_unread:
        ailing = [_rule(each) for each in (*report.rules, *report.guards) if each.state != "live"]
        dead = f"\n{wording.DEAD}" * any(each.state == "dead" for each in report.rules)
        parts.append(_listing(f"Rule health: {wording.health_line(report)}{dead}", ailing, whole))
    return "\n\n".join(parts)


def _actions(report: Report) -> Iterator[str]:
    yield "Fix this week:" + " nothing that the write-ups show" * (not report.actions)
    for number, each in enumerate(report.actions, 1):
        yield f"{number:2}. {each.title}\n    {each.reason}\n    $ {each.command}"


def _sections(report: Report, whole: bool) -> dict[str, tuple[int, list[str]]]:
    listed = {
        "Repeats": ["\n".join(_repeat(*each, whole)) for each in enumerate(report.repeats, 1)],
        "Confirmed patterns": [f"  - {p.title} ({wording.reach(p)})" for p in report.confirmed],
        "Advice that conflicts": [
            f"  - {_dated(b, b.title)}\n    but earlier, {_dated(a, a.title)}"
            for a, b in report.conflicts
        ],
        "Open follow-ups": [
            "\n".join(_follow_ups(each, whole)) for _, each in by_episode(report.follow_ups)
        ],
        "Coverage gaps": [f"  - {g.episode.name}: no {', no '.join(g.lacks)}" for g in report.gaps],
    }
    counts = {"Open follow-ups": len(report.follow_ups)}
    return {name: (counts.get(name, len(entries)), entries) for name, entries in listed.items()}


def _listing(heading: str, entries: list[str], whole: bool) -> str:
    shown = entries if whole else entries[:_SHOWN]
    more = [f"  and {len(entries) - len(shown)} more; --all shows them"] * (entries != shown)
    return "\n".join([heading, *shown, *more])


def _dated(each: Sighting, text: str) -> str:
    when = each.episode.day or "undated"
    text = shorten(text, _QUOTE_CHARS)
    return f"{when}  {each.episode.name}: {text}\n        {each.evidence.place}"


def _repeat(number: int, repeat: Repeat, whole: bool) -> Iterator[str]:
    yield f"{number:2}. {repeat.title} ({wording.reach(repeat)})"
    if repeat.cure:
        yield f"    Cure: {repeat.advice}\n        {repeat.cure.evidence.place}"
    for command, failed in wording.superseded(repeat).items():
        yield f"    Superseded: `{command}`, which failed in {failed.episode.name}."
    sentences = (wording.guard_text(repeat), wording.since_text(repeat), wording.told_text(repeat))
    yield from (f"    {each}" for each in sentences if each)
    for each in repeat.sightings if whole else repeat.sightings[-_SIGHTINGS:]:
        yield f"    {_dated(each, f'“{wording.quoted(each)}”')}"


def _follow_ups(group: list[Sighting], whole: bool) -> Iterator[str]:
    episode = group[0].episode
    yield f"  {episode.day or 'undated'}  {episode.name}: {plural(len(group), 'follow-up')}"
    for each in group if whole else group[:2]:
        text = each.title if whole else shorten(each.title, _QUOTE_CHARS)
        yield f"    - {text}\n        {each.evidence.place}"


def _rule(rule: RuleHealth) -> str:
    checks = f"checks {rule.files or 'every file'} for" if not rule.on else f"on {rule.on}:"
    what = ", ".join(filter(None, (f"{checks} {rule.pattern}", wording.matches_text(rule))))
    lines = (what, *(f"- {each}" for each in rule.problems), wording.remedy_text(rule))
    return "\n    ".join((f"  {rule.state}  {rule.name}", *lines))
