"""The way in for hook events. It imports nothing until an event needs work."""

import json
import os
import re
import sys

_CONTEXT_CHARS = 10_000
# Installed hooks are given 30 seconds.
_LOCK_SECONDS = 3.0


def respond(flags: list[str]) -> int:
    """Never asks, never blocks and always exits 0: any other code would disturb the agent."""
    where = "reading the event"
    try:
        given = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
        event = json.loads(given) if given.strip() else {}
        name = event.get("hook_event_name")
        chosen = flags[flags.index("--project") + 1] if "--project" in flags else None
        root = _project_root(chosen or event.get("cwd") or os.getcwd())
        where = f"{name} in {root}"
        if root and (said := _handle(name, event, root, "--auto-rules" in flags)):
            output = {"hookEventName": name, "additionalContext": said[:_CONTEXT_CHARS]}
            print(json.dumps({"hookSpecificOutput": output}), flush=True)
    except (Exception, KeyboardInterrupt) as error:
        from contextlib import suppress

        from analyzer.agent.hook_log import log_failure

        with suppress(OSError):
            log_failure(where, error)
    return 0


def _project_root(start: str) -> str | None:
    """None unless the project has a .planning folder."""
    folder = os.path.realpath(start)
    while not os.path.isdir(os.path.join(folder, ".planning")):
        if os.path.exists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def _handle(name: object, event: dict[str, object], root: str, auto_rules: bool) -> str:
    written, path, is_postmortem = event.get("tool_input"), "", False
    if name == "PostToolUse" and isinstance(written, dict) and written.get("file_path"):
        if event.get("tool_name") not in ("Write", "Edit", "MultiEdit"):
            return ""
        real = os.path.realpath(os.path.join(root, written["file_path"]))
        path = os.path.relpath(real, root).replace(os.sep, "/")
        is_postmortem = bool(
            re.fullmatch(r"\.planning/postmortems/(?:.*/)?(?![._]|README)[^/]+\.md", path)
        )
        if path.startswith("../") or not (is_postmortem or _may_have_rules(root, path)):
            return ""
    elif name not in ("SessionStart", "SubagentStop"):
        return ""

    from analyzer.agent import events
    from analyzer.base.project import Project

    project = Project.find(root)
    project.lock_seconds = _LOCK_SECONDS
    if is_postmortem:
        return events.postmortem_written(project, path, auto_rules=auto_rules)
    if isinstance(written, dict) and path:
        return events.source_written(project, path, written)
    return (
        events.session_started(project)
        if name == "SessionStart"
        else events.subagent_stopped(project, event)
    )


def _may_have_rules(root: str, path: str) -> bool:
    """A quick look at each rule's file endings. When in doubt, yes."""
    harness = os.path.join(root, ".claude", "harness.json")
    if not os.path.isfile(harness):
        return False
    if os.path.islink(harness) or os.path.islink(os.path.dirname(harness)):
        return True
    with open(harness, "rb") as file:
        rules = (json.load(file).get("qualityRules") or {}).get("custom") or []
    for rule in rules:
        files = str(rule.get("filePattern") or "") if isinstance(rule, dict) else ""
        endings = re.search(r"\.(?:\(\?:|[({])?([a-z|,]+)(?:\)\$|\}|\$|(?<=[a-z]))$", files)
        is_choice = (
            "|" in re.sub(r"\(.*\)", "", files) or re.search(r"\)\$?\|", files) or files[:1] == "{"
        )
        pinned = endings and not is_choice and (files.endswith("$") or "*." in files)
        if not (pinned and endings) or path.rpartition(".")[2] in re.split("[|,]", endings[1]):
            return True
    return False
