"""From lessons and guards to the one message of a turn: new, few, and counted."""

from collections.abc import Callable, Iterable, Iterator

from analyzer.agent.message import MOST_NOTES, Note, message, note_of
from analyzer.agent.turn import Turn
from analyzer.rules.guards.log import GuardLog, count
from analyzer.rules.guards.model import Guard, Tally
from analyzer.store.model import Learning
from analyzer.store.recall import contested
from analyzer.store.store import Store

Notes = list[Note]
"""A lesson with its opposites, the newest first."""


def lesson_notes(store: Store, lessons: Iterable[Learning]) -> Iterator[Notes]:
    for group in (contested(store, each) for each in lessons):
        yield [note_of(each, older=each is not group[0]) for each in group]


def guard_notes(
    turn: Turn, store: Store, moment: str, fires: Callable[[Guard], bool]
) -> Iterator[tuple[Guard, Notes]]:
    """Of the active guards that fire; those that stop come first."""
    log = GuardLog(turn.project)
    turn.problems += log.notices
    for guard in sorted(log.guards.values(), key=lambda each: not each.stop):
        if guard.on != moment or guard.state != "active":
            continue
        try:
            if not fires(guard):
                continue
        except (ValueError, TimeoutError) as error:
            turn.problems.append(
                f"The guard {guard.id} cannot run: {error}. See `learn rules doctor`."
            )
            continue
        from analyzer.store.guarded import lessons_of
        from analyzer.text.overrides import overrides_instructions

        lessons = lessons_of(store, guard)
        own = "" if overrides_instructions(guard.message) else guard.message
        if lessons is None and own:
            yield (
                guard,
                [Note(guard.id, own, "", f"{guard.id}, {log.place(guard)}", guard=guard.id)],
            )
        for lesson, notes in zip(lessons or (), lesson_notes(store, lessons or ()), strict=False):
            # The guard's own words fit the moment best, unless a person has corrected the lesson.
            cure = own if own and not lesson.corrected else None
            yield (
                guard,
                [
                    n._replace(guard=guard.id, cure=cure or n.cure) if n.key == lesson.id else n
                    for n in notes
                ],
            )


def tell(
    turn: Turn, opening: str, groups: Iterable[Notes], closing: str = "", *, again: bool = False
) -> str:
    """With `again`, also what the agent has been told before."""
    chosen: dict[str, Note] = {}
    for group in groups:
        new = [
            each
            for each in group
            if each.key not in chosen and (again or each.key not in turn.session)
        ]
        if new and (not chosen or len(chosen) + len(group) <= MOST_NOTES):
            chosen |= {each.key: each for each in group[:MOST_NOTES]}
        if len(chosen) >= MOST_NOTES:
            break
    if not chosen:
        return ""
    turn.session.remember(*chosen)
    spoke = {id for each in chosen.values() for id in (each.key, each.guard) if id}
    count(turn.project, dict.fromkeys(spoke, Tally(told=1)))
    return message(opening, list(chosen.values()), closing)
