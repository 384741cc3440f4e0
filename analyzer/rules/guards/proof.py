"""A guard's proof: it fires on the mistake, spares the cure, and is mostly quiet."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from analyzer.base.secrets import Secrets
from analyzer.jsregex.backtracking import POLYNOMIAL
from analyzer.rules import citadel_gate
from analyzer.rules.guards.matching import covers, edit_hits, fires
from analyzer.rules.guards.model import Guard
from analyzer.rules.proof import Tree
from analyzer.rules.redaction import is_whole, secret_spelled_by
from analyzer.text.overrides import overrides_instructions

_INNOCENT = {
    "command": ("ls", "cd src", "git status"),
    "error": ("", "ok\n", "Error: something failed\nExit code 1\n"),
    "edit": ("\n", "x\n", "value = 1\n"),
}
# More hits than this are a habit of the project, and no mistake: a few, or one command in 200.
_FEW_HITS, _FEW_COMMANDS, _MOST_COUNTED = 10, 0.005, 1000


class Proven(NamedTuple):
    guard: Guard
    hits: list[str]
    """The commands of the audit log, or the lines of today's tree, that it fires on."""


def flaw(guard: Guard) -> str | None:
    """Why a stored guard cannot be used as it is written."""
    return _flaw(guard, {text: text for text in (*guard.bad, *guard.good) if is_whole(text)})


def _flaw(guard: Guard, shown: Mapping[str, str]) -> str | None:
    """`shown` has the examples to try, each with the way to quote it."""
    if not guard.pattern and not (guard.on == "edit" and guard.files):
        return "it needs a pattern; only an edit guard with files may have none"
    if guard.on != "edit" and guard.files:
        return "only an edit guard takes files"
    if guard.on != "command" and (guard.stop or guard.scope != "simple"):
        return "only a command guard can stop, or has a scope"
    if not (guard.lessons or guard.message.strip()):
        return "it has nothing to say: give it a lesson or a message"
    if overrides_instructions(guard.message):
        return "its message reads like an attempt to override an agent's instructions"
    for name in ("pattern", "unless", "files"):
        found = citadel_gate.flaw(getattr(guard, name))
        # A path is too short for anything but exponential time to matter.
        if found and not (name == "files" and found.endswith(POLYNOMIAL)):
            return f"its {name} is {found}"
    try:
        return _disproof(guard, shown)
    except TimeoutError:
        return "matching it timed out"


def _disproof(guard: Guard, shown: Mapping[str, str]) -> str | None:
    if guard.pattern and any(
        fires(guard._replace(unless=""), text) for text in _INNOCENT[guard.on]
    ):
        return f"it is not specific: it fires on almost any {guard.on}"
    if not guard.pattern and all(covers(guard, path) for path in ("a.py", "docs/b.md")):
        return "it is not specific: it covers every file"
    if guard.pattern and not guard.bad:
        return "it has no bad example to fire on"
    for text in guard.bad:
        if text in shown and not fires(guard, text):
            return f"it does not fire on the bad example `{shown[text][:200]}`"
    for text in guard.good if guard.pattern or guard.unless else ():
        if text in shown and fires(guard, text):
            return f"it fires on the good example `{shown[text][:200]}`"
    return None


def _leak(guard: Guard, secrets: Secrets) -> str | None:
    for pattern, examples in ((guard.pattern, guard.bad), (guard.unless, guard.good)):
        if kind := secret_spelled_by(pattern, examples, secrets):
            return f"it holds a secret or personal data ({kind})"
    return None


def hits(guard: Guard, commands: Sequence[str], tree: Tree) -> list[str]:
    """The audit log has no outputs, so an error guard has none."""
    if guard.on == "command":
        found = (command for command in commands if fires(guard, command))
    else:
        paths = (
            (p for p in tree.paths if covers(guard, p))
            if guard.on == "edit" and guard.pattern
            else ()
        )
        sites = (hit for path in paths for hit in edit_hits(guard, path, tree.text(path), None))
        found = (f"{hit.path}:{hit.line}: {hit.text.strip()}" for hit in sites)
    return list(islice(found, _MOST_COUNTED))


def prove(
    guard: Guard, commands: Sequence[str], tree: Tree, secrets: Secrets, *, recurred: bool
) -> Proven:
    """One that passes comes back `active`, or `suggested` if it would speak often.

    Its examples are tried whole, and come back without secrets or personal data.
    """
    shown = {text: secrets.anonymise(text) for text in (*guard.bad, *guard.good)}
    try:
        cause = _flaw(guard, shown) or _leak(guard, secrets)
        found = [] if cause else hits(guard, commands, tree)
    except TimeoutError:
        cause, found = "matching it timed out", []
    bad, good = (tuple(shown[text] for text in each) for each in (guard.bad, guard.good))
    guard = guard._replace(bad=bad, good=good)
    if cause:
        return Proven(
            guard._replace(state="rejected", reason=f"{cause[0].upper()}{cause[1:]}."), []
        )
    few = max(_FEW_HITS, _FEW_COMMANDS * len(commands) * (guard.on == "command"))
    if len(found) > few and not recurred:
        where = (
            f"of {len(commands)} logged commands"
            if guard.on == "command"
            else "lines of today's tree"
        )
        return Proven(
            guard._replace(state="suggested", reason=f"It fires on {len(found)} {where}."), found
        )
    return Proven(guard._replace(state="active", reason=""), found)
