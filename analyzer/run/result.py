"""What one run learned from one campaign."""

from dataclasses import dataclass
from typing import NamedTuple

from analyzer.campaigns.findings import Findings
from analyzer.campaigns.sources import Campaign
from analyzer.rules.guards.model import Guard
from analyzer.rules.model import Rule

NOT_OURS = "was not written by learn, so it is left alone. --force replaces it and keeps a backup."


class Verdict(NamedTuple):
    """What became of one proposed item."""

    kind: str
    name: str
    status: str
    """proposed, duplicate, pending-review or refused."""
    reason: str


@dataclass(frozen=True)
class Result:
    campaign: Campaign
    findings: Findings
    audit_entries: int = 0
    commits: int = 0
    rules: tuple[Rule, ...] = ()
    files: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    proposals: tuple[Verdict, ...] = ()
    dropped: frozenset[str] = frozenset()
    """The ids of the findings that a review took out."""
    guards: tuple[Guard, ...] = ()

    @property
    def slug(self) -> str:
        return self.campaign.slug
