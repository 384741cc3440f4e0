"""Run rules on a text, as `learn check` and the edit hook do."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache

from analyzer.jsregex.globs import is_glob
from analyzer.jsregex.matching import Hit, Position, matcher
from analyzer.rules import citadel_gate
from analyzer.rules.model import HarnessRule, Violation
from analyzer.rules.rewrite import as_intended
from analyzer.text.overrides import withheld


class Enforcer:
    def __init__(
        self, rules: Sequence[HarnessRule], for_code: Callable[[], Container[str]] = tuple
    ) -> None:
        """`for_code` gives the patterns that spare comments, and is only asked after a hit."""
        self._for_code = cache(for_code)
        self.unenforced: list[str] = []
        self.rules: list[HarnessRule] = []
        self.notices: list[str] = []
        self.timeouts: list[str] = []
        for position, written in enumerate(rules, 1):
            rule = as_intended(written)._replace(name=written.name or f"rule-{position}")
            error = citadel_gate.syntax_error(rule.pattern) or citadel_gate.syntax_error(
                rule.file_pattern
            )
            if error or not rule.pattern:
                cause = error or "it has no pattern"
                self.unenforced.append(f"{rule.name} is not enforced: {cause}.")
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
                hits = self._hits(rule, path, text)
            except TimeoutError:
                self._stop(rule, path)
                continue
            if not hits:
                continue
            from analyzer.rules.allow import allowed_lines

            allowed = allowed_lines(rule.name, path, text)
            shown = rule._replace(name=withheld(rule.name), message=withheld(rule.message))
            for hit, end in hits:
                spanned = range(hit.line, end.line + 1)
                new = lines is None or any(number in lines for number in spanned)
                if new and allowed.isdisjoint((hit.line, end.line)):
                    yield Violation(hit, shown, end)

    def _hits(self, rule: HarnessRule, path: str, text: str) -> list[tuple[Hit, Position]]:
        hits = list(matcher(rule.pattern).hits(path, text))
        if not hits or rule.pattern not in self._for_code():
            return hits
        from analyzer.rules.lexing import Lexed

        lexed = Lexed(path, text)
        return list(matcher(rule.pattern).hits(path, text, lambda at: not lexed.is_prose(*at)))

    def _stop(self, rule: HarnessRule, path: str) -> None:
        self._stopped.add(rule)
        self.timeouts.append(f"{rule.name} timed out on {path} and was not run on the other files.")
