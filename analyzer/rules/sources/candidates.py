"""All of a campaign's rule candidates, proven."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from analyzer.base import limits
from analyzer.base.encoding import tidy
from analyzer.base.secrets import Secrets
from analyzer.campaigns.findings import AntiPattern
from analyzer.campaigns.sources import Campaign, StatedRule
from analyzer.jsregex.scopes import union
from analyzer.rules import citadel_gate
from analyzer.rules.model import Candidate, Hazard, Rule
from analyzer.rules.proof import Tree, prove, twin_of
from analyzer.rules.redaction import redacted
from analyzer.rules.sources.catalogue import catalogue_candidates
from analyzer.rules.sources.contrast import contrast_candidates
from analyzer.rules.sources.failure_text import FailureText
from analyzer.rules.sources.sites import Changes
from analyzer.rules.sources.stated import stated_candidate
from analyzer.text.vocabulary import Vocabulary

_CONFIDENCE = ("high", "medium", "low")
_STATUS = ("pending", "suggested", "rejected")


def campaign_rules(
    campaign: Campaign,
    failures: Sequence[AntiPattern],
    proposed: Sequence[StatedRule],
    changes: Changes,
    tree: Tree,
    hazards: Sequence[Hazard],
    vocabulary: Vocabulary,
    secrets: Secrets,
) -> tuple[list[Rule], int]:
    """The rules, and how many candidates were past the limit."""
    stated = [rule for source in campaign.sources for rule in source.stated_rules]
    read = changes.hunks or stated or proposed
    sources = {each.path: tidy(tree.text(each.path)) for each in campaign.sources if read}
    texts = [
        FailureText.of(failure, vocabulary) for failure in failures if failure.origin != "derived"
    ]
    candidates = [
        *(
            stated_candidate(rule, changes, [*sources.values()], tree.paths)
            for rule in (*stated, *proposed)
        ),
        *catalogue_candidates(hazards, texts, changes, tree),
        *contrast_candidates(texts, changes, tree),
    ]
    if changes.hunks:
        from analyzer.rules.sources.mined.candidates import mined_candidates

        candidates += mined_candidates(changes, tree, sources)
    tried = _with_scopes_joined(candidates[: limits.CANDIDATES])
    credited = (_credited(each, campaign.slug) for each in tried)
    proven = (prove(each, campaign.slug, tree) for each in credited)
    untried = max(0, len(candidates) - limits.CANDIDATES)
    return [redacted(rule, secrets) for rule in _distinct(proven)], untried


def _credited(candidate: Candidate, slug: str) -> Candidate:
    credit = f"Learned from campaign {slug}: "
    return replace(candidate, message=credit + candidate.message.removeprefix(credit))


def _with_scopes_joined(candidates: Iterable[Candidate]) -> list[Candidate]:
    """One pattern that is stated for several scopes is one rule, and is proven on them all."""
    joined: dict[object, Candidate] = {}
    for each in candidates:
        usable = each.source == "stated" and not citadel_gate.flaw(each.file_pattern)
        key = (each.pattern, each.confidence) if usable else object()
        if first := joined.get(key):
            wider = union(first.file_pattern, each.file_pattern)
            each = replace(first, file_pattern=wider, evidence=first.evidence + each.evidence)
        joined[key] = each
    return list(joined.values())


def _distinct(rules: Iterable[Rule]) -> list[Rule]:
    """Where two sources found one mistake, the best-proven rule stays, with all the evidence."""
    kept: list[Rule] = []
    for rule in sorted(
        rules, key=lambda rule: (_STATUS.index(rule.status), _CONFIDENCE.index(rule.confidence))
    ):
        at = next((at for at, other in enumerate(kept) if twin_of(rule, [other.entry])), None)
        if at is None:
            kept.append(rule)
        else:
            evidence = tuple(dict.fromkeys(kept[at].evidence + rule.evidence))
            kept[at] = replace(kept[at], evidence=evidence)
    return kept
