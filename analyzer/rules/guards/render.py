"""Guards for the terminal."""

from analyzer.rules.guards.book import ListedGuard
from analyzer.text.overrides import withheld
from analyzer.text.prose import collapse, shorten

_SHOWN_HITS = 5


def guard_text(listed: ListedGuard) -> str:
    guard, hits, tally, problems = listed
    manner = "no longer stops" if tally.is_worn_out else "stops" if guard.stop else "tells"
    fields = [
        ("pattern", guard.pattern),
        ("unless", guard.unless),
        ("files", guard.files),
        ("for", ", ".join(guard.lessons)),
        ("message", withheld(guard.message)),
        ("why", guard.reason),
        *(("fires on", each) for each in guard.bad),
        *(("spares", each) for each in guard.good),
        (
            "spoke",
            tally.told
            and f"{tally.told}× here, stopped {tally.stopped}, overridden {tally.overridden}",
        ),
        *(("problem", each) for each in problems),
        ("hits", guard.on != "error" and guard.pattern and str(len(hits))),
    ]
    lines = [
        f"{guard.id}  {guard.state}  on {guard.on}{' line' * (guard.scope == 'line')}, {manner}"
    ]
    lines += (f"  {label:9}{collapse(str(value))}" for label, value in fields if value)
    distinct = list(dict.fromkeys(hits))
    lines += (f"    {shorten(collapse(each), 120)}" for each in distinct[:_SHOWN_HITS])
    return "\n".join(lines)
