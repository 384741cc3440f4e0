"""Put proven rules into harness.json, and note what became of each in the rule log."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.rules.harness import Harness, HeldBackError, recover
from analyzer.rules.log import RuleLog
from analyzer.rules.model import Rule, RuleState
from analyzer.rules.settle import Merge, was_removed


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
    merge = Merge(before, log.records)
    settled = [merge.settle(rule, insist=insist) for rule in rules]
    notices = merge.notices + [(rule.campaign, n) for rule in rules[:1] for n in log.notices]
    owners = dict.fromkeys(rule.campaign for rule in merge.additions)
    written = False
    if harness and merge.additions and not hold:
        try:
            text = harness.with_rules([rule.entry for rule in merge.additions])
            harness.save(text, citadel, dry_run=dry_run)
            written = True
        except HeldBackError as held:
            way_on = f"{held} The rules are pending: then run `learn rules accept --pending`."
            notices += ((slug, way_on) for slug in owners)
        except LearnError as failure:
            error = str(failure)
        if void := harness.void_reason:
            notices += ((slug, f"{void}, so Citadel runs none of its rules.") for slug in owners)
    if not written:
        unwritten = {rule.name for rule in merge.additions}
        settled = [
            replace(rule, name=None, status="pending") if rule.name in unwritten else rule
            for rule in settled
        ]
    if not dry_run:
        gone = [record.rule for record in log.records.values() if was_removed(record, before)]
        log.note((rule, "removed") for rule in gone)
        log.note((rule, state) for rule in settled if (state := _state(rule, log)))
        found = {rule.id for rule in settled if rule.status != "rejected"}
        waiting = [r.rule for r in log.records.values() if r.state in ("pending", "suggested")]
        drafts = (
            r for r in waiting if r.id not in found and r.evidence and r.evidence[0].path in read
        )
        log.note((rule, "withdrawn") for rule in drafts)
    return Merged(settled, notices, error)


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
