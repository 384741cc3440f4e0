"""Whether Citadel's hook can fire each rule, why not, and what would mend it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from analyzer.jsregex.backtracking import backtracking
from analyzer.jsregex.globs import is_glob
from analyzer.jsregex.matching import Hit, matcher
from analyzer.jsregex.syntax import parse
from analyzer.rules import citadel_gate
from analyzer.rules.model import HarnessRule
from analyzer.rules.proof import Tree, tree_hits
from analyzer.rules.rewrite import as_intended, as_repaired

OTHER_FILE_TYPE = "the hook does not check this file type"
_MOST_HITS = 10_000


class Silence(NamedTuple):
    """Why Citadel's hook runs no rule at all."""

    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.cause}: {self.remedy}"


class Diagnosis(NamedTuple):
    rule: HarnessRule
    live: bool
    faults: list[str]
    hits: list[Hit]
    """Of the rule as it is meant."""
    slow: bool
    switched_off: str | None

    @property
    def problems(self) -> list[str]:
        """Its own faults, after what silences every rule."""
        return [*filter(None, [self.switched_off]), *self.faults]

    @property
    def repaired(self) -> HarnessRule | None:
        meant = as_repaired(self.rule)
        return meant if meant != self.rule and citadel_gate.runs(meant) else None

    @property
    def repair_is_quiet(self) -> bool:
        return not self.slow and not any(citadel_gate.is_checked(hit.path) for hit in self.hits)


class Consultation(NamedTuple):
    diagnoses: list[Diagnosis]
    silences: list[Silence]
    repeated_keys: list[str]
    separable: bool
    """Some of those keys are of rules that a merge ran together."""
    enforced: int
    """How many rules our own hook and `learn check` run."""
    pending: int
    elsewhere: list[str]
    """The folders below that have rules, if this one has no harness.json."""
    unverified: bool
    """The receipt may be stale for a reason that only Citadel can see."""


def diagnose(rules: Sequence[HarnessRule], tree: Tree, switched_off: str | None) -> list[Diagnosis]:
    """`switched_off` is why the hook runs no rule at all, if that is so."""
    diagnoses, names = [], Counter(rule.name for rule in rules)
    first_with: dict[tuple[str, str], HarnessRule] = {}
    for rule in rules:
        meant = as_intended(rule)
        problems = [*_pattern_problems(rule), *_scope_problems(rule, meant, tree)]
        slow = (
            None
            if citadel_gate.syntax_error(rule.pattern)
            else backtracking(parse(rule.pattern).root)
        )
        hits: list[Hit] = []
        try:
            if (
                rule.pattern
                and not citadel_gate.syntax_error(meant.pattern)
                and _covered(meant, tree)
            ):
                hits = list(islice(tree_hits(meant.pattern, meant.file_pattern, tree), _MOST_HITS))
        except TimeoutError:
            slow = slow or "matching today's tree timed out"
        if slow:
            problems.append(f"slow: {slow}")
        key = rule.pattern, meant.file_pattern
        if rule.pattern and key in first_with:
            problems.append(f"duplicate of {first_with[key].name or 'an earlier rule'}")
        elif rule.name and names[rule.name] > 1:
            problems.append("another rule has its name, so one `learn-allow` would allow both")
        first_with.setdefault(key, rule)
        live = citadel_gate.runs(rule) and any(map(citadel_gate.is_checked, _covered(rule, tree)))
        live = live and not switched_off
        diagnoses.append(Diagnosis(rule, live, problems, hits, bool(slow), switched_off))
    return diagnoses


def _covered(rule: HarnessRule, tree: Tree) -> list[str]:
    if citadel_gate.syntax_error(rule.file_pattern):
        return []
    try:
        return list(filter(matcher(rule.file_pattern).test, tree.paths))
    except TimeoutError:
        return []


def _pattern_problems(rule: HarnessRule) -> Iterator[str]:
    if not rule.pattern:
        yield "it has no pattern"
    if not rule.message:
        yield "it has no message, so the hook skips it"
    if skipped := citadel_gate.skip_reason(rule.pattern):
        yield skipped
    if error := citadel_gate.syntax_error(rule.pattern):
        yield f"the pattern is not a usable JavaScript regex: {error}"
        return
    if foreign := parse(rule.pattern).foreign:
        yield f"`{foreign[0]}` is not JavaScript syntax, and is read as plain text"
    if as_intended(rule).pattern != rule.pattern:
        yield "the anchors `^` and `$` are the ends of the whole file in the hook, not of a line"


def _scope_problems(rule: HarnessRule, meant: HarnessRule, tree: Tree) -> Iterator[str]:
    if is_glob(rule.file_pattern):
        yield "filePattern is a glob, but the hook reads it as a regex"
    elif error := citadel_gate.syntax_error(rule.file_pattern):
        yield f"filePattern is not a usable JavaScript regex: {error}"
        return
    covered = _covered(meant, tree)
    if not covered:
        yield "filePattern covers no file in the project"
    elif not any(map(citadel_gate.is_checked, covered)):
        yield f"{OTHER_FILE_TYPE} (as in {covered[0]}); `learn check` does"
