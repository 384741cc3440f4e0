"""The four kinds of finding, as a model may write them."""

from typing import NamedTuple

from analyzer.campaigns.findings import AntiPattern, Decision, Finding, FollowUp, Pattern
from analyzer.text.similarity import likeness
from analyzer.text.terms import terms


class Kind(NamedTuple):
    name: str
    type: type[Finding]
    letter: str
    fields: tuple[str, ...]
    """The first names the finding."""
    body: str | None
    """The field that best survives a change of kind."""

    @property
    def plural(self) -> str:
        return self.name + "s"


KINDS = {
    kind.name: kind
    for kind in (
        Kind("pattern", Pattern, "P", ("name", "description", "applicability"), "description"),
        Kind(
            "antipattern",
            AntiPattern,
            "A",
            ("name", "what_was_done", "failure_mode", "avoidance"),
            "failure_mode",
        ),
        Kind(
            "decision",
            Decision,
            "D",
            ("decision", "rationale", "applicability", "outcome"),
            "rationale",
        ),
        Kind("follow_up", FollowUp, "F", ("text",), None),
    )
}


def kind_of(finding: Finding) -> Kind:
    return next(kind for kind in KINDS.values() if isinstance(finding, kind.type))


def name_of(finding: Finding) -> str:
    return str(getattr(finding, kind_of(finding).fields[0]))


def fields_of(finding: Finding) -> dict[str, str]:
    return {name: text for name in kind_of(finding).fields if (text := getattr(finding, name))}


def retells(new: Finding, known: Finding) -> bool:
    """Sharing a line is not enough: one line can tell three bugs."""
    if kind_of(new) != kind_of(known):
        return False
    ours, theirs = (terms(" ".join(fields_of(each).values())).words for each in (new, known))
    places = {each.place for each in known.evidence}
    named = terms(name_of(known)).words
    return (
        name_of(new).casefold() == name_of(known).casefold()
        or likeness(ours, theirs) >= 0.6
        or (
            any(each.place in places for each in new.evidence)
            and likeness(terms(name_of(new)).words, named) >= 0.75
        )
    )
