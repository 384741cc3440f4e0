"""List, add, accept and remove rules at a person's word."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse, islice
from typing import NamedTuple

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.git import Git, GitError
from analyzer.base.project import Project
from analyzer.base.worktree import WorkTree
from analyzer.campaigns.history import History
from analyzer.campaigns.sources import StatedRule
from analyzer.jsregex.matching import escape, matcher
from analyzer.jsregex.samples import sample_text
from analyzer.jsregex.syntax import PatternError
from analyzer.rules import citadel_gate
from analyzer.rules.harness import Harness
from analyzer.rules.log import RuleLog
from analyzer.rules.merge import merge_rules
from analyzer.rules.model import Example, HarnessRule, Rule, RuleState
from analyzer.rules.proof import prove, tree_hits
from analyzer.rules.redaction import is_whole, redacted, secret_spelled_by
from analyzer.rules.repeated_keys import RepeatedKeys
from analyzer.rules.rewrite import as_intended
from analyzer.rules.saving import recover, save
from analyzer.rules.settle import MANUAL, is_entry_of, was_removed
from analyzer.rules.sources.changes import read_changes
from analyzer.rules.sources.sites import Changes
from analyzer.rules.sources.stated import example_path, stated_candidate

_SEARCHED_COMMITS = 1000


class Listed(NamedTuple):
    rule: Rule
    state: str


class RuleBook:
    def __init__(self, project: Project, *, citadel: str | None = None, dry_run: bool = False):
        self._project, self._citadel, self._dry_run = project, citadel, dry_run
        self._tree = WorkTree(project)
        self.notices: list[str] = []

    def known(self) -> list[Listed]:
        """Every rule of harness.json, ours or not, and then those that are only in the rule log."""
        harness, log = Harness(self._project), RuleLog(self._project)
        self.notices += log.notices + RepeatedKeys(harness).notices
        records = list(log.records.values())
        listed = []
        for entry in harness.rules:
            fitting = (r for r in records if r.state == "merged" and is_entry_of(entry, r.rule))
            # After a merge, two rules may have one name.
            ours = max(fitting, key=lambda r: r.rule.pattern == entry.pattern, default=None)
            records = [record for record in records if record is not ours]
            listed.append(Listed(_as_written(entry, ours.rule if ours else None), "merged"))
        for record in records:
            gone = was_removed(record, harness.rules if harness.exists else None)
            state = "removed" if gone else "pending" if record.state == "merged" else record.state
            if not any(record.rule.pattern == each.rule.pattern for each in listed):
                listed.append(Listed(record.rule, state))
        return listed

    def with_hits(self, rule: Rule) -> Rule:
        meant = as_intended(rule.entry)
        with suppress(PatternError, TimeoutError):
            found = tree_hits(meant.pattern, meant.file_pattern, self._tree) if rule.pattern else ()
            rule = replace(rule, hits=tuple(islice(found, 1000)))
        return redacted(rule, bundled.secrets())

    def listing(self) -> list[Listed]:
        current = (each for each in self.known() if each.state != "withdrawn")
        return [Listed(self.with_hits(rule), state) for rule, state in current]

    def add(
        self,
        stated: StatedRule,
        name: str | None,
        *,
        literal: bool,
        bad: Sequence[str],
        good: Sequence[str],
    ) -> Listed:
        """With `literal`, the pattern is the bad code itself. The last examples are kept."""
        stated = stated._replace(bad=bad[-1] if bad else None, good=good[-1] if good else None)
        if not stated.message.strip():
            raise LearnError(
                "--message is empty, and the hook skips a rule without one. Say what to do."
            )
        if literal:
            # Between two bare slashes, it would be read as a regex literal and lose them.
            pattern = re.sub(r"^/(?=.+/[gm]*$)", r"\\/", escape(stated.pattern))
            stated = stated._replace(pattern=pattern, bad=stated.bad or stated.pattern)
        secrets = bundled.secrets()
        _refuse_secret(secrets.kind_in(f"{stated.pattern} {stated.message}"))
        # Path.is_dir raises on a glob that is too long for the name of a file.
        if os.path.isdir(self._project.root / stated.files):  # noqa: PTH112
            stated = stated._replace(files=stated.files.rstrip("/") + "/**")
        candidate = stated_candidate(stated, self._history_of(stated.pattern), [], self._tree.paths)
        others = (each.rule for each in self.known() if each.rule.pattern != candidate.pattern)
        if name and any(name == rule.name for rule in others):
            raise LearnError(f"There is already a rule named {name}. Choose another --name.")
        if (
            not candidate.bad
            and not citadel_gate.flaw(candidate.pattern)
            and not citadel_gate.flaw(candidate.file_pattern)
        ):
            made = sample_text(candidate.pattern)
            if matcher(candidate.pattern).test(made):
                self.notices.append(
                    "The bad example was made from the pattern; --bad gives a real one."
                )
                path = example_path(candidate.file_pattern, self._tree.paths)
                candidate = replace(candidate, bad=Example(path, made))
        rule = redacted(prove(candidate, MANUAL, self._tree), secrets)
        if rule.status == "rejected":
            raise LearnError(f"The rule was not added. {rule.reason}")
        if cause := _failed_example(rule.pattern, bad, good):
            raise LearnError(f"The rule was not added. {cause}")
        if candidate.bad:
            _refuse_secret(secret_spelled_by(rule.pattern, [candidate.bad.text, *bad], secrets))
        [added] = self._merge([replace(rule, name=name)], insist=rule.status == "pending")
        if added.state == "rejected":
            raise LearnError(f"The rule was not added. {added.rule.reason}")
        if added.state == "suggested":
            self.notices.append(f"To merge it all the same: learn rules accept {rule.id}")
        return added

    def knows(self, word: str) -> bool:
        return bool(_named(self.known(), word))

    def accept(self, wanted: Sequence[str], states: Sequence[str]) -> list[Listed]:
        known = self.known()
        waiting = [each for each in known if each.state in ("pending", "suggested")]
        chosen = [each.rule for each in waiting if each.state in states]
        for word in wanted:
            by_campaign = [each.rule for each in waiting if each.rule.campaign == word]
            chosen += by_campaign or [
                e.rule for e in _named(known, word) if e.rule.campaign != word
            ]
        rules = list(map(self._proven_again, dict.fromkeys(chosen)))
        return self._merge(rules, insist=True) if rules else []

    def _proven_again(self, logged: Rule) -> Rule:
        """The rule log is a file like any other, so what it holds is not taken on trust."""
        bad, good = (
            each if each and is_whole(each.text) else None for each in (logged.bad, logged.good)
        )
        proven = prove(replace(logged, bad=bad, good=good), logged.campaign, self._tree)
        if proven.status == "rejected":
            raise LearnError(f"{logged.id} was not accepted. {proven.reason}")
        return redacted(replace(logged, status=proven.status, hits=proven.hits), bundled.secrets())

    def remove(self, wanted: Sequence[str]) -> list[Listed]:
        with self._project.lock(dry_run=self._dry_run):
            rules = self._take_out(
                lambda known: [each for word in wanted for each in _named(known, word)],
                "removed",
            )
        return [Listed(rule, "removed") for rule in rules]

    def withdraw(self, slug: str) -> list[str]:
        """Take out a campaign's rules until it is learned again. Hold the project's lock."""

        def of_campaign(known: list[Listed]) -> list[Listed]:
            standing = (each for each in known if each.state not in ("removed", "withdrawn"))
            return [each for each in standing if each.rule.campaign == slug]

        return [rule.name or rule.id for rule in self._take_out(of_campaign, "withdrawn")]

    def _take_out(
        self, choose: Callable[[list[Listed]], list[Listed]], state: RuleState
    ) -> list[Rule]:
        if not self._dry_run:
            recover(self._project)
        known, harness = self.known(), Harness(self._project)
        chosen = choose(known)
        # `known` starts with the harness's rules, in their order.
        positions = [at for at, each in enumerate(known[: len(harness.rules)]) if each in chosen]
        if positions:
            text = harness.without(positions)
            self.notices += save(harness, text, self._citadel, dry_run=self._dry_run)
        rules = [each.rule for each in dict.fromkeys(chosen)]
        if not self._dry_run:
            RuleLog(self._project).note((rule, state) for rule in rules if rule.pattern)
        return rules

    def _merge(self, rules: list[Rule], *, insist: bool) -> list[Listed]:
        with self._project.lock(dry_run=self._dry_run):
            merged = merge_rules(
                self._project, rules, citadel=self._citadel, dry_run=self._dry_run, insist=insist
            )
        if merged.error:
            raise LearnError(merged.error)
        self.notices += (text for _, text in merged.notices)
        return [Listed(r, "merged" if r.status == "added" else r.status) for r in merged.rules]

    def _history_of(self, pattern: str) -> Changes:
        """Recent commits that took such code out, for a real example."""
        git = Git.at(self._project.root)
        with suppress(GitError, PatternError):
            if git and len(needle := matcher(pattern).needle) >= 4 and "\0" not in needle:
                recent = git.log()[-_SEARCHED_COMMITS:]
                touching = git.changing([commit.hash for commit in recent], needle)
                history = History([commit for commit in recent if commit.hash in touching][-5:])
                return read_changes(git, history)
        return Changes([])


def _failed_example(pattern: str, bad: Sequence[str], good: Sequence[str]) -> str | None:
    """A candidate has room for one example of each kind, and a person may give several."""
    fires, shown = matcher(pattern).test, bundled.secrets().anonymise
    try:
        for text in filterfalse(fires, bad):
            return f"It does not fire on the bad example `{shown(text)[:200]}`."
        for text in filter(fires, good):
            return f"It fires on the good example `{shown(text)[:200]}`."
    except TimeoutError:
        return "Matching it timed out."
    return None


def _refuse_secret(kind: str | None) -> None:
    if kind:
        raise LearnError(f"The rule holds a secret or personal data ({kind}). Take that out.")


def _as_written(entry: HarnessRule, ours: Rule | None) -> Rule:
    base = ours or Rule(
        source="stated",
        pattern="",
        file_pattern="",
        message="",
        confidence="high",
        reason="",
        evidence=(),
        campaign="",
        status="added",
    )
    name, pattern, file_pattern, message = entry
    return replace(
        base, name=name or None, pattern=pattern, file_pattern=file_pattern, message=message
    )


def _named(known: list[Listed], word: str) -> list[Listed]:
    """By its name, id or pattern, or else all of a campaign's."""
    own = [each for each in known if word in (each.rule.name, each.rule.id, each.rule.pattern)]
    numbered = re.compile(rf"auto-{re.escape(word)}-\d+")
    found = own or [
        e for e in known if e.rule.campaign == word or numbered.fullmatch(e.rule.name or "")
    ]
    return found if word else []
