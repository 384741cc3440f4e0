"""Candidates from the well-known hazards that a campaign ran into."""

import re
from collections.abc import Iterator, Sequence

from analyzer.base.lazy_regex import lazy_regex
from analyzer.jsregex.glance import could_match
from analyzer.jsregex.matching import matcher
from analyzer.rules.languages import is_test, language_of, sample_path, scope
from analyzer.rules.model import Candidate, Confidence, Example, Hazard
from analyzer.rules.proof import Tree
from analyzer.rules.sources.failure_text import NOT_WEIGHTY, FailureText
from analyzer.rules.sources.sites import Changes, commit_evidence
from analyzer.text.prose import code_spans, sentences

_CLEARED = lazy_regex(
    r"(?i)\b(?:suspected|ruled out|unrelated|innocent|not (?:the cause|at fault|to blame))"
)
_RECOMMENDED = lazy_regex(r"(?i)(?<!never )(?<!not )(?:\b(?:used?|with|to|prefer)|→) `([^`]+)`")


def catalogue_candidates(
    hazards: Sequence[Hazard], failures: Sequence[FailureText], changes: Changes, tree: Tree
) -> Iterator[Candidate]:
    stories = " ".join(each.failure.story for each in failures).lower()
    for hazard in hazards:
        if not changes.hunks and not _mentioned(hazard, stories):
            continue
        told = [each for each in failures if _names(each, hazard, tree)]
        file_pattern = scope(hazard.language, tests=False)
        sites = [s for s in changes.removing(hazard.pattern, file_pattern) if told or s.after]
        if not told and not sites:
            continue
        weighty = len(sites) > 1 or len(told) > 1 or any(each.weighty for each in told)
        confidence: Confidence = "high" if told and sites else "medium"
        seen = ["a failure names"] * bool(told) + ["the commits removed"] * bool(sites)
        reason = f"A known hazard ({hazard.id}) that {' and '.join(seen)}."
        if not (weighty or (hazard.severe and told)):
            confidence, reason = "low", f"{reason} {NOT_WEIGHTY}"
        bad, good = _examples(hazard, told)
        yield Candidate(
            source="catalogue",
            pattern=hazard.pattern,
            file_pattern=file_pattern,
            message=hazard.message,
            confidence=confidence,
            reason=reason,
            evidence=(*(each.failure.evidence[0] for each in told), *commit_evidence(sites)),
            bad=sites[0].bad if sites else bad,
            good=(sites[0].good if sites else None) or good,
        )


def _mentioned(hazard: Hazard, text: str) -> bool:
    return hazard.hint in text or any(phrase in text for phrase in hazard.phrases)


def _names(told: FailureText, hazard: Hazard, tree: Tree) -> bool:
    story = told.failure.story
    if not _mentioned(hazard, story.lower()):
        return False
    if told.languages and hazard.language not in told.languages:
        return False

    def test(code: str) -> bool:
        # Few texts get past the glance, so the regex engine is seldom loaded.
        return could_match(hazard.pattern, code) and matcher(hazard.pattern).test(code)

    # What the cure recommends is not the disease.
    if any(map(test, _RECOMMENDED.findall(told.failure.avoidance or ""))):
        return False
    for sentence in sentences(story):
        # Outside a code span, a word before a bracket is only a word.
        bare = re.sub(r"(?<![.\w])[a-z]+\((?=[a-z ]+\))", "", sentence)
        code = (text + end for text in (*code_spans(sentence), bare) for end in ("", "("))
        named = any(phrase in sentence.lower() for phrase in hazard.phrases) or any(map(test, code))
        if named and not _CLEARED.search(sentence):
            return bool(told.languages) or _may_be_in(hazard.language, tree)
    return False


def _may_be_in(language: str, tree: Tree) -> bool:
    """A failure that names no file may be in any language that the project has."""
    languages = set(map(language_of, tree.paths)) - {None}
    return language in languages or not languages


def _examples(hazard: Hazard, told: list[FailureText]) -> tuple[Example, Example]:
    files = (path for each in told for path in each.files_in(hazard.language))
    path = next((path for path in files if not is_test(path)), sample_path(hazard.language))
    spans = (span for each in told for span in code_spans(each.failure.story))
    bad = next(filter(matcher(hazard.pattern).test, spans), hazard.bad[0])
    return Example(path, bad), Example(path, hazard.good[0])
