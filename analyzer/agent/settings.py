"""Our entries in an agent's hooks file, put in and taken out without moving another byte."""

import json
from collections.abc import Collection
from typing import Any

from analyzer.agent.agents import Agent
from analyzer.base import json_splice
from analyzer.base.lazy_regex import lazy_regex

PROGRAM_VARIABLE = "LEARN_BIN"
_OURS = lazy_regex(r"""[/\\]learn(?:\.exe)?["']? hook(?: --auto-rules)?$""")
_SECONDS = 30

Entries = dict[str, list[Any]]
AUTO_RULES, CAPTURE = "auto-rules", "capture"
"""The choices of an install, named as their flags are."""


def hook_entries(agent: Agent, quoted_program: str, choices: set[str]) -> Entries:
    command = f"{quoted_program} hook{' --auto-rules' * (AUTO_RULES in choices)}"
    hooks = [{"type": "command", "command": command, "timeout": _SECONDS}]
    events = agent.events | ({"SubagentStop": None} if CAPTURE in choices else {})
    return {
        event: [({"matcher": tools} if tools else {}) | {"hooks": hooks}]
        for event, tools in events.items()
    }


def choices_in(text: str) -> set[str]:
    ours = _our_entries(json.loads(text))
    entries = [entry for each in ours.values() for entry in each]
    commands = [entry["hooks"][at]["command"] for entry in entries for at in _our_hooks(entry)]
    made = {
        AUTO_RULES: any(command.endswith(" --auto-rules") for command in commands),
        CAPTURE: "SubagentStop" in ours,
    }
    return {choice for choice in made if made[choice]}


def lacks_events(text: str, agent: Agent) -> bool:
    """True of what an older release installed."""
    return not agent.events.keys() <= _our_entries(json.loads(text)).keys()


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


def with_hooks(text: str, entries: Entries, original: str) -> str:
    """`original` is the file before we first wrote to it; what it had stays, even if empty."""
    for event, [entry] in entries.items():
        listed = json.loads(text).get("hooks", {}).get(event, [])
        ours = [at for at, each in enumerate(listed) if _our_hooks(each)]
        if len(ours) != 1 or not _is_wholly_ours(listed[ours[0]]):
            text = json_splice.append(_without_entries(text, event), ("hooks", event), entry)
        elif listed[ours[0]] != entry:
            # In its place: Codex ties the user's trust in each hook to that hook's position.
            text = json_splice.put(text, ("hooks", event, ours[0]), entry)
    return without_hooks(text, original, keep=entries)


def without_hooks(text: str, original: str, keep: Collection[str] = ()) -> str:
    before = json.loads(original)
    events = [event for event in _our_entries(json.loads(text)) if event not in keep]
    for event in events:
        text = _without_entries(text, event)
        if not json.loads(text)["hooks"][event] and event not in before.get("hooks", {}):
            text = json_splice.remove(text, ("hooks", event))
    if events and not json.loads(text)["hooks"] and "hooks" not in before:
        text = json_splice.remove(text, ("hooks",))
    return text


def with_program(text: str, program: str, original: str) -> str:
    theirs = PROGRAM_VARIABLE in json.loads(original).get("env", {})
    if theirs or json.loads(text).get("env", {}).get(PROGRAM_VARIABLE) == program:
        return text
    return json_splice.put(text, ("env", PROGRAM_VARIABLE), program)


def without_program(text: str, original: str) -> str:
    before, env = json.loads(original), json.loads(text).get("env", {})
    if PROGRAM_VARIABLE not in env or PROGRAM_VARIABLE in before.get("env", {}):
        return text
    alone = len(env) == 1 and "env" not in before
    return json_splice.remove(text, ("env",) if alone else ("env", PROGRAM_VARIABLE))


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


def _is_wholly_ours(entry: Any) -> bool:
    ours = _our_hooks(entry)
    return bool(ours) and len(ours) == len(entry["hooks"])


def _without_entries(text: str, event: str) -> str:
    entries = json.loads(text).get("hooks", {}).get(event, [])
    for at, entry in reversed(list(enumerate(entries))):
        if _is_wholly_ours(entry):
            text = json_splice.remove(text, ("hooks", event, at))
        else:  # Somebody may have put a hook of theirs beside ours.
            for position in reversed(_our_hooks(entry)):
                text = json_splice.remove(text, ("hooks", event, at, "hooks", position))
    return text
