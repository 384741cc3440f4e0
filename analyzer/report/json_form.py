"""The report as JSON."""

from typing import Any

from analyzer.repeats.model import Sighting
from analyzer.report.model import Repeat, Report, RuleHealth


def report_json(report: Report) -> dict[str, Any]:
    campaigns = sum(each.is_campaign for each in report.episodes)
    return {
        "actions": [each._asdict() for each in report.actions],
        "sources": {"campaigns": campaigns, "other": len(report.episodes) - campaigns},
        "repeats": list(map(_repeat, report.repeats)),
        "confirmed_patterns": list(map(_repeat, report.confirmed)),
        "conflicts": [list(map(_stated, pair)) for pair in report.conflicts],
        "follow_ups": list(map(_stated, report.follow_ups)),
        "rules": list(map(_rule, report.rules)),
        "guards": list(map(_rule, report.guards)),
        "coverage": [{"campaign": gap.episode.name, "lacks": gap.lacks} for gap in report.gaps],
        "backlog": [each._asdict() for each in report.backlogs],
        "warnings": report.notices,
    }


def _cited(each: Sighting) -> dict[str, Any]:
    project = {"project": each.episode.project} if each.episode.project else {}
    told_by = {"campaign": each.episode.slug, "date": each.episode.day or None}
    return each.evidence.as_json() | told_by | project


def _stated(each: Sighting) -> dict[str, Any]:
    return {"text": each.title, "evidence": [_cited(each)]}


def _repeat(each: Repeat) -> dict[str, Any]:
    struck = each.struck_since
    return {
        "title": each.title,
        "campaigns": [sighting.episode.name for sighting in each.sightings],
        "evidence": list(map(_cited, each.sightings)),
        "advice": each.advice,
        "advice_from": each.cure and _cited(each.cure),
        "superseded": [
            {"command": command, "advised": _cited(advised), "failed": _cited(failed)}
            for command, advised, failed in each.superseded
        ],
        "minutes": each.minutes,
        "lesson": each.lesson,
        "compared": each.compared,
        "guard": each.guard and {"rule": each.guard.rule, "state": each.guard.state},
        "guards": [cover._asdict() for cover in each.covers],
        "struck_since_guard": struck and [sighting.episode.name for sighting in struck],
        "told": each.told,
        "looked_up": each.looked_up,
    }


def _rule(each: RuleHealth) -> dict[str, Any]:
    return each._asdict() | {"problem": each.problem}
