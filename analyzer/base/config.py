"""The project's settings."""

from typing import Any

from analyzer.base.bundled import schema_errors
from analyzer.base.cache import cached
from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.base.yaml_text import load_yaml

CONFIG = ".planning/learn.yaml"
Config = dict[str, Any]


def read_config(project: Project) -> Config:
    """Checked against config.schema.json. Every scalar is text."""
    text = project.read_text(CONFIG)
    return cached(f"config-{project.tree_key}", text, lambda: _parsed(text)) if text else {}


def _parsed(text: str) -> Config:
    config: Config = load_yaml(text, CONFIG) or {}
    if config and (errors := schema_errors(config, "config")):
        raise LearnError(f"{CONFIG}: {'; '.join(errors[:3])}. See docs/configuration.md.")
    return config
