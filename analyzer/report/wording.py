"""The sentences that every format of the report shares."""

from collections import Counter
from collections.abc import Iterable

from analyzer.repeats.model import Episode, Sighting
from analyzer.report.model import Cover, Repeat, Report, RuleHealth
from analyzer.text.escaping import code, plural
from analyzer.text.prose import readable

DEAD = "A dead rule is in harness.json, but Citadel's hook never runs it, so it warns nobody."
NOTHING = "No campaign, postmortem or other write-up was found."
START = (
    "Run `learn init` to set the project up. If the write-ups are elsewhere, list their folders "
    "under `sources:` in `.planning/learn.yaml`."
)
_MOMENTS = {"command": "before a command", "error": "at an error", "edit": "at an edit"}


def sources_text(episodes: Iterable[Episode]) -> str:
    """Other sources: a write-up without a campaign, or a session that left only knowledge files."""
    kinds = Counter(each.is_campaign for each in episodes)
    other = "other source" if kinds[True] else "source"
    counts = [(kinds[True], "campaign"), (kinds[False], other)]
    return " and ".join(plural(*each) for each in counts if each[0]) or "0 campaigns"


def reach(repeat: Repeat) -> str:
    cost = f", {repeat.minutes} min recorded" * bool(repeat.minutes)
    return sources_text(each.episode for each in repeat.sightings) + cost


def unchecked_text(report: Report) -> str:
    """Empty once a review has compared every stored repeat."""
    by_words = sum(bool(each.lesson) and not each.compared for each in report.repeats)
    return bool(by_words) * (
        f"Matched by like words alone, which can mislead: {by_words} of {len(report.repeats)}. "
        "`learn review --repeats --with claude` has a model check them, and find more."
    )


def guard_text(repeat: Repeat) -> str:
    if not (best := repeat.guard):
        return "No rule or guard covers it."
    if best.on and best.state == "dead" and not repeat.lesson:
        return f"The guard {best.rule} covers it, but is silent until the lesson is learned."
    if not repeat.guarded:
        return f"Not guarded: the {'guard' if best.on else 'rule'} {best.rule} is {best.state}."
    return f"Guarded by {'; '.join(_named(c) for c in repeat.covers if c.state == 'live')}."


def _named(cover: Cover) -> str:
    trigger = f", on {code(cover.pattern)}" * bool(cover.pattern)
    return f"{cover.rule} ({_MOMENTS[cover.on]}{trigger})" if cover.on else cover.rule


def since_text(repeat: Repeat) -> str:
    if not repeat.guarded:
        return ""
    if (struck := repeat.struck_since) is None:
        return "When the guard was made is not known."
    made = f"the guard was made on {repeat.guarded_since}"
    if not struck:
        return f"No write-up tells of it since {made}."
    return f"It struck again after {made}: {', '.join(each.episode.name for each in struck)}."


def told_text(repeat: Repeat) -> str:
    looked_up = f" It was looked up {plural(repeat.looked_up, 'time')}." * bool(repeat.looked_up)
    if not repeat.told:
        return f"The agent has not been told on this machine.{looked_up}"
    return f"The agent was told {plural(repeat.told, 'time')} on this machine.{looked_up}"


def health_line(report: Report) -> str:
    def states(listed: list[RuleHealth]) -> str:
        counts = Counter(each.state for each in listed)
        every = ("live", "dead", "pending", "suggested")
        return ", ".join(f"{counts[state]} {state}" for state in every if counts[state])

    rules = f"Rules: {states(report.rules) or 'none'}."
    if report.rules_unread:
        others = f" Besides: {states(report.rules)}." * bool(report.rules)
        rules = f"Rules: unknown, as harness.json could not be read.{others}"
    return f"{rules} Guards: {states(report.guards) or 'none'}."


def matches_text(rule: RuleHealth) -> str:
    if rule.on == "error":
        return ""
    if rule.on == "command":
        return f"matches {plural(rule.hits, 'command')} in the audit log"
    return f"matches {plural(rule.hits, 'place')} in today's code"


def remedy_text(rule: RuleHealth) -> str:
    if rule.remedy and rule.caution:
        return f"Repaired, it would {rule.caution}. To go ahead: {code(rule.remedy)}"
    if rule.remedy:
        return f"{code(rule.remedy)} {'repairs it' if rule.problems else 'switches it on'}."
    if rule.state == "live":
        return ""
    if rule.on:
        return f"Add it anew, or take it out with `learn rules remove {rule.name.split('/')[-1]}`."
    return "No automatic repair would make it live. Each cause needs mending by hand."


def quoted(each: Sighting) -> str:
    return readable(each.evidence.quote)


def superseded(repeat: Repeat) -> dict[str, Sighting]:
    """Each command once, with the failure that came of it."""
    return {each.command: each.failed for each in repeat.superseded}


def searched_text(report: Report) -> str:
    return f"Looked in {', '.join(map(code, report.searched))}, and their like under `docs/`."
