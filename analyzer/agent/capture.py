"""Keep what a subagent learned."""

import json
from pathlib import Path

from analyzer.agent.turn import HookEvent
from analyzer.base.project import Project
from analyzer.base.tail import lines_backwards
from analyzer.store.capture import capture_summary
from analyzer.store.store import Store


def subagent_stopped(event: HookEvent, store: Store) -> str:
    """It says nothing: an answer would make the subagent take another turn."""
    if event.get("agent_type") != "":  # That is the summariser of a compaction.
        summary = event.get("last_assistant_message") or _last_message(
            event.get("agent_transcript_path")
        )
        capture_summary(store, summary, event.get("agent_type") or "subagent", shared=False)
    return ""


def _last_message(transcript: str | None) -> str:
    if not transcript:
        return ""
    path = Path(transcript).expanduser()
    for line in lines_backwards(Project(path.parent), path.name):
        try:
            entry = json.loads(line)
        except ValueError:  # It is still being written, or was too long to read whole.
            continue
        if entry.get("type") == "assistant":
            content = entry["message"]["content"]
            return (
                content
                if isinstance(content, str)
                else "\n".join(p.get("text", "") for p in content)
            )
    return ""
