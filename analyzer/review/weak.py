"""What a reviewer should look at first in a draft."""

from collections.abc import Iterator

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.findings import AntiPattern, Decision, Finding, Pattern
from analyzer.review.kinds import name_of

_NAME_WORDS = range(3, 17)
# The reader of a name has not read the campaign.
_LEANS_ON_CONTEXT = lazy_regex(r"(?i)^(?:it|this|these|that|they)\b|\b(?:phase|wave|stream) \w\b")


def weaknesses(finding: Finding) -> Iterator[str]:
    name = name_of(finding)
    if finding.stale:
        yield "its cited lines have changed: reword it with cite, or drop it"
    if finding.origin == "derived" and not finding.by_model:
        yield "inferred, not stated"
    if isinstance(finding, Pattern | AntiPattern) and not finding.by_model:
        is_cut = name.endswith("…") or len(name.split()) not in _NAME_WORDS
        if is_cut or _LEANS_ON_CONTEXT.search(name):
            yield "the name does not stand alone"
    if isinstance(finding, AntiPattern):
        yield from ["no effect"] * (not finding.failure_mode)
        yield from ["no advice"] * (not finding.avoidance)
    elif isinstance(finding, Pattern):
        yield from [
            "only an observation: add `kind` to your edit, pattern if it worked"
        ] * finding.observation
        yield from ["does not say when it applies"] * (not finding.applicability)
    elif isinstance(finding, Decision) and not finding.rationale:
        yield "no reason"
