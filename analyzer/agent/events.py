"""The answer to an event that triage has let through."""

from analyzer.agent.triage import Work
from analyzer.agent.turn import HookEvent, Turn
from analyzer.base.errors import LearnError
from analyzer.store.store import Store

_CONTEXT_CHARS = 10_000


def answer(event: HookEvent, work: Work, *, auto_rules: bool) -> HookEvent:
    turn, said = Turn(event, work.root, auto_rules=auto_rules), ""
    try:
        with Store(turn.project) as store:
            said = _speak(turn, store, work)
            turn.problems += store.index.bad_lines
    except LearnError as error:
        from analyzer.agent.hook_log import log_failure

        log_failure(f"{event['hook_event_name']} in {work.root}", error)
        turn.problems.append(str(error))
    # Never "allow", which would skip the user's own prompt, and never "ask", which Codex ignores.
    denial = {"permissionDecision": "deny", "permissionDecisionReason": said}
    output = denial if turn.denied else {"additionalContext": said[:_CONTEXT_CHARS]}
    reply: HookEvent = (
        {"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **output}}
        if said
        else {}
    )
    if new := [each for each in dict.fromkeys(turn.problems) if f"user {each}" not in turn.session]:
        turn.session.remember(*(f"user {each}" for each in new))
        more = f" ({len(new) - 1} more: run `learn list`.)" * (len(new) > 1)
        reply["systemMessage"] = f"learn may miss lessons. {new[0]}{more}"
    return reply


def _speak(turn: Turn, store: Store, work: Work) -> str:
    """Each moment imports only what it needs."""
    if work.moment == "start":
        from analyzer.agent.start import session_started

        return session_started(turn, store)
    if work.moment == "edit":
        from analyzer.agent.written import files_written

        return files_written(turn, store, work)
    if not turn.is_on(work.moment):
        return ""
    if work.moment == "subagent":
        from analyzer.agent.start import subagent_started

        return subagent_started(turn, store)
    if work.moment == "capture":
        from analyzer.agent.capture import subagent_stopped

        return subagent_stopped(turn.event, store)
    from analyzer.agent import moments

    speak = {"prompt": moments.prompted, "command": moments.about_to_run, "error": moments.failed}
    return speak[work.moment](turn, store, work)
