"""Put proven rules into harness.json, and note what became of each in the rule log."""

from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from analyzer.base.errors import LearnError
from analyzer.base.git import Git, GitError
from analyzer.base.project import Project
from analyzer.rules.harness import Harness
from analyzer.rules.log import RuleLog
from analyzer.rules.model import HarnessRule, Rule, RuleState
from analyzer.rules.repeated_keys import RepeatedKeys
from analyzer.rules.saving import HeldBackError, recover, save
from analyzer.rules.settle import Merge, not_widened, was_removed


@dataclass
class Merged:
    rules: list[Rule]
    notices: list[tuple[str, str]] = field(default_factory=list)
    """(campaign, text)."""
    error: str | None = None


def merge_rules(
    project: Project,
    rules: Sequence[Rule],
    *,
    citadel: str | None,
    dry_run: bool,
    hold: bool = False,
    insist: bool = False,
    read: Container[str | None] = (),
) -> Merged:
    """Call it under the project's lock. With `hold`, what could be added stays pending.

    `read` holds the sources that `rules` came from, so that their earlier drafts can be withdrawn.
    """
    log = RuleLog(project)
    error = harness = None
    try:
        if not dry_run:
            recover(project)
        harness = Harness(project)
    except LearnError as malformed:
        error = str(malformed)
    before = harness.rules if harness and harness.exists else None
    merge = Merge(before, log.records, lambda: _has_branches(project))
    settled = [merge.settle(rule, insist=insist) for rule in rules]
    told = [*log.notices, *(RepeatedKeys(harness).notices if harness and rules else ())]
    notices = merge.notices + [(rule.campaign, text) for rule in rules[:1] for text in told]
    owners = dict.fromkeys(rule.campaign for rule in settled if rule.status == "added")
    written = False
    if harness and owners and not hold:
        try:
            said = save(harness, harness.holding(merge.entries), citadel, dry_run=dry_run)
            written = True
        except HeldBackError as held:
            way_on = f" The rules wait for `learn rules accept --pending{held.flags}`."
            said = [f"{held}{way_on * bool(merge.additions)}"]
        except LearnError as failure:
            error, said = str(failure), []
        if void := harness.void_reason:
            said.append(f"{void}, so Citadel runs none of its rules.")
        notices += ((slug, text) for slug in owners for text in said)
    if not written:
        new = {rule.name for rule in merge.additions}
        for at, rule in enumerate(settled):
            if rule.status == "added" and rule.name in new:
                settled[at] = replace(rule, name=None, status="pending")
            elif rule.status == "added":
                settled[at] = replace(rules[at], name=rule.name, status="duplicate")
                notices.append((rule.campaign, not_widened(rule.entry, rules[at])))
    if not dry_run:
        gone = [record.rule for record in log.records.values() if was_removed(record, before)]
        log.note((rule, "removed") for rule in gone)
        news = (rule for rule in settled if rule.status != "added" or rule in merge.additions)
        log.note((rule, state) for rule in news if (state := _state(rule, log)))
        log.note(_with_new_scope(log, merge.widened if written else ()))
        found = {rule.id for rule in settled if rule.status != "rejected"}
        waiting = [r.rule for r in log.records.values() if r.state in ("pending", "suggested")]
        drafts = (
            r for r in waiting if r.id not in found and r.evidence and r.evidence[0].path in read
        )
        log.note((rule, "withdrawn") for rule in drafts)
    return Merged(settled, notices, error)


def _has_branches(project: Project) -> bool:
    git = Git.at(project.root)
    with suppress(GitError):
        return bool(git and git.has_branches())
    return True


def _with_new_scope(log: RuleLog, widened: Iterable[HarnessRule]) -> list[tuple[Rule, RuleState]]:
    """A widened rule stays its first campaign's, and one that is not ours stays unlogged."""
    merged = {
        each.rule.pattern: each.rule for each in log.records.values() if each.state == "merged"
    }
    return [
        (replace(merged[entry.pattern], file_pattern=entry.file_pattern), "merged")
        for entry in widened
        if entry.pattern in merged
    ]


def _state(rule: Rule, log: RuleLog) -> RuleState | None:
    known = log.records.get(rule.id)
    if rule.status == "added":
        return "merged"
    if rule.status == "duplicate":
        # Ours, though the rule log lacks it: we were stopped between the two writes.
        ours = (rule.name or "").startswith(f"auto-{rule.campaign}-")
        named = any(record.rule.name == rule.name for record in log.records.values())
        return "merged" if ours and not named else None
    if rule.status == "rejected" or (known and known.state == "merged"):
        return None
    # Of two campaigns with one rule, the first keeps it, or each run would swap them.
    taken = known and known.state != "withdrawn" and known.rule.campaign != rule.campaign
    return None if taken else rule.status
