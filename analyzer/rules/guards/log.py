"""guards.jsonl, which is committed, and the private count of what each guard has done."""

from collections.abc import Iterable

from analyzer.base import limits
from analyzer.base.files import read_bytes
from analyzer.base.jsonl import parse_rows
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.rules.guards.model import STATES, Guard, Tally

GUARDS = f"{KNOWLEDGE}/guards.jsonl"
_TALLIES = "told"


class GuardLog:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.notices: list[str] = []
        self._data = read_bytes(project.path(GUARDS), GUARDS, limits.IMPORT_BYTES) or b""
        self._rows: dict[str, list[Guard]] = {}
        for guard in parse_rows(self._data, GUARDS, Guard.from_json, self.notices):
            self._rows.setdefault(guard.id, []).append(guard)
        self.guards = {id: _latest(rows) for id, rows in self._rows.items()}

    def place(self, guard: Guard) -> str:
        at = max(0, self._data.rfind(guard.id.encode()))
        line = self._data.count(b"\n", 0, at) + 1
        return f"{GUARDS}:{line}"

    def before_withdrawal(self, campaign: str) -> list[Guard]:
        own = (each for each in self.guards.values() if each.campaign == campaign)
        gone = (self._rows[each.id] for each in own if each.state == "withdrawn")
        earlier = ([each for each in rows if each.state != "withdrawn"] for rows in gone)
        return [_latest(rows) for rows in earlier if rows]

    def note(self, guards: Iterable[Guard]) -> None:
        """Record what is news, so that saying it again adds nothing. Hold the project's lock."""
        rows = []
        for guard in guards:
            known = self.guards.get(guard.id)
            if known:
                guard = guard._replace(created=known.created, revision=known.revision)
            if guard != known:
                self.guards[guard.id] = guard = guard._replace(revision=guard.revision + 1)
                self._rows.setdefault(guard.id, []).append(guard)
                rows.append({key: value for key, value in guard.as_json().items() if value})
        self._project.append(GUARDS, rows)


def _latest(rows: list[Guard]) -> Guard:
    """By revision and not by position: a union merge interleaves two branches' lines."""
    if len(rows) == 1:
        return rows[0]
    last, *others = sorted(rows, key=_precedence, reverse=True)
    # Each branch may have given it a lesson.
    more = [id for each in others if each.revision == last.revision for id in each.lessons]
    return last._replace(lessons=tuple(dict.fromkeys((*last.lessons, *more))))


def _precedence(guard: Guard) -> tuple[object, ...]:
    return guard.revision, STATES.index(guard.state), guard


def tallies(project: Project) -> dict[str, Tally]:
    """By the id of a guard or a lesson, or the name of a rule."""
    counted = project.private(_TALLIES).items()
    return {id: Tally(*each) for id, each in counted if isinstance(each, list) and len(each) == 3}


def count(project: Project, added: dict[str, Tally]) -> None:
    if added:
        known = tallies(project)
        sums = {
            id: list(map(sum, zip(known.get(id, Tally()), each, strict=True)))
            for id, each in added.items()
        }
        project.save_private(_TALLIES, {**known, **sums})


def forgive(project: Project, ids: Iterable[str]) -> None:
    """A person still wants these to stop, so their overrides count from nothing."""
    known = tallies(project)
    if reset := {id: Tally(known[id].told) for id in ids if id in known}:
        project.save_private(_TALLIES, known | reset)
