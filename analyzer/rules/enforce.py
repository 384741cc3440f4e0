"""Run rules on a text, as `learn check` and the edit hook do."""

import re
from collections.abc import Container, Iterator, Sequence

from analyzer.jsregex.globs import is_glob
from analyzer.jsregex.matching import matcher
from analyzer.rules import citadel_gate
from analyzer.rules.model import HarnessRule, Violation
from analyzer.rules.rewrite import as_intended
from analyzer.text.overrides import withheld

_ALLOW = re.compile(r"learn(?:-|: ?)allow:? +([^\s,]+(?:, *[^\s,]+)*)")


class Enforcer:
    def __init__(self, rules: Sequence[HarnessRule]) -> None:
        self.rules: list[HarnessRule] = []
        self.notices: list[str] = []
        self.timeouts: list[str] = []
        for position, written in enumerate(rules, 1):
            rule = as_intended(written)._replace(name=written.name or f"rule-{position}")
            error = citadel_gate.syntax_error(rule.pattern) or citadel_gate.syntax_error(
                rule.file_pattern
            )
            if error or not rule.pattern:
                self.notices.append(f"{rule.name} is not enforced: {error or 'it has no pattern'}.")
            else:
                self.rules.append(rule._replace(message=rule.message or rule.name))
        if globs := sum(is_glob(rule.file_pattern) for rule in rules):
            self.notices.append(
                f"{globs} rule(s) have a glob as filePattern. It is read as a glob here, but "
                "Citadel's hook cannot read it: see `learn rules doctor`."
            )
        if anchored := sum(as_intended(rule).pattern != rule.pattern for rule in rules):
            self.notices.append(
                f"{anchored} rule(s) have `^` or `$`. They are read as the ends of a line here, "
                "but as the ends of the file in Citadel's hook: see `learn rules doctor`."
            )
        self._stopped: set[HarnessRule] = set()

    def covering(self, path: str) -> list[HarnessRule]:
        covering = []
        for rule in self.rules:
            try:
                if rule not in self._stopped and matcher(rule.file_pattern).test(path):
                    covering.append(rule)
            except TimeoutError:
                self._stop(rule, path)
        return covering

    def violations(
        self,
        rules: Sequence[HarnessRule],
        path: str,
        text: str,
        lines: Container[int] | None = None,
    ) -> Iterator[Violation]:
        """With `lines`, only matches that touch one of them."""
        for rule in rules:
            try:
                hits = list(matcher(rule.pattern).hits(path, text))
            except TimeoutError:
                self._stop(rule, path)
                continue
            whole = text.split("\n") if hits else []
            rule = (
                rule._replace(name=withheld(rule.name), message=withheld(rule.message))
                if hits
                else rule
            )
            for hit, last in hits:
                new = lines is None or any(
                    n in lines for n in range(hit.line, max(last, hit.line) + 1)
                )
                if new and not _allows(whole[hit.line - 1], rule):
                    yield Violation(hit, rule)

    def _stop(self, rule: HarnessRule, path: str) -> None:
        self._stopped.add(rule)
        self.timeouts.append(f"{rule.name} timed out on {path} and was not run on the other files.")


def _allows(line: str, rule: HarnessRule) -> bool:
    allowed = _ALLOW.search(line)
    return allowed is not None and rule.name in re.split(r", *", allowed[1].removesuffix("*/"))
