"""What one run learned from one campaign."""

from dataclasses import dataclass

from analyzer.model.findings import Findings
from analyzer.model.rules import Rule
from analyzer.model.sources import Campaign


@dataclass(frozen=True)
class Result:
    campaign: Campaign
    findings: Findings
    audit_entries: int = 0
    commits: int = 0
    rules: tuple[Rule, ...] = ()
    files: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()

    @property
    def slug(self) -> str:
        return self.campaign.slug
