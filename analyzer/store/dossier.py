"""Everything that is known about one lesson."""

from typing import Any

from analyzer.rules.guards.log import GuardLog
from analyzer.rules.log import RuleLog
from analyzer.store import correct
from analyzer.store.events import Event, Telling
from analyzer.store.guarded import guarded_ids, is_rule_of
from analyzer.store.model import Dossier, Filter
from analyzer.store.rivals import with_opposites
from analyzer.store.store import Store


def dossier(store: Store, word: str) -> Dossier:
    lesson, tellings = correct.history(store, correct.named(store, word))
    happened = [_happening(each, event) for each in tellings for event in each.history]
    happened.sort(key=lambda each: each["at"] or "~")
    [together] = with_opposites(store, [lesson], Filter())
    ids, quotes = {t.said.id for t in tellings}, [e for t in tellings for e in t.said.evidence[:1]]
    guards = [
        {"id": rule.id, "name": rule.name, "on": "edit", "pattern": rule.pattern, "state": state}
        for rule, state, _ in RuleLog(store.project).records.values()
        if state != "withdrawn" and is_rule_of(rule, quotes)
    ]
    guards += (
        each.as_json() | {"name": None}
        for each in GuardLog(store.project).guards.values()
        if each.state != "withdrawn" and ids & guarded_ids(store, each)
    )
    store.count_reads([lesson])
    return Dossier(lesson, happened, guards, [each for each in together if each.id != lesson.id])


def _happening(telling: Telling, event: Event) -> dict[str, Any]:
    fields, name, at = event.fields, event.name, event.at
    if name == "stored":  # Format 1 wrote the whole row at each change, and no time.
        name = "found" if at == "#1" else f"revised ({fields.get('status', 'active')})"
        at = fields.get("created") or ""
    told = {
        "found": telling.said.campaigns
        and f"in {(fields.get('campaigns') or telling.said.campaigns)[0]}",
        "reworded": fields.get("text"),
        "moved": ", ".join(fields),
        "corrected": f"at {fields.get('place')}; its source says: {telling.said.text}",
        "repeats": fields.get("of"),
        "compared": None
        if fields.get("of", event.id) == event.id
        else f"the same as {fields['of']}",
        "superseded": fields.get("by") and f"by {fields['by']}",
        "confirmed": fields.get("confidence") and f"confidence {fields['confidence']}",
    }
    return {
        "at": at or None,
        "id": event.id,
        "event": name,
        "note": told.get(name) or fields.get("why"),
    }
