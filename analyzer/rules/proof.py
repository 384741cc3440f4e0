"""The proof that every candidate must pass before it may be merged."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import islice
from typing import Protocol

from analyzer.jsregex.matching import Hit, matcher
from analyzer.jsregex.scopes import includes
from analyzer.rules import citadel_gate
from analyzer.rules.languages import is_test, language_of
from analyzer.rules.model import Candidate, HarnessRule, Rule, Ruling
from analyzer.rules.rewrite import as_repaired, with_line_anchors
from analyzer.text.overrides import overrides_instructions

_LISTED_HITS = 50
_INNOCENT_TEXTS = ("", "\n", "x\n", "value = 1\n")


class Tree(Protocol):
    """Today's files."""

    @property
    def paths(self) -> Sequence[str]: ...

    def text(self, path: str) -> str:
        """Empty for a file that is binary, too large or unreadable."""


def tree_hits(pattern: str, file_pattern: str, tree: Tree) -> Iterator[Hit]:
    for path in filter(matcher(file_pattern).test, tree.paths):
        yield from (hit for hit, _ in matcher(pattern).hits(path, tree.text(path)))


def prove(candidate: Candidate, campaign: str, tree: Tree) -> Rule:
    """A rule that passes comes back `pending`: it is not in harness.json yet."""

    def verdict(status: Ruling, reason: str, hits: Sequence[Hit] = ()) -> Rule:
        known = {field.name: getattr(candidate, field.name) for field in fields(Candidate)}
        rule = Rule(**known, campaign=campaign, status=status, hits=tuple(hits))
        return replace(rule, reason=reason)

    try:
        if failure := _disproof(candidate):
            return verdict("rejected", f"{failure[0].upper()}{failure[1:]}.")
        found = tree_hits(candidate.pattern, candidate.file_pattern, tree)
        hits = list(islice(found, _LISTED_HITS))
    except TimeoutError:
        return verdict("rejected", "Matching it timed out.")
    if hits:
        doubt = "It fires on today's tree, perhaps at sites that the fix missed."
    elif candidate.bad is None:
        doubt = "No commit or quoted code shows it firing."
    elif not citadel_gate.is_checked(candidate.bad.path):
        doubt = "Citadel's hook does not check these files; only `learn check` would enforce it."
    elif _misses_its_language(candidate.file_pattern, candidate.bad.path, tree):
        doubt = "Its file pattern covers none of the project's files of this kind. Check the path."
    elif candidate.confidence == "low":
        return verdict("suggested", candidate.reason)
    else:
        return verdict("pending", candidate.reason)
    return verdict("suggested", f"{candidate.reason} {doubt}", hits)


def _misses_its_language(file_pattern: str, example: str, tree: Tree) -> bool:
    """No hit proves nothing if no file was looked at."""
    alike = [p for p in tree.paths if language_of(p) == language_of(example) and not is_test(p)]
    covered = matcher(file_pattern).test
    return (
        bool(alike)
        and not covered("new." + example.rpartition(".")[2])
        and not any(map(covered, tree.paths))
    )


def _disproof(candidate: Candidate) -> str | None:
    pattern, bad, good = candidate.pattern, candidate.bad, candidate.good
    if overrides_instructions(candidate.message):
        return "its message reads like an attempt to override an agent's instructions"
    if flaw := citadel_gate.flaw(pattern):
        return f"the pattern is {flaw}"
    if flaw := citadel_gate.flaw(candidate.file_pattern):
        return f"the file pattern is {flaw}"
    if skipped := citadel_gate.skip_reason(pattern):
        return skipped
    if with_line_anchors(pattern) != pattern:
        return "`^` and `$` are the ends of the whole file in the hook, not of a line"
    if any(map(matcher(pattern).test, _INNOCENT_TEXTS)):
        return "the pattern is not specific: it matches almost any file"
    covers = matcher(candidate.file_pattern).test
    if bad and not covers(bad.path):
        return f"the file pattern does not cover the bad example, {bad.path}"
    if bad and not matcher(pattern).test(bad.text):
        return "it does not fire on the bad example"
    if good and covers(good.path) and matcher(pattern).test(good.text):
        return "it fires on the good example too"
    return None


def twin_of(rule: Candidate, existing: Sequence[HarnessRule]) -> HarnessRule | None:
    """The existing rule that has this pattern, or that already catches its bad example."""
    same = [other for other in existing if other.pattern == rule.pattern]
    if same:
        return next(filter(citadel_gate.runs, same), same[0])
    for other in existing:
        try:
            if (
                rule.bad
                and citadel_gate.fires(other, *rule.bad)
                and _same_mistake(rule, other)
                and _reaches(other, rule)
            ):
                return other
        except TimeoutError:
            continue
    return None


def dead_twin_of(rule: Candidate, existing: Sequence[HarnessRule]) -> HarnessRule | None:
    """A rule that was meant to catch the same code, and that the hook cannot fire."""
    for other in existing:
        try:
            if rule.bad and not citadel_gate.fires(other, *rule.bad):
                meant = as_repaired(other)
                if other.pattern == rule.pattern or (
                    citadel_gate.fires(meant, *rule.bad) and _same_mistake(rule, meant)
                ):
                    return other
        except TimeoutError:
            continue
    return None


def _reaches(other: HarnessRule, rule: Candidate) -> bool:
    """Somebody chose a stated rule's files, so a twin that misses some of them is none."""
    if rule.source != "stated" or citadel_gate.syntax_error(rule.file_pattern):
        return True
    return includes(other.file_pattern, rule.file_pattern)


def _same_mistake(rule: Candidate, other: HarnessRule) -> bool:
    """A rule that fires on the fix too, or elsewhere on the line, is about something else."""
    theirs = matcher(other.pattern)
    if rule.bad is None or (rule.good and theirs.test(rule.good.text)):
        return False
    ours = matcher(rule.pattern).spans(rule.bad.text)
    return any(a <= d and c < b for a, b in ours for c, d in theirs.spans(rule.bad.text))
