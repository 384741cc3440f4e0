"""What `learn check` found, as text, JSON and GitHub's annotations."""

from collections.abc import Sequence
from typing import Any

from analyzer.rules.model import Violation


def under(folder: str, violations: Sequence[Violation]) -> list[Violation]:
    """With paths from the repository's root, which is where a code host looks for them."""
    return [v._replace(hit=v.hit._replace(path=folder + v.hit.path)) for v in violations]


def as_text(violations: Sequence[Violation]) -> str:
    return "\n".join(
        f"{hit.path}:{hit.line}:{hit.column}: {rule.message} [{rule.name}]\n    {hit.text.strip()}"
        for hit, rule, _ in violations
    )


def as_json(violations: Sequence[Violation]) -> list[dict[str, Any]]:
    return [
        {**hit._asdict(), "rule": rule.name, "message": rule.message} for hit, rule, _ in violations
    ]


def as_github(violations: Sequence[Violation]) -> str:
    return "\n".join(
        f"::error file={_property(hit.path)},line={hit.line},col={hit.column},"
        f"title={_property(rule.name)}::{_data(rule.message)}"
        for hit, rule, _ in violations
    )


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
