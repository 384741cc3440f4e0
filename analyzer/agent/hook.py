"""The way in for hook events. It imports next to nothing until an event needs work."""

import json
import os
import sys

from analyzer.agent.triage import needs_work


def respond(flags: list[str]) -> int:
    """Always exits 0: any other code would disturb the agent."""
    where = "reading the event"
    try:
        given = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
        event = (
            json.loads(given) if given.strip() and os.environ.get("LEARN_HOOKS") != "off" else {}
        )
        chosen = _project_in(flags)
        where = f"{event.get('hook_event_name')} in {chosen or event.get('cwd')}"
        if work := needs_work(event, chosen):
            from analyzer.agent.events import answer

            if said := answer(event, work, auto_rules="--auto-rules" in flags):
                print(json.dumps(said), flush=True)
    except (Exception, KeyboardInterrupt) as error:
        from analyzer.agent.hook_log import log_failure

        log_failure(where, error)
    return 0


def _project_in(flags: list[str]) -> str | None:
    for at, flag in enumerate(flags):
        name, joined, value = flag.partition("=")
        if name == "--project":
            return value if joined else flags[at + 1]
    return None
