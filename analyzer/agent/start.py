"""What an agent knows from its first turn."""

import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from analyzer.agent.turn import Turn
from analyzer.campaigns.discover import WriteUps
from analyzer.store import recall
from analyzer.store.loaded import loaded_text
from analyzer.store.store import Store
from analyzer.store.unlearned import unlearned
from analyzer.text.overrides import overrides_instructions

_ACTIVE_CAMPAIGNS, _NAMED = 3, 3


def session_started(turn: Turn, store: Store) -> str:
    _put_on_path()
    if turn.event.get("source") != "resume":
        turn.session.start_afresh()
    if not turn.is_on("start"):
        return ""
    write_ups = WriteUps(turn.project, 1)
    said = _loaded(turn, store, _work_in_hand(write_ups))
    if slugs := [each.slug for each in unlearned(store, write_ups)]:
        named = [slug for slug in slugs if not overrides_instructions(slug.replace("-", " "))][
            :_NAMED
        ]
        more = f" and {len(slugs) - len(named)} more" * (len(slugs) > len(named))
        said += f"\n\nNot learned yet: {', '.join(named)}{more}. `learn --all` learns them."
    return said.strip()


def subagent_started(turn: Turn, store: Store) -> str:
    return _loaded(turn, store, [])


def _loaded(turn: Turn, store: Store, tasks: Sequence[str]) -> str:
    groups = recall.at_start(store, tasks)
    turn.session.remember(*(f"loaded {each.id}" for group in groups for each in group))
    return loaded_text(groups, turn.project.name, in_brief=True) if groups else ""


def _work_in_hand(write_ups: WriteUps) -> list[str]:
    root = write_ups.project.root
    unfinished = [each.main for each in write_ups.campaigns if not each.finished]
    unfinished.sort(key=lambda each: (root / each.path).stat().st_mtime, reverse=True)
    active = [each for each in unfinished if "active" in (each.status or "").lower()] or unfinished
    return [
        " ".join((each.title, each.direction, *each.scope)) for each in active[:_ACTIVE_CAMPAIGNS]
    ]


def _put_on_path() -> None:
    """Claude Code can remember a permission for `learn …`, and cannot for a variable or a pipe."""
    program = Path(sys.argv[0]).absolute()
    if (target := os.environ.get("CLAUDE_ENV_FILE")) and program.stem == "learn":
        with suppress(OSError), Path(target).open("a", encoding="utf-8") as file:
            file.write(f'export PATH="$PATH":{shlex.quote(str(program.parent))}\n')
