"""The `rules` verbs, which take rules and guards alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.campaigns.sources import StatedRule
from analyzer.jsregex.matching import escape
from analyzer.rules.book import Listed, RuleBook
from analyzer.rules.guards.book import GuardBook, ListedGuard
from analyzer.rules.guards.model import WAITING, Guard
from analyzer.store import correct
from analyzer.store.guarded import guarded_ids, lessons_of
from analyzer.store.store import Store
from analyzer.text.prose import code_spans


@dataclass
class Managed:
    rules: list[Listed] = field(default_factory=list)
    guards: list[ListedGuard] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def examine_guards(project: Project) -> Managed:
    book, listed = GuardBook(project), []
    with Store(project) as store:
        for each in book.listing():
            lessons = lessons_of(store, each.guard)
            if lessons == [] or not (lessons or each.guard.message):
                state = "is not in the store" if lessons is None else "has been put aside"
                each = each._replace(problems=[*each.problems, f"its lesson {state}"])
            listed.append(each)
    return Managed([], listed, book.notices)


class Manager:
    def __init__(self, project: Project, *, citadel: str | None, dry_run: bool) -> None:
        self._project, self._dry_run = project, dry_run
        self._rules = RuleBook(project, citadel=citadel, dry_run=dry_run)

    def listing(self) -> Managed:
        guards = examine_guards(self._project)
        return Managed(self._rules.listing(), guards.guards, self._rules.notices + guards.notices)

    def add(self, given: Guard, name: str | None, *, literal: bool) -> Managed:
        """Without a moment to be `on`, it is a rule."""
        if given.on and name:
            raise LearnError("--name belongs to a rule. A guard goes by its id.")
        if given.on:
            return self._add_guard(given, literal=literal)
        if given.unless or given.lessons or given.stop or given.scope != "simple":
            raise LearnError("--unless, --for, --stop and --scope belong to a guard. Add --on.")
        if not (given.pattern and given.files):
            raise LearnError("A rule needs PATTERN, --files and --message. A guard needs --on.")
        stated = StatedRule(given.pattern, given.files, given.message, None)
        added = self._rules.add(stated, name, literal=literal, bad=given.bad, good=given.good)
        return Managed([added], [], self._rules.notices)

    def _add_guard(self, guard: Guard, *, literal: bool) -> Managed:
        if literal:
            guard = guard._replace(pattern=escape(guard.pattern), bad=guard.bad or (guard.pattern,))
        with Store(self._project, dry_run=self._dry_run) as store, store.changing():
            lessons = [correct.named(store, word) for word in guard.lessons]
            book = GuardBook(self._project, dry_run=self._dry_run)
            guard = guard._replace(lessons=tuple(each.id for each in lessons))
            told = (f"{e.context} {e.problem}" for e in lessons if e.status == "active")
            quoted = [span for text in told for span in code_spans(text)]
            recurred = any(each.strikes > 1 for each in lessons)
            proven = book.proven(book.with_example(guard, quoted), recurred=recurred)
            guard = proven.guard
            if guard.state == "rejected":
                raise LearnError(f"The guard was not added. {guard.reason}")
            if (known := book.log.guards.get(guard.id)) and known.state == "active":
                book.notices.append(f"It replaces the earlier {guard.id}, which had this pattern.")
                joined = tuple(dict.fromkeys(known.lessons + guard.lessons))
                guard = guard._replace(lessons=joined, state="active", reason="")
            if guard.state == "suggested":
                book.notices.append(f"To switch it on all the same: learn rules accept {guard.id}")
            book.notices += (
                f"{each.id} is {each.status}, so the guard does not tell it."
                for each in lessons
                if each.status not in ("active", "superseded")
            )
            book.save([guard])
        return Managed([], [proven._replace(guard=guard)], book.notices)

    def accept(self, words: Sequence[str], *, pending: bool, everything: bool) -> Managed:
        states = WAITING if everything else ("pending",) * pending
        if not (words or states):
            raise LearnError(
                "Name a rule, a guard or a campaign, or pass --pending. See `learn rules list`."
            )
        rules = self._rules.accept(self._rule_names(words), states)
        with self._project.lock(dry_run=self._dry_run):
            book = GuardBook(self._project, dry_run=self._dry_run)
            waiting = [each for each in book.log.guards.values() if each.state in states]
            guards = book.accept([*waiting, *(g for w in words for g in self._named(book, w))])
        return Managed(rules, guards, self._rules.notices + book.notices)

    def remove(self, words: Sequence[str]) -> Managed:
        rules = self._rules.remove(self._rule_names(words))
        with self._project.lock(dry_run=self._dry_run):
            book = GuardBook(self._project, dry_run=self._dry_run)
            guards = book.put([g for word in words for g in self._named(book, word)], "removed")
        return Managed(rules, guards, self._rules.notices + book.notices)

    def _rule_names(self, words: Sequence[str]) -> list[str]:
        guards, names = GuardBook(self._project), list(filter(self._rules.knows, words))
        for word in words:
            if word not in names and not self._named(guards, word):
                raise LearnError(
                    f"No rule, guard or campaign is called '{word}'. See `learn rules list`."
                )
        return names

    def _named(self, book: GuardBook, word: str) -> list[Guard]:
        """A lesson's id also names the guards that have passed to it."""
        named = book.named(word)
        if word.startswith("L-"):
            with Store(self._project) as store:
                named += (each for each in book.standing if word in guarded_ids(store, each))
        return named
