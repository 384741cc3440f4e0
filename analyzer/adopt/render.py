"""The plan and its outcome, in half a screen each."""

from collections import Counter
from pathlib import Path
from typing import Any

from analyzer.adopt.plan import Plan
from analyzer.adopt.steps import Adopted
from analyzer.agent.agents import AGENTS
from analyzer.base.project import HARNESS, KNOWLEDGE
from analyzer.campaigns.findings import Findings
from analyzer.run.summary import counts, formats_read, totals_json
from analyzer.text.escaping import plural
from analyzer.text.prose import collapse, shorten

_WIDTH = 110


def plan_text(plan: Plan, root: Path) -> str:
    steps = [
        plan.write_ups and f"learn {formats_read(plan.write_ups, ', ')}, into {KNOWLEDGE}",
        plan.knowledge and f"import {plural(len(plan.knowledge), 'knowledge file')}, unchanged",
        *(f"import {_shown(path, root)} into the project's store" for path in plan.stores),
        plan.repairs and f"repair {plural(plan.repairs, 'rule')} in {HARNESS} that cannot fire",
        *(
            f"install the skill and the hooks for {AGENTS[name].title} "
            f"(found {_shown(Path(sign), root)})"
            for name, sign in plan.agents.items()
        ),
    ]
    listed = [f"  - {step}" for step in steps if step]
    return (
        "\n".join([f"In {root}, learn will:", *listed]) if listed else f"Nothing to do in {root}."
    )


def _shown(path: Path, root: Path) -> str:
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)


def outcome_text(done: Adopted) -> str:
    found = Findings.joined(each.findings for each in done.results)
    added = Counter(rule.status for each in done.results for rule in each.rules)["added"]
    unread = sum(source.partly_read for r in done.results for source in r.campaign.sources)
    titles = " and ".join(AGENTS[name].title for name in done.installed)
    lines = [
        done.results and f"Read {plural(len(done.results), 'write-up')}: {counts(found)}",
        done.imported and f"Imported {plural(done.imported, 'lesson')}.",
        f"The store holds {plural(done.lessons, 'lesson')}.",
        done.rules
        and f"Rules in {HARNESS}: {done.rules} ({added} added, {done.repaired} repaired).",
        unread
        and f"Much of {plural(unread, 'file')} went unread; `learn review` has a model read more.",
        titles and f"Hooks and skill: {titles}.",
        done.recurring and "\nWhat recurs most:",
        *(
            f"  {each.strikes}× {shorten(collapse(each.title or each.text), _WIDTH)} ({each.id})"
            for each in done.recurring
        ),
        f"\nNext: {next_step(done)}",
    ]
    return "\n".join(str(line) for line in lines if line)


def next_step(done: Adopted) -> str:
    if not (done.lessons or done.results):
        return (
            "no write-up is in the usual places, such as docs/postmortems or docs/solutions. "
            "Name one: `learn PATH`."
        )
    if not done.installed:
        return "no agent was found. `learn install --agent claude` or `codex` has one told in time."
    client = f"--with {done.installed[0]}"
    own = sum(len(each.findings.antipatterns) for each in done.results)
    # Most of the failures may have come by import, where no review of a write-up reaches them.
    if done.unguarded > 2 * own * bool(done.unreviewed):
        failures = plural(done.unguarded, "failure")
        guard = f"`learn review --unguarded {client}` has your agent write guards for {failures}."
        # First, since the most repeated are guarded first, and a parted lesson keeps one guard.
        check = f"`learn review --repeats {client}` checks what really recurs.\nThen: "
        return check * bool(done.recurring) + guard
    if done.unreviewed:
        write_ups = plural(done.unreviewed, "write-up")
        return (
            f"`learn review --all {client}` has your agent improve {write_ups}, and write guards."
        )
    return "`learn report` shows what to fix this week."


def plan_json(plan: Plan, root: Path) -> dict[str, Any]:
    return {
        "write_ups": [each.slug for each in plan.write_ups],
        "imports": [_shown(path, root) for path in (*plan.knowledge, *plan.stores)],
        "repairs": plan.repairs,
        "agents": list(plan.agents),
    }


def outcome_json(done: Adopted) -> dict[str, Any]:
    kept = ("imported", "repaired", "installed", "lessons", "errors")
    return {
        "totals": totals_json(done.results),
        **{name: getattr(done, name) for name in kept},
        "notices": done.notices + done.remarks,
        "recurring": [each.as_json() for each in done.recurring],
        "next": next_step(done),
    }
