"""What we say when the agent has written a file."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from analyzer.agent.message import MESSAGE_CHARS, Note
from analyzer.agent.telling import Notes, guard_notes, tell
from analyzer.agent.triage import Work
from analyzer.agent.turn import Turn
from analyzer.base import bundled
from analyzer.base.config import read_config
from analyzer.base.errors import LearnError
from analyzer.base.evidence import fingerprint
from analyzer.base.project import HARNESS
from analyzer.base.worktree import is_ours
from analyzer.campaigns.places import place_of
from analyzer.jsregex.glance import could_cover, could_match
from analyzer.rules.enforce import Enforcer
from analyzer.rules.guards.matching import covers, edit_hits
from analyzer.rules.guards.model import Guard
from analyzer.rules.harness import Harness
from analyzer.rules.log import RuleLog
from analyzer.rules.model import Violation
from analyzer.store.guarded import lesson_of_rule
from analyzer.store.store import Store
from analyzer.text.overrides import overrides_instructions
from analyzer.text.prose import shorten

if TYPE_CHECKING:
    from analyzer.run.pipeline import Run


def files_written(turn: Turn, store: Store, work: Work) -> str:
    edits = [each for each in work.edits if not is_ours(each[0])]
    listed = read_config(turn.project).get("sources", []) if not turn.problems else []
    # A campaign is edited at each step of its work. It is learned when it is finished.
    write_ups = [path for path, *_ in edits if place_of(path, listed) not in ("", "campaign")]
    learned = _learn(turn, write_ups) if write_ups and turn.is_on("write_up") else None
    code = [each for each in edits if each[0] not in write_ups and turn.is_on("edit")]
    notes = (
        group for path, text, lines in code for group in _mistakes(turn, store, path, text, lines)
    )
    paths = shorten(", ".join(path for path, *_ in code), 150)
    said = tell(turn, f"learn: the text just written to {paths} meets a known mistake:", notes)
    # One patch may write both. A mistake cannot wait, so the summary gets the room that is left.
    summary = learned and _summary(learned, MESSAGE_CHARS - len(said and f"{said}\n\n"))
    if not summary or fingerprint(summary) in turn.session:
        return said
    turn.session.remember(fingerprint(summary))
    return f"{said}\n\n{summary}".lstrip()


def _mistakes(turn: Turn, store: Store, path: str, text: str, lines: set[int]) -> Iterator[Notes]:
    def fires(guard: Guard) -> bool:
        likely = could_match(guard.files, path) and could_match(guard.pattern, text)
        return likely and covers(guard, path) and any(edit_hits(guard, path, text, lines))

    try:
        harness = Harness(turn.project)
    except LearnError as error:
        turn.problems.append(str(error))
    else:
        named = (r._replace(name=r.name or f"rule-{at}") for at, r in enumerate(harness.rules, 1))
        likely = [
            r for r in named if could_cover(r.file_pattern, path) and could_match(r.pattern, text)
        ]
        enforcer = Enforcer(likely, lambda: RuleLog(turn.project).patterns_for_code())
        for violation in enforcer.violations(enforcer.covering(path), path, text, lines):
            yield [_rule_note(store, violation, harness.text)]
        turn.problems += enforcer.timeouts
    yield from (notes for _, notes in guard_notes(turn, store, "edit", fires))


def _rule_note(store: Store, violation: Violation, harness_text: str) -> Note:
    hit, rule = violation.hit, violation.rule
    logged = (each.rule for each in RuleLog(store.project).records.values())
    learned = next((each for each in logged if each.name == rule.name and each.evidence), None)
    wrong = f"Line {hit.line}: {shorten(bundled.secrets().redact(hit.text.strip()), 100)}"
    if not learned:
        line = harness_text.count("\n", 0, max(0, harness_text.find(f'"{rule.name}"'))) + 1
        return Note(rule.name, wrong, rule.message, f"rule {rule.name} in {HARNESS}:{line}")
    lesson = lesson_of_rule(store, learned)
    cure = (lesson and lesson.corrected and lesson.solution) or rule.message
    place = lesson.place if lesson else learned.evidence[0].place
    source = f"rule {rule.name}, learned at {place}" + (f", {lesson.id}" if lesson else "")
    return Note(rule.name, wrong, cure, source, guard=lesson.id if lesson else "")


def _learn(turn: Turn, paths: Sequence[str]) -> "Run | None":
    from analyzer.campaigns.discover import WriteUps
    from analyzer.run import pipeline

    project = turn.project
    known = WriteUps(project, 1)
    turn.problems += (known.unreadable[path] for path in paths if path in known.unreadable)
    # Its place only says that it may be one.
    if not (targets := [str(project.root / path) for path in paths if path in known.sources]):
        return None
    return pipeline.run(
        project, pipeline.Options(targets, hold_rules=not turn.auto_rules, unasked=True, jobs=1)
    )


def _summary(done: "Run", room: int) -> str:
    """Of the first write-up. Empty if not even the advice fits."""
    from analyzer.run.summary import summary

    if not done.results:
        return ""
    result, lines = done.results[0], list[str]()
    waiting = any(rule.status in ("pending", "suggested") for rule in result.rules)
    advice = [
        f"A review is worthwhile once it is finished: `learn review {result.slug}` finds what "
        "extraction cannot, and gives its failures guards.",
        *["Accept a rule or guard only when the user asks for it."] * waiting,
    ]
    told = [*summary(result).split("\n")[:-1], *filter(None, [done.error]), *result.notices]
    for line in (each for each in told if not overrides_instructions(each)):
        if len("\n".join([*lines, line, *advice])) <= room:
            lines.append(line)
    text = "\n".join([*lines, *advice])
    return text if len(text) <= room else ""
