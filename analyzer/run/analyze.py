"""From a campaign and what was gathered for it, to its findings and proven rules."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from analyzer.base import bundled, limits
from analyzer.base.cache import cached
from analyzer.base.files import signature
from analyzer.base.git import Git
from analyzer.base.worktree import WorkTree
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.findings import Findings
from analyzer.campaigns.findings_of import campaign_findings
from analyzer.campaigns.history import History
from analyzer.campaigns.sources import Campaign
from analyzer.campaigns.telemetry import Telemetry
from analyzer.repeats.grouping import earlier_sightings, marked
from analyzer.repeats.model import Sighting
from analyzer.review.edits import Draft
from analyzer.review.log import ReviewLog
from analyzer.review.sources import cited_by
from analyzer.rules.hazards import hazards
from analyzer.rules.model import Rule
from analyzer.rules.sources.candidates import campaign_rules
from analyzer.rules.sources.changes import read_changes
from analyzer.run.proposals import Proposals
from analyzer.run.result import Result
from analyzer.store.compared import is_no_repeat
from analyzer.store.from_findings import lesson_id
from analyzer.store.model import Learning
from analyzer.text.escaping import plural


class Analysis:
    def __init__(
        self,
        write_ups: WriteUps,
        campaigns: list[Campaign],
        git: Git | None,
        proposal: dict[str, Any] | None,
        compared: Mapping[str, Learning],
        *,
        rules: bool,
    ) -> None:
        self._write_ups, self._git, self._proposal, self._rules = write_ups, git, proposal, rules
        self._tree = WorkTree(write_ups.project)
        self._earlier, self._compared = _earlier(write_ups, campaigns), compared
        self.proposals = Proposals(write_ups.project, self._tree)
        self.reviews = ReviewLog(write_ups.project)

    def of(self, campaign: Campaign, history: History, telemetry: Telemetry) -> Result:
        vocabulary = self._write_ups.vocabulary
        findings = campaign_findings(campaign, history.reverts, telemetry.setbacks, vocabulary)
        proposed = self.proposals.applied_to(campaign.slug, findings, self._proposal)
        failures = (marked(f, self._seen_before(f.id)) for f in proposed.findings.antipatterns)
        draft = Draft(list(replace(proposed.findings, antipatterns=tuple(failures))))
        reviewed, edits = self.reviews.has(campaign.slug), self.reviews.edits(campaign.slug)
        sources = cited_by(self._write_ups.project, campaign, edits)
        for edit in edits:
            draft.apply(edit, sources)
        findings = draft.by_kind
        notices = [*_source_notices(campaign, reviewed), *_stale(campaign.slug, findings)]
        rules: list[Rule] = []
        if self._rules:
            changes = read_changes(self._git, history)
            rules, untried = campaign_rules(
                campaign,
                findings.antipatterns,
                proposed.rules,
                changes,
                self._tree,
                hazards(),
                vocabulary,
                bundled.secrets(),
            )
            if untried:
                notices.append(
                    f"Only {limits.CANDIDATES} rule candidates of a write-up are tried, which left "
                    f"out {untried}. Split it, or give those to `learn rules add`."
                )
        verdicts = (f"{each.status}: “{each.name}”. {each.reason}" for each in proposed.verdicts)
        return Result(
            campaign,
            findings,
            telemetry.audit_entries,
            len(history.commits),
            tuple(rules),
            notices=(*notices, *telemetry.notices, *history.notices, *verdicts),
            proposals=tuple(proposed.verdicts),
            dropped=frozenset(draft.dropped),
        )

    def _seen_before(self, id: str) -> list[Sighting]:
        """By like words, unless a review has said otherwise."""
        alike = self._earlier.get(id, [])
        if not (ours := self._compared.get(lesson_id(id))):
            return alike
        return [e for e in alike if not is_no_repeat(ours, self._compared.get(lesson_id(e.id)))]


def _earlier(write_ups: WriteUps, campaigns: list[Campaign]) -> dict[str, list[Sighting]]:
    """It takes every write-up's failures, and a review runs one campaign several times."""
    root, wanted = write_ups.project.root, sorted(each.slug for each in campaigns)
    files = [
        (each.slug, source.path, signature(root / source.path))
        for each in write_ups.campaigns
        for source in each.sources
    ]
    return cached(
        f"earlier-{write_ups.project.tree_key}",
        (write_ups.config, files, wanted),
        lambda: earlier_sightings(write_ups.campaigns, set(wanted)),
    )


def _stale(slug: str, findings: Findings) -> Iterator[str]:
    if count := sum(each.stale for each in findings):
        yield (
            f"The lines cited for {plural(count, 'reviewed finding')} have changed. "
            f"`learn review {slug}` has a model take another look."
        )


def _source_notices(campaign: Campaign, reviewed: bool) -> Iterator[str]:
    if not campaign.finished:
        status = campaign.main.status or "not recorded"
        yield f"The campaign is not finished (status: {status}), so these lessons may be partial."
    if not campaign.postmortems:
        yield "Postmortem not found — proceeding without it"
    for source in campaign.sources:
        yield from source.notices
        if source.partly_read and not reviewed:
            yield (
                f"Much of {source.path} went unread, so lessons may be missing. "
                f"`learn review {campaign.slug}` has a model read it."
            )
