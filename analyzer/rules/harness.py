""".claude/harness.json. It is the user's: we change `qualityRules.custom` and no other byte."""

import json
from contextlib import suppress
from typing import Any, NoReturn

from analyzer.base import bundled, json_splice
from analyzer.base.encoding import Saved
from analyzer.base.errors import LearnError
from analyzer.base.files import read_bytes, write_bytes
from analyzer.base.project import HARNESS, Project
from analyzer.rules import receipt
from analyzer.rules.model import HarnessRule

CUSTOM = ("qualityRules", "custom")
KEYS = ("name", "pattern", "filePattern", "message")


class MalformedHarnessError(LearnError):
    pass


class HeldBackError(LearnError):
    """The change would have switched off the user's rules, so it was not made."""


class Harness:
    def __init__(self, project: Project) -> None:
        self._project = project
        try:
            self._saved = project.read(HARNESS)
            self.text = self._saved.text if self._saved else "{}\n"
            self.config = json.loads(self.text, parse_constant=_refuse_constant)
        except json.JSONDecodeError as error:
            _malformed(
                f"is not valid JSON (line {error.lineno}, column {error.colno}: {error.msg})"
            )
        except (ValueError, RecursionError) as error:
            _malformed(f"is not valid JSON ({error})")
        except LearnError as error:
            raise MalformedHarnessError(str(error)) from None
        rules = self.config.get("qualityRules", {}) if isinstance(self.config, dict) else None
        custom = rules.get("custom", []) if isinstance(rules, dict) else None
        # The schema is slow to load, so it is only asked to explain what a glance finds wrong.
        if not isinstance(custom, list) and (
            errors := bundled.schema_errors(self.config, "harness")
        ):
            _malformed(f"has the wrong shape ({errors[0]})")
        self.rules = [_rule(entry) for entry in custom or ()]

    @property
    def exists(self) -> bool:
        return self._saved is not None

    @property
    def void_reason(self) -> str | None:
        """Why Citadel ignores the whole file, if it does."""
        if self._saved and (self._saved.bom or self._saved.encoding.startswith("utf-16")):
            return f"{HARNESS} is not plain UTF-8 (it has a byte order mark or is UTF-16)"
        if "schemaVersion" in self.config:
            faults = bundled.schema_errors(self.config, "citadel-v2")
            return f"{HARNESS} is not a valid version 2 config ({faults[0]})" if faults else None
        return None

    @property
    def receipt(self) -> str:
        return receipt.receipt_state(self._project, self.config if self.exists else None)

    def with_rules(self, rules: list[HarnessRule]) -> str:
        text = self.text
        for rule in rules:
            text = json_splice.append(text, CUSTOM, dict(zip(KEYS, rule, strict=True)))
        return text

    def without(self, positions: list[int]) -> str:
        text = self.text
        for position in sorted(positions, reverse=True):
            text = json_splice.remove(text, (*CUSTOM, position))
        return text

    def replacing(self, rules: dict[int, HarnessRule]) -> str:
        text = self.text
        for position, rule in rules.items():
            for key, old, new in zip(KEYS, self.rules[position], rule, strict=True):
                text = json_splice.put(text, (*CUSTOM, position, key), new) if new != old else text
        return text

    def save(self, text: str, citadel_checkout: str | None, *, dry_run: bool = False) -> None:
        """Write the new text, under the project's lock, and keep Citadel's receipt fresh."""
        state = self.receipt
        if state == "stale":
            raise HeldBackError(
                f"Citadel's receipt is already stale, so {HARNESS} was not changed. "
                f"Run `{receipt.RECONCILE}`."
            )
        command = receipt.find_citadel(citadel_checkout) if state == "fresh" else []
        if command is None:
            raise HeldBackError(
                f"Changing {HARNESS} needs a new Citadel receipt, and `citadel` is not on PATH. "
                "Put it there or pass `--citadel DIR`."
            )
        if dry_run:
            return
        data = (self._saved or Saved("")).encode(text)
        if not command:
            self._project.write(HARNESS, data)
            return
        _Undo(self._project).remember(data)
        try:
            self._project.write(HARNESS, data)
            failure = receipt.reconcile(self._project, command)
            if not failure and receipt.receipt_state(self._project, json.loads(text)) != "fresh":
                failure = "the receipt is still stale"
        except BaseException:
            recover(self._project)
            raise
        if failure:
            _Undo(self._project).restore()
            if self.receipt == "stale":  # Citadel wrote its receipt and then reported a failure.
                receipt.reconcile(self._project, command)
            raise HeldBackError(
                f"`{receipt.RECONCILE}` failed ({failure}), so {HARNESS} was put back as it was."
            )
        _Undo(self._project).forget()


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


def _rule(entry: Any) -> HarnessRule:
    values = (entry.get(key) if isinstance(entry, dict) else None for key in KEYS)
    return HarnessRule(*(value if isinstance(value, str) else "" for value in values))


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def _malformed(cause: str) -> NoReturn:
    raise MalformedHarnessError(f"{HARNESS} {cause}. It was not changed; mend it and run again.")
