"""SARIF 2.1.0, with everything that GitHub's code scanning asks of it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any
from urllib.parse import quote

from analyzer import __version__
from analyzer.base.evidence import fingerprint
from analyzer.rules.model import HarnessRule, Violation

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_DESCRIPTION_CHARS = 1024


def as_sarif(violations: Sequence[Violation], failures: Sequence[str]) -> dict[str, Any]:
    """`failures` say why the check is incomplete."""
    # GitHub shows one description for an id, and two projects may each have a rule of one name.
    ids: dict[HarnessRule, str] = {}
    names = Counter(rule.name for rule in {each.rule for each in violations})
    for rule in (each.rule for each in violations):
        ids[rule] = rule.name + f"-{fingerprint(*rule)[:6]}" * (names[rule.name] > 1)
    index = {rule: at for at, rule in enumerate(ids)}
    results, seen = [], Counter[str]()
    for violation in violations:
        hit, rule, _ = violation
        # Without the line's number, so that an alert stays the same one when its code moves.
        digest = fingerprint(rule.name, hit.path, "".join(hit.text.split()))
        seen[digest] += 1
        results.append(
            {
                "ruleId": ids[rule],
                "ruleIndex": index[rule],
                "level": "error",
                "message": _message(rule.message),
                "locations": [{"physicalLocation": _place(violation)}],
                "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[digest]}"},
            }
        )
    notifications = [{"level": "error", "message": _message(text)} for text in failures]
    rules = [_descriptor(rule, id) for rule, id in ids.items()]
    run = {
        "tool": {"driver": {"name": "learn", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": notifications}
        ],
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _descriptor(rule: HarnessRule, id: str) -> dict[str, Any]:
    allow = f"To allow one place, add the comment `learn-allow: {rule.name}`."
    return {
        "id": id,
        "shortDescription": _message(rule.message),
        "fullDescription": _message(rule.message),
        "help": {"text": _braced(f"{rule.message}\n\n{allow}")},
    }


def _place(violation: Violation) -> dict[str, Any]:
    hit, _, end = violation
    return {
        "artifactLocation": {
            "uri": quote(hit.path, errors="surrogateescape"),
            "uriBaseId": "%SRCROOT%",
        },
        "region": {
            "startLine": hit.line,
            "startColumn": hit.column,
            "endLine": end.line,
            "endColumn": end.column,
            "snippet": {"text": hit.text},
        },
    }


def _message(text: str) -> dict[str, str]:
    if len(_braced(text)) <= _DESCRIPTION_CHARS:
        return {"text": _braced(text)}
    # Cut before doubling, or half of a pair could be left.
    lengths = accumulate(1 + (char in "{}") for char in text)
    return {"text": _braced(text[: bisect_left(list(lengths), _DESCRIPTION_CHARS)]) + "…"}


def _braced(text: str) -> str:
    """In SARIF a single brace is a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")
