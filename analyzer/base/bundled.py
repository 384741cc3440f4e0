"""The data that ships in rules/."""

import json
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from analyzer.base.cache import cached
from analyzer.base.secrets import Secrets, SecretShape
from analyzer.base.yaml_text import load_yaml


def read_data(name: str, package: str = "analyzer.builtin_rules") -> str:
    # importlib.resources would take longer to load than a campaign takes to render.
    return Path(import_module(package).__path__[0], name).read_text(encoding="utf-8")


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
    if error.validator in ("maxItems", "maxLength"):
        message += f": {error.validator_value} at most"
    return message if len(message) < 240 else f"{message[:80]}…{message[-140:]}"


def read_yaml(name: str) -> Any:
    return load_yaml(read_data(name), name)


@cache
def secrets() -> Secrets:
    return cached(
        "secrets", None, lambda: Secrets([SecretShape(**s) for s in read_yaml("secrets.yaml")])
    )
