"""Write harness.json without switching off what Citadel's receipt keeps on."""

import json
import os
import shlex
from contextlib import suppress

from analyzer.base.errors import LearnError
from analyzer.base.files import read_bytes, write_bytes
from analyzer.base.project import HARNESS, Project
from analyzer.rules import receipt
from analyzer.rules.harness import Harness
from analyzer.rules.repeated_keys import RepeatedKeys


class HeldBackError(LearnError):
    """The change would have switched off or lost some of the user's rules, so it was not made."""

    def __init__(self, message: str, flags: str = "") -> None:
        super().__init__(message)
        self.flags = flags
        """What a command needs to get past it, with a space before."""


def save(old: Harness, text: str, checkout: str | None, *, dry_run: bool) -> list[str]:
    """Call it under the project's lock. Returns what the user must be told."""
    project = old.project
    state = Harness(project).receipt  # `old` may be a draft.
    if (repeated := RepeatedKeys(old)).hide_rules:
        raise HeldBackError(" ".join([*repeated.notices, "Until then the file is not changed."]))
    # Renewing a stale receipt would approve changes that are not ours, so it must be asked for.
    wanted = state == "fresh" or (state == "stale" and checkout is not None)
    command = receipt.find_citadel(checkout) if wanted else None
    if state == "fresh" and not command:
        raise _needs_citadel(project)
    if dry_run:
        return []
    if state == "fresh" and command:
        _write_and_renew(project, old.encode(text), command)
        return []
    # With a stale receipt Citadel's rules are off already, and ours need not wait for it.
    project.write(HARNESS, old.encode(text))
    failure = receipt.reconcile(project, command) if command else None
    if state == "none" or Harness(project).receipt == "fresh":
        return []
    return [
        *[f"Citadel could not renew its receipt ({failure})."] * bool(failure),
        f"`learn check` and our edit hook follow the new {HARNESS}. Citadel's own hook runs no "
        f"rule while its receipt is stale: run `{receipt.repair_command(project)}`.",
    ]


def _needs_citadel(project: Project) -> HeldBackError:
    cause = f"Changing {HARNESS} needs a new Citadel receipt, and `citadel` is not on PATH."
    if not receipt.has_script(project):
        return HeldBackError(f"{cause} Put it there or pass `--citadel DIR`.")
    flag = f"--citadel {shlex.quote(os.path.relpath(project.root / receipt.LOCAL))}"
    return HeldBackError(f"{cause} `{flag}` has the project's own script renew it.", f" {flag}")


def _write_and_renew(project: Project, data: bytes, command: list[str]) -> None:
    """A fresh receipt must stay so, or the user's rules and protected files would be off."""
    undo = _Undo(project)
    undo.remember(data)
    try:
        project.write(HARNESS, data)
        failure = receipt.reconcile(project, command)
        if not failure and Harness(project).receipt != "fresh":
            failure = "the receipt is still stale"
    except BaseException:
        recover(project)
        raise
    if failure:
        undo.restore()
        if Harness(project).receipt == "stale":  # Citadel wrote its receipt, and then failed.
            receipt.reconcile(project, command)
        raise HeldBackError(
            f"Citadel could not renew its receipt ({failure}), so {HARNESS} was put back as it was."
        )
    undo.forget()


def recover(project: Project) -> None:
    """Undo a write whose reconcile never happened because we were killed in between."""
    undo = _Undo(project)
    if undo.pending():
        if Harness(project).receipt == "stale":
            undo.restore()
    else:
        undo.forget()


class _Undo:
    def __init__(self, project: Project) -> None:
        self._target = project.path(HARNESS)
        self._path = project.private_folder / f"harness-undo-{project.tree_key}"

    def remember(self, new: bytes) -> None:
        old = read_bytes(self._target, HARNESS)
        write_bytes(self._path, json.dumps([old and old.hex(), new.hex()]).encode())

    def pending(self) -> bool:
        """Whether the file is still exactly what we wrote."""
        with suppress(OSError, ValueError):
            return bool(json.loads(self._path.read_bytes())[1] == self._target.read_bytes().hex())
        return False

    def restore(self) -> None:
        old = json.loads(self._path.read_bytes())[0]
        if old is None:
            self._target.unlink()
        else:
            write_bytes(self._target, bytes.fromhex(old))
        self.forget()

    def forget(self) -> None:
        if self._path.exists():  # In a sandbox's read-only home, even a missing file cannot go.
            self._path.unlink()
