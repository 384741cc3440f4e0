"""One incident told in several places becomes one finding."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

from analyzer.base.evidence import Evidence
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.findings import AntiPattern
from analyzer.text.prose import beyond
from analyzer.text.similarity import overlap
from analyzer.text.terms import Terms, terms

_NEIGHBOURS = 30
_MOST_EVIDENCE = 20
_ACRONYM = lazy_regex(r"\b[A-Z]{3,4}\b")
_MOST_ACRONYMS = 6


def merge_incidents(
    failures: Iterable[AntiPattern], corroborations: Iterable[Evidence]
) -> tuple[AntiPattern, ...]:
    """The first telling of each leads, and later ones add evidence and fill its gaps."""
    incidents: list[AntiPattern] = []
    leads: list[AntiPattern] = []
    sections: set[str | None] = set()
    told: list[Terms] = []
    by_word: defaultdict[str, list[int]] = defaultdict(list)

    def find(wording: Terms, section: str | None) -> int | None:
        for lead in leads[len(told) :]:
            told.append(_terms(f"{lead.story} {lead.avoidance or ''}"))
            for word in told[-1].words:
                by_word[word].append(len(told) - 1)
        near = {at for word in wording.words for at in by_word[word][-_NEIGHBOURS:]}
        # An author who lists two failures in one file means two incidents.
        others = (at for at in sorted(near) if not section or incidents[at].listed_in != section)
        best = max(others, key=lambda at: _sameness(wording, told[at]), default=None)
        return best if best is not None and _sameness(wording, told[best]) >= 1 else None

    for failure in failures:
        section = failure.listed_in
        # Most failures have only their own list's before them, and then no words need reading.
        has_rival = sections - {section} if section else sections
        at = find(_terms(failure.story), section) if has_rival else None
        if at is None:
            sections.add(section)
            leads.append(failure)
            incidents.append(failure)
        else:
            incidents[at] = _joined(incidents[at], failure)
    for corroboration in corroborations:
        cells = corroboration.quote.split(" | ")
        at = find(terms(" ".join(cells[:2])), None)
        if at is not None:
            incidents[at] = with_evidence(incidents[at], (corroboration,))
    return tuple(incidents)


def with_evidence(failure: AntiPattern, more: tuple[Evidence, ...]) -> AntiPattern:
    return replace(failure, evidence=tuple(dict.fromkeys(failure.evidence + more))[:_MOST_EVIDENCE])


def _terms(story: str) -> Terms:
    """Two acronyms that come together name a subject as surely as a piece of code does."""
    acronyms = sorted(set(_ACRONYM.findall(story)))[:_MOST_ACRONYMS]
    found = terms(story)
    return found._replace(code=found.code | {"+".join(two) for two in combinations(acronyms, 2)})


def _sameness(a: Terms, b: Terms) -> float:
    """1 or more for the same incident: most words shared, or fewer and the same code."""
    shared_code = len(a.code & b.code)
    both_name_code = all(any("+" not in each for each in told.code) for told in (a, b))
    if both_name_code and not shared_code and overlap(a.words, b.words) < 0.9:
        return 0
    if len(a.words & b.words) + shared_code < 3 and a != b:
        return 0
    return overlap(a.words, b.words) / (0.4 if shared_code else 0.55)


def _joined(first: AntiPattern, later: AntiPattern) -> AntiPattern:
    return replace(
        with_evidence(first, later.evidence),
        what_was_done=first.what_was_done or beyond(first.name, later.what_was_done),
        failure_mode=first.failure_mode or beyond(first.name, later.failure_mode),
        cost=first.cost or later.cost,
        avoidance=first.avoidance or later.avoidance,
    )
