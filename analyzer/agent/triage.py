"""Could this event have an answer? Most have none, and the agent waits for us at each of its steps.

So nothing here imports pathlib, typing or the store. When in doubt, the event needs work.
"""

import json
import os
import re
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    HookEvent = dict[str, Any]

_GUARDS = ".planning/knowledge/guards.jsonl"
_WRITING_TOOLS = ("Write", "Edit", "MultiEdit", "apply_patch")
_MOMENTS = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "SubagentStop": "capture",
    "UserPromptSubmit": "prompt",
}
_OUTPUT_CHARS = 12_000
_FAILURE_WORDS = (
    *("error", "exception", "fail", "fatal", "panic", "traceback", "denied", "refused", "abort"),
    *("not found", "no such", "cannot", "can't", "could not", "unable to", "timed out", "err!"),
    *("killed", "invalid", "exceeded", "segmentation", "conflict", "deadlock", "unrecognized"),
)
# How far from a changed line the words of a match are looked for.
_NEARBY_LINES = 20


class Work:
    def __init__(self, moment: str, root: str, text: str = "", *, failed: bool = False) -> None:
        self.moment, self.root, self.text, self.failed = moment, root, text, failed
        self.edits: list[tuple[str, str, set[int]]] = []
        """For each file: its path in the project, its text and its changed lines."""


def needs_work(event: "HookEvent", chosen: str | None) -> Work | None:
    name, tool, given = (event.get(key) for key in ("hook_event_name", "tool_name", "tool_input"))
    folder = chosen or event.get("cwd") or os.getcwd()
    if name == "PostToolUse" and tool in _WRITING_TOOLS and isinstance(given, dict):
        return _edited(event, event.get("workspace_cwd") or event.get("cwd") or folder, chosen)
    if not (root := _project(folder)[0]):
        return None
    if name in _MOMENTS:
        return Work(_MOMENTS[name], root, event.get("prompt") or "")
    if tool != "Bash" or not isinstance(given, dict):
        return None
    if name == "PreToolUse":
        command = str(given.get("command") or "")
        if _may_guard(root, "command", command.replace("\\\n", " ")):
            return Work("command", root, command)
        with suppress(OSError):
            os.unlink(stop_marker(event))  # The agent did something else first, so it listened.
        return None
    response = event.get("tool_response") or event.get("error") or ""
    if isinstance(response, dict):
        response = f"{response.get('stdout') or ''}\n{response.get('stderr') or ''}"
    output = str(response)
    if len(output) > _OUTPUT_CHARS:
        output = f"{output[: _OUTPUT_CHARS // 3]}\n{output[-2 * _OUTPUT_CHARS // 3 :]}"
    if "\x1b" in output:
        output = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", output)
    if name == "PostToolUseFailure":
        return None if event.get("is_interrupt") else Work("error", root, output, failed=True)
    # A pipe hides the exit code, and Codex sends none, so the words must tell.
    failed = name == "PostToolUse" and sounds_failed(output)
    guarded = name == "PostToolUse" and (failed or _may_guard(root, "error", output))
    return Work("error", root, output, failed=failed) if guarded else None


def sounds_failed(output: str) -> bool:
    lower = output.lower()
    if not any(word in lower for word in _FAILURE_WORDS):
        return False
    # Not a count of none, and not the name of a file or a test.
    lower = re.sub(r"\w+[:=] ?0\b", "", re.sub(r"\b(?:0|no(?! such)) \w+", "", lower))
    lower = re.sub(r"\b[a-z]+(?:[_/-][a-z]+)+\b|\b[a-z]+\.[a-z]{1,3}\b", "", lower)
    return any(word in lower for word in _FAILURE_WORDS)


def stop_marker(event: "HookEvent") -> str:
    """A file that exists from a stop until the agent's next command."""
    folder = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    return os.path.join(folder, f"learn-stopped-{session_name(event)}")


def session_name(event: "HookEvent") -> str:
    """A subagent has a context of its own. Empty if the client names no session."""
    ids = f"{event.get('session_id') or ''}{event.get('agent_id') or ''}"
    return "".join(char if char.isalnum() else "-" for char in ids[:120])


def _project(start: str) -> tuple[str | None, str]:
    """The folder that has the lessons, and the top of the work tree that `start` is in."""
    folder = os.path.realpath(start)
    while not (
        os.path.isdir(f"{folder}/.planning") or os.path.isfile(f"{folder}/.claude/harness.json")
    ):
        if os.path.isfile(f"{folder}/.git"):  # A linked work tree, where .planning is not tracked.
            with open(f"{folder}/.git", encoding="utf-8", errors="replace") as link:
                target = os.path.join(folder, link.read().removeprefix("gitdir:").strip())
            main, linked, _ = (
                os.path.realpath(target).replace(os.sep, "/").rpartition("/.git/worktrees/")
            )
            return main if linked and os.path.isdir(f"{main}/.planning") else None, folder
        if os.path.exists(f"{folder}/.git") or folder == os.path.dirname(folder):
            return None, folder
        folder = os.path.dirname(folder)
    return folder, folder


def _edited(event: "HookEvent", cwd: str, chosen: str | None) -> Work | None:
    from analyzer.agent.edits import changed_lines, edits_of
    from analyzer.jsregex.glance import could_cover, could_match

    work = Work("edit", "")
    for edit in edits_of(event):
        real = os.path.realpath(os.path.join(cwd, edit.path))
        root, top = _project(os.path.dirname(real))
        if not root or (chosen and not real.startswith(os.path.join(os.path.realpath(chosen), ""))):
            continue
        if work.root not in ("", root):  # An answer is about one project.
            continue
        path = os.path.relpath(real, top).replace(os.sep, "/")
        patterns = [pattern for files, pattern in _edit_patterns(root) if could_cover(files, path)]
        is_write_up = root == top and _may_be_write_up(root, path)
        if not (patterns or is_write_up):
            continue
        text = _read(real).decode("utf-8", "replace") or edit.written
        lines, all_lines = changed_lines(edit, text), text.split("\n")
        starts = {number // _NEARBY_LINES * _NEARBY_LINES for number in lines}
        near = "\n".join(
            "\n".join(all_lines[max(0, at - _NEARBY_LINES) : at + 2 * _NEARBY_LINES])
            for at in starts
        )
        if is_write_up or any(could_match(pattern, near) for pattern in patterns):
            work.root = root
            work.edits.append((path, text, lines))
    return work if work.edits else None


def _may_be_write_up(root: str, path: str) -> bool:
    if not path.lower().endswith((".md", ".markdown")):
        return False
    from analyzer.campaigns.places import place_of

    return place_of(path) not in ("", "campaign") or b"sources" in _read(
        f"{root}/.planning/learn.yaml"
    )


def _edit_patterns(root: str) -> list[tuple[str, str]]:
    """Each rule's and each edit guard's files and pattern."""
    found = [(row.get("files") or "", row.get("pattern") or "") for row in _guards(root, "edit")]
    try:
        harness = json.loads(_read(f"{root}/.claude/harness.json") or b"{}")
        rules = (harness.get("qualityRules") or {}).get("custom") or []
        found += ((each.get("filePattern") or "", each.get("pattern") or "") for each in rules)
    except (ValueError, AttributeError, TypeError):
        return [("", "")]
    return [(str(files), str(pattern)) for files, pattern in found]


def _may_guard(root: str, moment: str, text: str) -> bool:
    if not (guards := _guards(root, moment)):
        return False
    from analyzer.jsregex.glance import could_match

    return any(could_match(str(row.get("pattern") or ""), text) for row in guards)


def _guards(root: str, moment: str) -> "list[dict[str, Any]]":
    """Its lines for this moment. A file that we cannot read gives one that fits anything."""
    lines = filter(
        bytes.strip, _read(f"{root}/{_GUARDS}").removeprefix(b"\xef\xbb\xbf").split(b"\n")
    )
    try:
        return [row for row in json.loads(b"[" + b",".join(lines) + b"]") if row["on"] == moment]
    except (ValueError, KeyError, TypeError):
        return [{}]


def _read(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(4_000_000)
