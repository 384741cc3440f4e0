"""Our entries in Claude Code's settings file, put in and taken out without moving another byte."""

import json
import re
from typing import Any

from analyzer.base import json_splice

PROGRAM_VARIABLE = "LEARN_BIN"
_OURS = re.compile(r"""[/\\]learn(?:\.exe)?["']? hook(?: --auto-rules)?$""")
_SECONDS = 30

Entries = dict[str, list[Any]]


def hook_entries(command: str, *, capture: bool) -> Entries:
    hooks = [{"type": "command", "command": command, "timeout": _SECONDS}]
    entries: Entries = {
        "PostToolUse": [{"matcher": "Write|Edit|MultiEdit", "hooks": hooks}],
        "SessionStart": [{"hooks": hooks}],
    }
    return entries | ({"SubagentStop": [{"hooks": hooks}]} if capture else {})


def shape_fault(settings: object) -> str | None:
    if not isinstance(settings, dict):
        return "it is not an object"
    for key in ("hooks", "env"):
        if not isinstance(settings.get(key, {}), dict):
            return f"its `{key}` is not an object"
    lists = settings.get("hooks", {})
    return next(
        (f"`hooks.{e}` is not a list" for e in lists if not isinstance(lists[e], list)), None
    )


def with_ours(text: str, entries: Entries, program: str, original: str) -> str:
    settings = json.loads(text)
    if _our_entries(settings) != entries:
        text = _without_hooks(text, json.loads(original))
        for event, [entry] in entries.items():
            text = json_splice.append(text, ("hooks", event), entry)
    theirs = PROGRAM_VARIABLE in json.loads(original).get("env", {})
    if not theirs and settings.get("env", {}).get(PROGRAM_VARIABLE) != program:
        text = json_splice.put(text, ("env", PROGRAM_VARIABLE), program)
    return text


def without_ours(text: str, original: str) -> str:
    """`original` is the file before we first wrote to it; what it had stays, even if empty."""
    before = json.loads(original)
    text = _without_hooks(text, before)
    env = json.loads(text).get("env", {})
    if PROGRAM_VARIABLE in env and PROGRAM_VARIABLE not in before.get("env", {}):
        alone = len(env) == 1 and "env" not in before
        text = json_splice.remove(text, ("env",) if alone else ("env", PROGRAM_VARIABLE))
    return text


def has_ours(text: str) -> bool:
    return bool(_our_entries(json.loads(text)))


def _our_hooks(entry: object) -> list[int]:
    hooks = entry.get("hooks") if isinstance(entry, dict) else None
    listed = enumerate(hooks if isinstance(hooks, list) else ())
    return [
        at
        for at, hook in listed
        if isinstance(hook, dict) and _OURS.search(str(hook.get("command")))
    ]


def _our_entries(settings: dict[str, Any]) -> Entries:
    found = {
        event: list(filter(_our_hooks, each)) for event, each in settings.get("hooks", {}).items()
    }
    return {event: entries for event, entries in found.items() if entries}


def _without_hooks(text: str, before: dict[str, Any]) -> str:
    events = _our_entries(json.loads(text))
    for event in events:
        entries = json.loads(text)["hooks"][event]
        for at, entry in reversed(list(enumerate(entries))):
            ours = _our_hooks(entry)
            if ours and len(ours) == len(entry["hooks"]):
                text = json_splice.remove(text, ("hooks", event, at))
            else:  # Somebody has put a hook of theirs beside ours.
                for position in reversed(ours):
                    text = json_splice.remove(text, ("hooks", event, at, "hooks", position))
        if not json.loads(text)["hooks"][event] and event not in before.get("hooks", {}):
            text = json_splice.remove(text, ("hooks", event))
    if events and not json.loads(text)["hooks"] and "hooks" not in before:
        text = json_splice.remove(text, ("hooks",))
    return text
