"""One project's rules and guards: their health, and which of them bear on a repeat."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.git import Git
from analyzer.base.project import HARNESS
from analyzer.base.worktree import WorkTree
from analyzer.jsregex.matching import matcher
from analyzer.jsregex.syntax import PatternError
from analyzer.repeats.model import Sighting
from analyzer.report.model import Cover, RuleHealth
from analyzer.rules.book import RuleBook
from analyzer.rules.diagnose import Diagnosis, diagnose
from analyzer.rules.doctor import examine
from analyzer.rules.guards.model import WAITING, Guard
from analyzer.rules.harness import Harness
from analyzer.rules.log import RuleLog
from analyzer.rules.model import HarnessRule, Rule
from analyzer.rules.rewrite import as_intended
from analyzer.run.manage import examine_guards
from analyzer.store.guarded import guarded_ids, is_rule_of
from analyzer.store.store import Store
from analyzer.text.prose import code_spans

_COMPARED = 10


class Protection:
    def __init__(self, store: Store, label: str, flag: str) -> None:
        """`flag` is what a command needs to reach this project."""
        self._store, self._project, self._label, self._flag = store, store.project, label, flag
        self.notices: list[str] = []
        self.unread = False
        self._rules: list[tuple[HarnessRule, Rule | None, RuleHealth]] = []
        self._guards = list(self._read_guards())
        try:
            self._rules += self._read_rules()
        except LearnError as error:
            self.unread = True
            self.notices.insert(0, f"{label}: " * bool(label) + str(error))
        self.rules = [health for *_, health in self._rules]
        self.guards = [health for *_, health in self._guards]

    def covers(self, tellings: Sequence[Sighting], lessons: Sequence[str]) -> Iterator[Cover]:
        ids = {*lessons, *(each.id for each in tellings)}
        for guard, its_lessons, health in self._guards:
            if ids & its_lessons:
                yield _cover(health, guard.created[:10])
        quotes = [each.evidence for each in tellings]
        quoted = [code_spans(f"{each.title} {each.story}") for each in tellings[-_COMPARED:]]
        for rule, learned, health in self._rules:
            if (learned and is_rule_of(learned, quotes)) or _fires_on_half(rule, quoted):
                yield _cover(health, self._day_added(rule) if health.state == "live" else "")

    def _read_guards(self) -> Iterator[tuple[Guard, set[str], RuleHealth]]:
        examined = examine_guards(self._project)
        self.notices += examined.notices
        for each in examined.guards:
            guard, waits = each.guard, each.guard.state in WAITING
            if waits or guard.state == "active":
                state = guard.state if waits else "live" if each.live else "dead"
                remedy = self._command("accept", guard.id) if waits else None
                entry = HarnessRule(guard.id, guard.pattern, guard.files, guard.message)
                health = self._health(entry, state, len(each.hits), each.problems, remedy)
                yield guard, guarded_ids(self._store, guard), health._replace(on=guard.on)

    def _read_rules(self) -> Iterator[tuple[HarnessRule, Rule | None, RuleHealth]]:
        log, book = RuleLog(self._project), RuleBook(self._project)
        self.notices += log.notices
        learned = {each.rule.pattern: each.rule for each in log.records.values()}
        examined = examine(self._project, Harness(self._project))
        repaired = [each.repaired for each in examined if each.repaired]
        # A repair is no remedy for a rule on files that the hook never reads.
        after = diagnose(repaired, WorkTree(self._project, untracked=False), None)
        revived = {each.rule for each in after if each.live}
        for each in examined:
            health = self._diagnosed(each, mendable=each.repaired in revived)
            yield each.rule, learned.get(each.rule.pattern), health
        for rule, state, _ in log.records.values():
            if state in WAITING:
                hits, remedy = len(book.with_hits(rule).hits), self._command("accept", rule.id)
                entry = rule.entry._replace(name=rule.id)
                yield entry, rule, self._health(entry, state, hits, (), remedy)

    def _diagnosed(self, found: Diagnosis, *, mendable: bool) -> RuleHealth:
        remedy, caution = None, ""
        if mendable and found.repair_is_quiet:
            remedy = self._command("doctor", "--fix")
        elif mendable and found.rule.name:
            remedy = self._command("doctor", "--fix", found.rule.name)
            caution = "nag on the code that it matches today" if found.hits else "slow the hook"
        state = "live" if found.live else "dead"
        health = self._health(found.rule, state, len(found.hits), found.problems, remedy)
        return health._replace(caution=caution)

    def _health(
        self, rule: HarnessRule, state: str, hits: int, problems: Sequence[str], remedy: str | None
    ) -> RuleHealth:
        name, pattern, files, message = map(bundled.secrets().redact, rule)
        name = f"{self._label}/" * bool(self._label) + (name or pattern or "(empty)")
        return RuleHealth(
            name, state, hits, problems, pattern, files, message, remedy, project=self._label
        )

    def _command(self, *words: str) -> str:
        return shlex.join(("learn", "rules", *words)) + self._flag

    def _day_added(self, rule: HarnessRule) -> str:
        """harness.json has no dates, so only its history knows."""
        git = Git.at(self._project.root)
        with suppress(LearnError):
            if git and rule.name and (added := git.first_with(HARNESS, f'"{rule.name}"')):
                return f"{added:%Y-%m-%d}"
        return ""


def _cover(health: RuleHealth, since: str) -> Cover:
    remedy = health.remedy if health.state != "live" else None
    return Cover(health.name, health.state, health.on, health.pattern, since, remedy)


def _fires_on_half(rule: HarnessRule, quoted: Sequence[Sequence[str]]) -> bool:
    """Of the tellings that quote code. One alone may quote it in passing."""
    with suppress(PatternError, TimeoutError):
        test = matcher(as_intended(rule).pattern).test
        fired = [any(test(c) or test(c + "(") for c in spans) for spans in quoted if spans]
        return bool(rule.pattern) and any(fired) and 2 * sum(fired) >= len(fired)
    return False
