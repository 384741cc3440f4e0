"""The telemetry that belongs to each campaign of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from analyzer.base import bundled
from analyzer.base.encoding import tidy
from analyzer.base.errors import LearnError
from analyzer.base.tail import lines_backwards
from analyzer.campaigns.attribution import names_in, sole_owner
from analyzer.campaigns.derived import setback
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.sources import Campaign, TelemetryEntry
from analyzer.campaigns.telemetry_entries import parse_entry

AUDIT = ".planning/telemetry/audit.jsonl"
AUDIT_LINES = 200
_HOOK_LOGS = (".planning/telemetry/hook-errors.jsonl", ".planning/telemetry/hook-timing.jsonl")
_HOOK_LINES = 50_000
_NOTABLE = ('"blocked"', '"trips"', '"violations"')
_MOST_EVENTS = 5_000


@dataclass
class Telemetry:
    audit_entries: int = 0
    setbacks: list[TelemetryEntry] = field(default_factory=list)
    """Oldest first, and only those that can belong to no other campaign."""
    shared: int = 0
    notices: list[str] = field(default_factory=list)


def gather_telemetry(
    write_ups: WriteUps, campaigns: Sequence[Campaign], audit_lines: int | None
) -> dict[str, Telemetry]:
    """`audit_lines` of None reads the whole log, in constant memory."""
    # Only Citadel logs telemetry.
    others = {each.slug: Telemetry() for each in campaigns if not each.is_citadel}
    campaigns = [each for each in campaigns if each.is_citadel]
    if not campaigns:
        return others
    reader = _Reader(write_ups, campaigns)
    try:
        reader.read_audit(audit_lines)
        for log in _HOOK_LOGS:
            reader.read_hook_log(log)
    except LearnError as error:
        reader.notices.append(str(error))
    for campaign in campaigns:
        found = reader.found[campaign.slug]
        found.setbacks.reverse()
        found.notices += [*_notices(found, campaign, reader.cut_at, audit_lines), *reader.notices]
    return reader.found | others


def _notices(
    found: Telemetry, campaign: Campaign, cut_at: datetime | None, lines: int | None
) -> Iterator[str]:
    if not found.audit_entries:
        yield "No audit telemetry found for this campaign"
    began = campaign.period.start or campaign.period.end
    if cut_at and began and began < cut_at:
        yield (
            f"The last {lines} audit lines begin at {cut_at:%Y-%m-%d %H:%M} and do not reach back "
            "to the campaign's start. Widen them with --audit-lines N or --audit-lines all."
        )
    if found.shared:
        yield "Blocks or trips in this period could belong to another campaign, so were left out."


class _Reader:
    def __init__(self, write_ups: WriteUps, campaigns: Sequence[Campaign]) -> None:
        self._write_ups, self._campaigns = write_ups, campaigns
        self._rivals = [campaign for campaign in write_ups.campaigns if campaign.is_citadel]
        self._by_slug = {campaign.slug.casefold(): campaign for campaign in self._rivals}
        self.found = {campaign.slug: Telemetry() for campaign in campaigns}
        self.cut_at: datetime | None = None
        self.notices: list[str] = []

    def read_audit(self, limit: int | None) -> None:
        lines = lines_backwards(self._write_ups.project, AUDIT)
        oldest, broken = None, 0
        for line in islice(lines, limit):
            if not (event := parse_entry(line, AUDIT)):
                broken += 1
                continue
            oldest = event.time or oldest
            named = self._named(event)
            for campaign in self._concerned(event, named):
                self.found[campaign.slug].audit_entries += 1
            self._keep_setback(event, named)
        self.cut_at = oldest if next(lines, None) else None
        if broken:
            self.notices.append(f"{AUDIT}: {broken} of the lines read are not JSON objects.")

    def read_hook_log(self, path: str) -> None:
        for line in lines_backwards(self._write_ups.project, path, _NOTABLE, _HOOK_LINES):
            if event := parse_entry(line, path):
                self._keep_setback(event, self._named(event))

    def _named(self, event: TelemetryEntry) -> list[Campaign]:
        # Not the names of Citadel's own events and hooks, which a slug may happen to share.
        fixed = ("schema", "event", "hook", "metric", "action", "project", "tool", "timestamp")
        said = " ".join(str(value) for key, value in event.fields.items() if key not in fixed)
        return [self._by_slug[slug] for slug in names_in(said) & self._by_slug.keys()]

    def _concerned(self, event: TelemetryEntry, named: list[Campaign]) -> Iterator[Campaign]:
        slugs = {campaign.slug for campaign in named}
        for campaign in self._campaigns:
            start, end = campaign.period
            known = start and (end or not campaign.finished)
            if campaign.slug in slugs or (
                known and event.time and campaign.period.may_hold(event.time)
            ):
                yield campaign

    def _keep_setback(self, event: TelemetryEntry, named: list[Campaign]) -> None:
        concerned = list(self._concerned(event, named))
        if not (concerned and setback(event)):
            return
        owner = sole_owner(event, named, self._rivals)
        for campaign in concerned:
            found = self.found[campaign.slug]
            if owner is not campaign:
                found.shared += not owner
            elif len(found.setbacks) < _MOST_EVENTS:
                found.setbacks.append(_redacted(event))


def _redacted(event: TelemetryEntry) -> TelemetryEntry:
    redact = bundled.secrets().redact
    fields = {k: redact(tidy(v)) if isinstance(v, str) else v for k, v in event.fields.items()}
    return event._replace(fields=fields, text=redact(event.text))
