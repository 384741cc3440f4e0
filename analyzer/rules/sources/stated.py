"""Candidates whose regex and scope somebody gave."""

import re
from collections.abc import Iterator, Sequence

from analyzer.base.evidence import Evidence
from analyzer.campaigns.sources import StatedRule
from analyzer.jsregex.globs import as_file_pattern
from analyzer.jsregex.matching import matcher
from analyzer.jsregex.samples import is_literal, sample_file, sample_text
from analyzer.jsregex.syntax import PatternError
from analyzer.rules import citadel_gate
from analyzer.rules.languages import language_of, scope
from analyzer.rules.model import Candidate, Example
from analyzer.rules.redaction import is_whole
from analyzer.rules.rewrite import repair_pattern
from analyzer.rules.sources.sites import Changes, commit_evidence
from analyzer.text.prose import code_spans


def stated_candidate(
    rule: StatedRule, changes: Changes, sources: Sequence[str], paths: Sequence[str]
) -> Candidate:
    """`sources` are the texts whose quoted code may serve as the bad example."""
    pattern = repair_pattern(re.sub(r"^/(.+)/[gm]*$", r"\1", rule.pattern))
    file_pattern, bad, good = rule.files, None, None
    evidence: tuple[Evidence, ...] = (rule.evidence,) if rule.evidence else ()
    try:
        file_pattern = _file_pattern(rule.files)
        if not citadel_gate.flaw(pattern) and not citadel_gate.flaw(file_pattern):
            path = rule.path or example_path(file_pattern, paths)
            sites = changes.removing(pattern, file_pattern)
            # One that a redaction has spoilt is looked for in the commits and the sources.
            usable = rule.bad and (is_whole(rule.bad) or matcher(pattern).test(rule.bad))
            text = rule.bad if usable else _quoted_example(pattern, rule, sources)
            bad = sites[0].bad if sites and not usable else Example(path, text) if text else None
            good = Example(path, rule.good) if rule.good else sites[0].good if sites else None
            evidence += commit_evidence(sites)
    except (PatternError, TimeoutError):
        pass  # The proof meets the same fault, and names it.
    return Candidate(
        source="stated",
        pattern=pattern,
        file_pattern=file_pattern,
        message=rule.message,
        confidence="low" if rule.doubtful else "high",
        reason="It is rated low, or cites no source."
        if rule.doubtful
        else "Its regex and scope are stated.",
        evidence=evidence,
        bad=bad,
        good=good,
    )


def _file_pattern(files: str) -> str:
    """A single named file shows the language, not the limit."""
    language = language_of(files) if re.fullmatch(r"[\w./-]+", files) else None
    return scope(language, tests=False) if language else as_file_pattern(files)


def example_path(file_pattern: str, paths: Sequence[str]) -> str:
    covered = matcher(file_pattern).test
    sample = sample_file(file_pattern)
    invented = [sample, *(sample + "example" + kind for kind in citadel_gate.CHECKED_TYPES)]
    fitting = list(filter(covered, [*invented[:1], *paths, *invented[1:]]))
    return next(filter(citadel_gate.is_checked, fitting), fitting[0] if fitting else sample)


def _quoted_example(pattern: str, rule: StatedRule, sources: Sequence[str]) -> str | None:
    test = matcher(pattern).test
    code = (each for text in sources for each in _quoted_code(text) if not _is_the_rule(each, rule))
    if example := next(filter(test, code), None):
        return example
    # A regex that only spells out one piece of code is itself a quote of that code.
    return sample_text(pattern) if is_literal(pattern) and test(sample_text(pattern)) else None


def _is_the_rule(code: str, rule: StatedRule) -> bool:
    return code == rule.files or rule.pattern in code or code.startswith(('"pattern"', '"message"'))


def _quoted_code(text: str) -> Iterator[str]:
    fenced = False
    for line in text.split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        else:
            yield from [line.strip()] if fenced else code_spans(line)
