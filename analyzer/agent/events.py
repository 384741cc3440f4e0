"""What we tell the agent at each of its events. Each returns the text, or nothing."""

import json
from pathlib import Path
from typing import Any

from analyzer.base.project import Project

HookEvent = dict[str, Any]
_SHOWN_VIOLATIONS = 10
_ACTIVE_CAMPAIGNS = 3


def postmortem_written(project: Project, path: str, *, auto_rules: bool) -> str:
    from analyzer.run import pipeline
    from analyzer.run.summary import summary

    options = pipeline.Options(
        [str(project.root / path)], hold_rules=not auto_rules, unasked=True, jobs=1
    )
    done = pipeline.run(project, options)
    if not done.results:
        return ""
    [result] = done.results
    waiting = any(rule.status in ("pending", "suggested") for rule in result.rules)
    advice = "Accept a rule only when the user asks for it." if waiting else None
    return "\n".join(filter(None, (summary(result), *result.notices, done.error, advice)))


def source_written(project: Project, path: str, written: dict[str, Any]) -> str:
    from analyzer.base.worktree import is_ours
    from analyzer.rules.enforce import Enforcer
    from analyzer.rules.harness import Harness
    from analyzer.rules.model import Violation

    enforcer = Enforcer(Harness(project).rules)
    rules = [] if is_ours(path) else enforcer.covering(path)
    found = list[Violation]()
    for edit in written.get("edits") or [written]:
        text = edit.get("content") or edit.get("new_string") or ""
        # An edit repeats its surroundings, and those are not what the agent just wrote.
        before = set((edit.get("old_string") or "").split("\n"))
        lines = {number for number, line in enumerate(text.split("\n"), 1) if line not in before}
        found += enforcer.violations(rules, path, text, lines)
    if not found:
        return ""
    from analyzer.base.bundled import secrets
    from analyzer.rules.log import RuleLog

    learned = {record.rule.name: record.rule for record in RuleLog(project).records.values()}
    told = [f"The text just written to {path} repeats a known mistake:"]
    for hit, rule in found[:_SHOWN_VIOLATIONS]:
        evidence = learned[rule.name].evidence if rule.name in learned else ()
        where = f", learned at {evidence[0].place}" if evidence else " in .claude/harness.json"
        told.append(
            f"- {secrets().redact(hit.text.strip())}\n  {rule.message} (rule {rule.name}{where})"
        )
    return "\n".join(told)


def session_started(project: Project) -> str:
    from analyzer.campaigns.discover import WriteUps
    from analyzer.store.loaded import loaded_text
    from analyzer.store.model import Filter
    from analyzer.store.recall import load
    from analyzer.store.store import Store

    unfinished = [each.main for each in WriteUps(project, 1).campaigns if not each.finished]
    unfinished.sort(key=lambda each: (project.root / each.path).stat().st_mtime, reverse=True)
    active = [each for each in unfinished if "active" in (each.status or "").lower()] or unfinished
    told = (
        text
        for each in active[:_ACTIVE_CAMPAIGNS]
        for text in (each.title, each.direction, *each.scope)
    )
    with Store(project) as store:
        loaded = load(store, " ".join(told), (), Filter())
    return loaded_text(loaded, project.name) if loaded else ""


def subagent_stopped(project: Project, event: HookEvent) -> str:
    from analyzer.store.capture import capture_summary
    from analyzer.store.store import Store

    if event.get("agent_type") == "":  # The summariser of a compaction.
        return ""
    summary = event.get("last_assistant_message") or _last_message(
        event.get("agent_transcript_path")
    )
    with Store(project) as store:
        capture_summary(store, summary, event.get("agent_type") or "subagent", shared=False)
    return ""


def _last_message(transcript: str | None) -> str:
    from analyzer.base.tail import lines_backwards

    if not transcript:
        return ""
    path = Path(transcript).expanduser()
    for line in lines_backwards(Project(path.parent), path.name):
        entry = json.loads(line)
        if entry.get("type") == "assistant":
            content = entry["message"]["content"]
            return (
                content
                if isinstance(content, str)
                else "\n".join(p.get("text", "") for p in content)
            )
    return ""
