""".claude/harness.json. It is the user's: we change `qualityRules.custom` and no other byte."""

import json
from typing import Any, NoReturn

from analyzer.base import bundled, json_splice
from analyzer.base.encoding import Saved
from analyzer.base.errors import LearnError
from analyzer.base.project import HARNESS, Project
from analyzer.rules import receipt
from analyzer.rules.model import HarnessRule

CUSTOM = ("qualityRules", "custom")
KEYS = ("name", "pattern", "filePattern", "message")


class Harness:
    def __init__(self, project: Project, text: str | None = None) -> None:
        """With `text`, a draft of the file."""
        self.project = project
        try:
            self._saved = project.read(HARNESS)
            self.text = text or (self._saved.text if self._saved else "{}\n")
            self.config = json.loads(self.text, parse_constant=_refuse_constant)
        except json.JSONDecodeError as error:
            _malformed(
                f"is not valid JSON (line {error.lineno}, column {error.colno}: {error.msg})"
            )
        except (ValueError, RecursionError) as error:
            _malformed(f"is not valid JSON ({error})")
        rules = self.config.get("qualityRules", {}) if isinstance(self.config, dict) else None
        custom = rules.get("custom", []) if isinstance(rules, dict) else None
        # The schema is slow to load, so it is only asked to explain what a glance finds wrong.
        if not isinstance(custom, list) and (
            errors := bundled.schema_errors(self.config, "harness")
        ):
            _malformed(f"has the wrong shape ({errors[0]})")
        self.entries: list[Any] = custom or []
        self.rules = [_rule(entry) for entry in self.entries]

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
        return receipt.receipt_state(self.project, self.config if self.exists else None)

    def holding(self, rules: list[HarnessRule]) -> str:
        """`rules` are its own in their order, perhaps changed, and then the new ones."""
        text = self.replacing(dict(enumerate(rules[: len(self.rules)])))
        for rule in rules[len(self.rules) :]:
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

    def encode(self, text: str) -> bytes:
        return (self._saved or Saved("")).encode(text)


def _rule(entry: Any) -> HarnessRule:
    values = (entry.get(key) if isinstance(entry, dict) else None for key in KEYS)
    return HarnessRule(*(value if isinstance(value, str) else "" for value in values))


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def _malformed(cause: str) -> NoReturn:
    raise LearnError(f"{HARNESS} {cause}. It was not changed; mend it and run again.")
