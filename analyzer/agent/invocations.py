"""How each client is asked one question with no tools, and how its output is read."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

_ROLE = "You are given a worksheet. Follow its instructions, and reply with the answer alone."
_LONGEST_RETRY_MS = 10_000

Query = Callable[..., str]
"""Runs the client with these arguments, which call no model, and gives its output."""


@dataclass(frozen=True)
class Invocation:
    arguments: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """The start of a further argument, and the text of the file whose path ends that argument."""


class Outcome(NamedTuple):
    text: str
    failed: bool = False


class Client(Protocol):
    title: str
    login: str
    """The command that logs in."""

    def invocation(self, query: Query, flags: list[str]) -> Invocation:
        """`flags` are the user's own."""

    def outcome(self, output: str) -> Outcome | None:
        """From the output so far. None while it is worth waiting for more."""


class ClaudeCode:
    title, login = "Claude Code", "claude auth login"

    def invocation(self, query: Query, flags: list[str]) -> Invocation:
        arguments = [
            *(*flags, "--print", "--verbose", "--output-format", "stream-json"),
            *("--tools", "", "--strict-mcp-config", "--disable-slash-commands"),
            # Not --bare, which would also ignore a subscriber's login.
            *("--safe-mode", "--setting-sources", "user"),
            *("--no-session-persistence", "--system-prompt", _ROLE),
        ]
        environment = {
            # Even with no tools, an `@path` in the sources would send that file to the model.
            "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
            # By default it retries for minutes, even with a wrong key.
            "CLAUDE_CODE_MAX_RETRIES": "3",
        }
        return Invocation(arguments, environment)

    def outcome(self, output: str) -> Outcome | None:
        for event in _events(output):
            if event.get("type") == "result":
                said = event.get("result") or " ".join(event.get("errors") or ())
                failed, status = bool(event.get("is_error")), event.get("api_error_status")
                return Outcome(f"{said} (status {status})" if failed and status else said, failed)
            if event.get("retry_delay_ms", 0) > _LONGEST_RETRY_MS:
                wait = f"it was told to wait {event['retry_delay_ms'] / 1000:.0f} s"
                return Outcome(f"{wait} (status {event.get('error_status')})", failed=True)
        return None


class Codex:
    title, login = "Codex", "codex login"

    _SETTINGS = (
        'approval_policy="never"',
        'web_search="disabled"',
        "agents.enabled=false",
        "tools.experimental_request_user_input.enabled=false",
        "tools.update_plan.enabled=false",
        "skills.include_instructions=false",
        "notify=[]",
        # The temporary folder may itself be inside a project.
        "project_root_markers=[]",
        "project_doc_max_bytes=0",
    )
    _FEATURES_OFF = """
        apps goals hooks image_generation memories multi_agent multi_agent_v2 code_mode
        code_mode_only plugins shell_tool sleep_tool tool_suggest unbounded_connection_retries
        view_image
    """.split()

    def invocation(self, query: Query, flags: list[str]) -> Invocation:
        """Codex has no one switch for its tools, so each source of them is closed by itself."""
        # It refuses to turn off a feature that its version does not have.
        known = {line.partition(" ")[0] for line in query("features", "list").split("\n")}
        off = _overrides(
            *(f"features.{name}=false" for name in self._FEATURES_OFF if name in known)
        )
        servers = (each["name"] for each in json.loads(query(*off, "mcp", "list", "--json")))
        disabled = ",".join(f"{_toml(name)}={{enabled=false}}" for name in servers)
        arguments = [
            *("exec", *flags, "--json", "--ephemeral", "--skip-git-repo-check"),
            *("--sandbox", "read-only", *off),
            *_overrides(*self._SETTINGS, f"mcp_servers={{{disabled}}}"),
        ]
        models = json.loads(query(*off, "debug", "models"))["models"]
        catalogue = json.dumps({"models": [_without_tools(model) for model in models]})
        return Invocation(arguments, files={"--config=model_catalog_json=": catalogue})

    def outcome(self, output: str) -> Outcome | None:
        answer = ""
        for event in _events(output):
            kind, item = event.get("type"), event.get("item", {})
            if kind == "item.completed" and item.get("type") == "agent_message":
                answer = item["text"]
            elif kind == "turn.completed":
                return Outcome(answer)
            elif kind == "turn.failed":
                return Outcome(event["error"]["message"], failed=True)
            elif kind == "error" and "429 Too Many Requests" in event["message"]:
                # It would now wait as long as the server says, five times over.
                return Outcome("429 Too Many Requests", failed=True)
        return None


CLIENTS: dict[str, Client] = {"claude": ClaudeCode(), "codex": Codex()}


def _events(output: str) -> Iterator[dict[str, Any]]:
    for line in output.split("\n"):
        try:
            event = json.loads(line)
        except ValueError:  # A warning, or a line that is still being written.
            continue
        if isinstance(event, dict):
            yield event


def _overrides(*settings: str) -> list[str]:
    return [word for setting in settings for word in ("--config", setting)]


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _without_tools(model: dict[str, Any]) -> dict[str, Any]:
    """A model's entry in Codex's catalogue brings tools that no setting takes away."""
    bringing = ("tool_mode", "multi_agent_version", "apply_patch_tool_type")
    plain = {key: value for key, value in model.items() if key not in bringing}
    return plain | {"experimental_supported_tools": [], "supports_search_tool": False}
