"""Decide what becomes of each proven rule, given harness.json and what was learned before."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from analyzer.jsregex.scopes import includes, union
from analyzer.rules import citadel_gate
from analyzer.rules.model import HarnessRule, LoggedRule, Rule
from analyzer.rules.proof import dead_twin_of, twin_of
from analyzer.rules.rewrite import as_intended, as_repaired

MANUAL = "manual"
"""The campaign of a rule that a person added."""
REMOVED = "It was removed, so it stays out. `learn rules accept` brings it back."


def was_removed(record: LoggedRule, harness: Sequence[HarnessRule] | None) -> bool:
    """By `rules remove`, or by hand. A harness.json that is gone altogether removes nothing."""
    if record.state != "merged" or harness is None:
        return record.state == "removed"
    return not any(is_entry_of(entry, record.rule) for entry in harness)


def is_entry_of(entry: HarnessRule, rule: Rule) -> bool:
    """A person may have edited its name or its pattern."""
    return entry.name == rule.name or entry.pattern == rule.pattern


def not_widened(entry: HarnessRule, rule: Rule) -> str:
    words = [rule.pattern, "--files", rule.file_pattern, "--message", entry.message or rule.message]
    return (
        f"{entry.name or entry.pattern} has this pattern for other files, and was not widened. "
        f"To do so: learn rules add {shlex.join(words)}"
    )


class Merge:
    """One pass over harness.json, which sees its own additions as it goes."""

    def __init__(
        self,
        harness: Sequence[HarnessRule] | None,
        log: Mapping[str, LoggedRule],
        has_branches: Callable[[], bool],
    ) -> None:
        self._before, self._log, self._has_branches = harness, log, has_branches
        self.entries = list(harness or ())
        """harness.json's rules, as they are to be."""
        gone = (each.rule for each in log.values() if was_removed(each, harness))
        kept = {rule.pattern for rule in self.entries}
        self._removed = [rule.entry for rule in gone if rule.pattern not in kept]
        self.additions: list[Rule] = []
        self.widened: list[HarnessRule] = []
        self.notices: list[tuple[str, str]] = []
        """(campaign, text)."""

    def settle(self, rule: Rule, *, insist: bool = False) -> Rule:
        """`insist` is a person's word: it merges a rule that is suggested or was removed."""
        record = self._log.get(rule.id)
        if rule.status == "rejected":
            return rule
        if not insist and twin_of(rule, self._removed):
            return replace(rule, status="rejected", reason=REMOVED, hits=())
        ours = record.rule if record and record.state == "merged" else None
        if widened := self._widen(rule, ours, asked=insist or rule.campaign == MANUAL):
            return widened
        if ours and any(ours.name == other.name for other in self.entries):
            # What was proven when it was merged still stands, whatever the tree holds today.
            mine = ours.campaign == rule.campaign
            proven = replace(ours, evidence=rule.evidence) if mine else rule
            return replace(proven, name=ours.name, status="duplicate", hits=())
        twin = twin_of(rule, self.entries)
        dead = dead_twin_of(rule, [twin] if twin else self.entries)
        if dead and (not citadel_gate.runs(dead) or as_repaired(dead) != dead):
            self.notices.append(
                (
                    rule.campaign,
                    f"`{rule.pattern}` repeats the rule {dead.name or dead.pattern}, which "
                    "Citadel's hook cannot fire. Repair that with `learn rules doctor --fix`.",
                )
            )
        if twin := twin or dead:
            return replace(rule, name=twin.name or None, status="duplicate", hits=())
        if rule.status == "suggested" and not insist:
            return rule
        # One that comes back has its old name, which `allow` comments may still hold.
        name = rule.name or (record.rule.name if record else None)
        if not name or any(name == other.name for other in self.entries):
            name = self._next_name(rule)
        added = replace(rule, name=name, status="added")
        self.additions.append(added)
        self.entries.append(added.entry)
        return added

    def _widen(self, rule: Rule, ours: Rule | None, *, asked: bool) -> Rule | None:
        """A pattern has one rule, so a second scope is joined to the first."""
        same = [at for at, other in enumerate(self.entries) if other.pattern == rule.pattern]
        scopes = [as_intended(self.entries[at]).file_pattern for at in same]
        # If we once gave it this scope and it has lost it, a person narrowed it on purpose.
        given = [*scopes, ours.file_pattern] if ours and not asked else scopes
        if not same or any(map(citadel_gate.flaw, given)):
            return None
        if any(includes(scope, rule.file_pattern) for scope in given):
            return None
        entry, wider = self.entries[same[0]], union(scopes[0], rule.file_pattern)
        if flaw := citadel_gate.flaw(wider):
            reason = f"{entry.name} has this pattern, and its widened file pattern is {flaw}."
            return replace(rule, status="rejected", reason=reason, hits=())
        learned = ours or any(each.name == entry.name for each in self.additions)
        if not (asked or (learned and rule.status == "pending")):
            self.notices += [(rule.campaign, not_widened(entry, rule))] * (rule.source == "stated")
            return None
        self.entries[same[0]] = entry._replace(file_pattern=wider)
        self.widened.append(self.entries[same[0]])
        return replace(
            rule,
            name=entry.name or None,
            file_pattern=wider,
            message=entry.message,
            status="added",
            reason="This rule had the pattern, and now covers these files too.",
        )

    def _next_name(self, rule: Rule) -> str:
        slug = rule.campaign
        if slug == MANUAL and self._has_branches():
            # Two branches would count to the same number, but only one pattern has this id.
            return f"{MANUAL}-{rule.id.removeprefix('R-')}"
        # Names of removed rules are not used again: `allow` comments may still hold them.
        taken: Iterable[str] = (
            *(rule.name for rule in self.entries),
            *(r.rule.name or "" for r in self._log.values() if self._before is not None),
        )
        prefix = f"{MANUAL}-" if slug == MANUAL else f"auto-{slug}-"
        numbered = re.compile(re.escape(prefix) + "([0-9]{1,7})")
        numbers = (int(match[1]) for name in taken if (match := numbered.fullmatch(name)))
        return f"{prefix}{max(numbers, default=0) + 1}"
