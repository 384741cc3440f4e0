"""Findings that an agent hands in: the model proposes, and we check its quotes."""

import re
from collections.abc import Mapping
from typing import Any

from analyzer.base.evidence import Evidence, fingerprint
from analyzer.campaigns.findings import AntiPattern, Decision, Finding, FollowUp, Pattern
from analyzer.campaigns.sources import StatedRule
from analyzer.text.prose import collapse
from analyzer.text.similarity import likeness, overlap
from analyzer.text.terms import terms

# Each kind's class, its id's letter, and the fields that an agent may give. The first names it.
FINDING_KINDS: dict[str, tuple[type[Finding], str, tuple[str, ...]]] = {
    "patterns": (Pattern, "P", ("name", "description", "applicability")),
    "antipatterns": (AntiPattern, "A", ("name", "what_was_done", "failure_mode", "avoidance")),
    "decisions": (Decision, "D", ("decision", "rationale", "outcome")),
    "follow_ups": (FollowUp, "F", ("text",)),
}
SHORTEST_QUOTE = 8
_QUOTE_LINES = 40


def quote_pieces(quote: str) -> list[str]:
    return [piece for piece in map(collapse, re.split(r"…|\[redacted\]", quote)) if piece]


def holds(quote: str, text: str) -> bool:
    at, flat = 0, collapse(text)
    for piece in quote_pieces(quote):
        if (at := flat.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True


def locate(quote: str, text: str, near: int) -> int | None:
    """The line on which the quote starts; of several, the nearest to the one claimed."""
    first = quote_pieces(quote)[0]
    if not holds(quote, text):
        return None
    lines = [collapse(line) for line in text.split("\n")]
    opening = first.split()[0]
    starts = (at for at, line in enumerate(lines) if opening in line)
    for at in sorted(starts, key=lambda at: abs(at + 1 - near)):
        window = " ".join(filter(None, lines[at : at + _QUOTE_LINES]))
        found = window.find(first)
        if 0 <= found < len(lines[at]) and holds(quote, window[found:]):
            return at + 1
    return None


def label(kind: str, item: Mapping[str, Any]) -> str:
    return str(item["pattern" if kind == "rules" else FINDING_KINDS[kind][2][0]])


def proposal_id(slug: str, kind: str, item: Mapping[str, Any]) -> str:
    letter = "R" if kind == "rules" else FINDING_KINDS[kind][1]
    return f"{letter}-{fingerprint(slug, 'proposed', collapse(label(kind, item)).casefold())}"


def as_finding(
    id: str, kind: str, item: Mapping[str, Any], evidence: tuple[Evidence, ...]
) -> Finding:
    finding, _, names = FINDING_KINDS[kind]
    fields: dict[str, Any] = {name: collapse(item[name]) for name in names if item.get(name)}
    return finding(id=id, origin="proposed", evidence=evidence, **fields)


def as_rule(item: Mapping[str, Any], evidence: tuple[Evidence, ...]) -> StatedRule:
    bad, good = item.get("bad") or {}, item.get("good") or {}
    return StatedRule(
        item["pattern"],
        item["filePattern"],
        collapse(item["message"]),
        evidence[0] if evidence else None,
        bad.get("text"),
        good.get("text"),
        doubtful=not evidence or item.get("confidence") == "low",
        path=bad.get("path"),
    )


def retells(proposed: Finding, found: Finding) -> bool:
    """Whether a proposal says what a finding of its kind already does."""
    ours, theirs = (terms(_wording(each)).words for each in (proposed, found))
    quoted = terms(" ".join(each.quote for each in proposed.evidence)).words
    known = theirs | terms(" ".join(each.quote for each in found.evidence)).words
    cited = {(each.path, each.line, each.commit) for each in found.evidence}
    same_place = any((each.path, each.line, each.commit) in cited for each in proposed.evidence)
    # A long passage can tell two things, so the place alone does not settle it.
    same_words = len(quoted & known) >= (0.5 if same_place else 0.9) * len(quoted)
    if same_place and same_words:
        return True
    return likeness(ours, theirs) >= 0.6 or (
        len(quoted) >= 3 and same_words and overlap(ours, known) >= 0.3
    )


def _wording(finding: Finding) -> str:
    names = next(names for kind, _, names in FINDING_KINDS.values() if isinstance(finding, kind))
    return " ".join(getattr(finding, name) or "" for name in names if name != "outcome")
