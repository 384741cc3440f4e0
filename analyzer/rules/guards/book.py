"""Prove, list, accept and remove guards."""

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.base.tail import lines_backwards
from analyzer.base.worktree import WorkTree
from analyzer.campaigns.telemetry import AUDIT
from analyzer.campaigns.telemetry_entries import parse_entry
from analyzer.jsregex.globs import as_file_pattern
from analyzer.jsregex.samples import sample_text
from analyzer.jsregex.syntax import PatternError
from analyzer.rules import citadel_gate
from analyzer.rules.guards import proof
from analyzer.rules.guards.log import GuardLog, forgive, tallies
from analyzer.rules.guards.matching import covers, fires
from analyzer.rules.guards.model import WAITING, Guard, Tally

_AUDIT_LINES = 50_000
_SHOWN_HITS = 50


class ListedGuard(NamedTuple):
    guard: Guard
    hits: list[str]
    tally: Tally = Tally()
    problems: Sequence[str] = ()
    """Why it cannot speak."""

    @property
    def live(self) -> bool:
        return self.guard.state == "active" and not self.problems

    def as_json(self) -> dict[str, Any]:
        seen = {"hits": len(self.hits), "sites": self.hits[:_SHOWN_HITS]}
        health = {"live": self.live, "problems": self.problems}
        return self.guard.as_json() | seen | self.tally._asdict() | health


class GuardBook:
    """Whoever changes guards holds the project's lock."""

    def __init__(self, project: Project, *, dry_run: bool = False) -> None:
        self._project, self._dry_run = project, dry_run
        self._tree = WorkTree(project)
        self.log = GuardLog(project)
        self.notices = self.log.notices

    @cached_property
    def commands(self) -> list[str]:
        """What agents ran in this project, the newest first."""
        lines = islice(lines_backwards(self._project, AUDIT), _AUDIT_LINES)
        entries = filter(None, (parse_entry(line, AUDIT) for line in lines if '"Bash"' in line))
        run = (each.fields.get("target") for each in entries if each.fields.get("tool") == "Bash")
        return [each for each in run if isinstance(each, str)]

    def proven(self, guard: Guard, *, recurred: bool) -> ListedGuard:
        """Its files may be a glob. Its state is `rejected` if it fails."""
        secrets = bundled.secrets()
        if kind := secrets.kind_in(f"{guard.pattern}\n{guard.unless}\n{guard.message}"):
            refusal = f"It holds a secret or personal data ({kind})."
            return ListedGuard(guard._replace(state="rejected", reason=refusal), [])
        # Path.is_dir raises on a glob that is too long for the name of a file.
        folder = guard.files and os.path.isdir(self._project.root / guard.files)  # noqa: PTH112
        with suppress(PatternError):  # The proof meets the same fault, and names it.
            files = guard.files.rstrip("/") + "/**" if folder else guard.files
            guard = guard._replace(files=files and as_file_pattern(files))
        guard = guard._replace(created=date.today().isoformat())
        history = self._history(guard)
        guard, hits = proof.prove(guard, history, self._tree, secrets, recurred=recurred)
        return ListedGuard(guard, list(map(secrets.redact, hits)))

    def with_example(self, guard: Guard, quoted: Sequence[str]) -> Guard:
        """A bad example from its lesson's code, else from the audit log, else from the pattern."""
        if guard.bad or not guard.pattern or citadel_gate.flaw(guard.pattern):
            return guard
        with suppress(TimeoutError):
            real = next(
                (text for text in (*quoted, *self._history(guard)) if fires(guard, text)), None
            )
            if not real:
                self.notices.append(
                    "The bad example was made from the pattern; --bad gives a real one."
                )
            return guard._replace(bad=(real or sample_text(guard.pattern),))
        return guard

    def save(self, guards: Sequence[Guard]) -> None:
        if not self._dry_run:
            self.log.note(guards)

    @property
    def standing(self) -> list[Guard]:
        return [each for each in self.log.guards.values() if each.state in ("active", *WAITING)]

    def named(self, word: str) -> list[Guard]:
        """By its id or its pattern, or all of a campaign's or a lesson's."""
        own = [each for each in self.log.guards.values() if word in (each.id, each.pattern)]
        found = own or [each for each in self.standing if word in (each.campaign, *each.lessons)]
        return found if word else []

    def accept(self, guards: Sequence[Guard]) -> list[ListedGuard]:
        # The log is a file like any other, so what it holds is proven again.
        for guard in guards:
            if cause := proof.flaw(guard):
                raise LearnError(f"{guard.id} was not accepted: {cause}.")
        if not self._dry_run:
            forgive(self._project, (each.id for each in guards))
        return self.put(guards, "active")

    def put(self, guards: Sequence[Guard], state: str) -> list[ListedGuard]:
        changed = [each._replace(state=state, reason="") for each in dict.fromkeys(guards)]
        self.save(changed)
        return [ListedGuard(each, []) for each in changed]

    def reinstate(self, campaign: str) -> list[Guard]:
        """A forgotten campaign's guards, each in the state that it had."""
        back = self.log.before_withdrawal(campaign)
        self.save(back)
        return back

    def listing(self) -> list[ListedGuard]:
        counted, redact = tallies(self._project), bundled.secrets().redact
        listed = []
        for guard in (each for each in self.log.guards.values() if each.state != "withdrawn"):
            problems, hits = list(filter(None, [proof.flaw(guard)])), []
            if not problems and guard.state != "removed":
                try:
                    hits = list(map(redact, proof.hits(guard, self._history(guard), self._tree)))
                    if guard.files and not any(covers(guard, path) for path in self._tree.paths):
                        problems.append("its files cover no file in the project")
                except TimeoutError:
                    problems.append("matching it timed out")
            listed.append(ListedGuard(guard, hits, counted.get(guard.id, Tally()), problems))
        return listed

    def _history(self, guard: Guard) -> list[str]:
        return self.commands if guard.on == "command" else []
