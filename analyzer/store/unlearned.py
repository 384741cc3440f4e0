"""The write-ups that hold lessons which the store lacks."""

from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.sources import Campaign, Source
from analyzer.store.left_out import left_out
from analyzer.store.store import Store


def unlearned(store: Store, write_ups: WriteUps) -> list[Campaign]:
    """Finished ones, the newest first, and none that a person has forgotten."""
    stored = store.index.rows(
        "SELECT DISTINCT origin, path FROM learnings WHERE origin NOT NULL AND path NOT NULL"
    )
    slugs, paths = {slug for slug, _ in stored}, {path for _, path in stored}
    waiting = [
        each
        for each in write_ups.campaigns
        if each.finished
        and (
            any(map(_teaches, each.sources))
            if each.slug not in slugs
            else any(
                _teaches(source) and source.path not in paths for source in each.postmortems[:1]
            )
        )
    ]
    forgotten = left_out(store) if waiting else set()
    waiting.sort(key=lambda each: f"{each.date:%F}" if each.date else "", reverse=True)
    return [each for each in waiting if each.slug not in forgotten]


def _teaches(source: Source) -> bool:
    return bool(
        source.findings.patterns or source.findings.antipatterns or source.findings.decisions
    )
