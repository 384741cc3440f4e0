"""The data that ships in rules/, and the project's additions to it."""

import json
from functools import cache
from typing import Any

from analyzer.base.cache import cached
from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.base.secrets import Secrets, Shape
from analyzer.base.yaml_text import load_yaml
from analyzer.rules.model import Hazard
from analyzer.text.vocabulary import Vocabulary

CONFIG = ".planning/learn.yaml"


def read_data(name: str) -> str:
    from importlib.resources import files

    return files("analyzer.builtin_rules").joinpath(name).read_text(encoding="utf-8")


def schema_errors(value: object, schema: str) -> list[str]:
    """Each fault with its place, such as `rules[0].pattern: …`."""
    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(json.loads(read_data(f"{schema}.schema.json")))
    return [
        f"{error.json_path.removeprefix('$').removeprefix('.') or 'top level'}: {_brief(error)}"
        for error in sorted(validator.iter_errors(value), key=lambda error: error.json_path)
    ]


def _brief(error: Any) -> str:
    message: str = error.message
    return message if len(message) < 240 else f"{message[:80]}…{message[-140:]}"


def _yaml(name: str) -> Any:
    return load_yaml(read_data(name), name)


@cache
def secrets() -> Secrets:
    return cached("secrets", None, lambda: Secrets([Shape(**s) for s in _yaml("secrets.yaml")]))


@cache
def hazards() -> list[Hazard]:
    def build() -> list[Hazard]:
        rows = _yaml("hazards.yaml")
        return [Hazard(**{"phrases": [], **row, "severe": "severe" in row}) for row in rows]

    return cached("hazards", None, build)


def config_text(project: Project) -> str:
    return project.read_text(CONFIG) or ""


def vocabulary(config: str = "") -> Vocabulary:
    def build() -> Vocabulary:
        tables = cached("vocabulary-tables", None, lambda: _yaml("vocabulary.yaml"))
        for table, additions in _additions(config, tables).items():
            for key, phrases in additions.items():
                # Last in the table, so that the project's meaning of a name wins.
                tables[table][key] = tables[table].pop(key) + phrases
        return Vocabulary(**tables)

    return cached("vocabulary-extended" if config else "vocabulary", config, build)


def _additions(config: str, known: dict[str, Any]) -> dict[str, dict[str, list[str]]]:
    additions: dict[str, Any] = (load_yaml(config, CONFIG) if config else None) or {}
    if additions and (errors := schema_errors(additions, "config")):
        raise LearnError(f"{CONFIG}: {'; '.join(errors[:3])}. See docs/configuration.md.")
    for table, lists in additions.items():
        for key in lists.keys() - known[table].keys():
            raise LearnError(f"{CONFIG}: {table} has no `{key}`. Use {', '.join(known[table])}.")
    return additions
