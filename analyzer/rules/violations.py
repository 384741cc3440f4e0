"""What `learn check` found, in each output format."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from analyzer import __version__
from analyzer.rules.model import Violation


def as_text(violations: Sequence[Violation]) -> str:
    return "\n".join(
        f"{hit.path}:{hit.line}:{hit.column}: {rule.message} [{rule.name}]\n    {hit.text.strip()}"
        for hit, rule in violations
    )


def as_json(violations: Sequence[Violation]) -> list[dict[str, Any]]:
    return [
        {**hit._asdict(), "rule": rule.name, "message": rule.message} for hit, rule in violations
    ]


def as_github(violations: Sequence[Violation]) -> str:
    return "\n".join(
        f"::error file={_property(hit.path)},line={hit.line},col={hit.column},"
        f"title={_property(rule.name)}::{_data(rule.message)}"
        for hit, rule in violations
    )


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def as_sarif(violations: Sequence[Violation], timeouts: Sequence[str]) -> dict[str, Any]:
    messages = {rule.name: rule.message for _, rule in violations}
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in messages.items()]
    notifications = [{"level": "error", "message": {"text": text}} for text in timeouts]
    run = {
        "tool": {"driver": {"name": "learn", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {"executionSuccessful": not timeouts, "toolExecutionNotifications": notifications}
        ],
        "results": [_sarif_result(violation) for violation in violations],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _sarif_result(violation: Violation) -> dict[str, Any]:
    hit, rule = violation
    place = {
        "artifactLocation": {
            "uri": quote(hit.path, errors="surrogateescape"),
            "uriBaseId": "%SRCROOT%",
        },
        "region": {"startLine": hit.line, "startColumn": hit.column, "snippet": {"text": hit.text}},
    }
    return {
        "ruleId": rule.name,
        "level": "error",
        "message": {"text": rule.message},
        "locations": [{"physicalLocation": place}],
    }
