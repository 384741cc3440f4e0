"""rules.jsonl: each learned rule's evidence, examples and state."""

from collections.abc import Iterable
from typing import Any, get_args

from analyzer.base import limits
from analyzer.base.files import read_bytes
from analyzer.base.jsonl import parse_rows
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.rules.model import LoggedRule, Rule, RuleState

RULE_LOG = f"{KNOWLEDGE}/rules.jsonl"


class RuleLog:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.notices: list[str] = []
        data = read_bytes(project.path(RULE_LOG), RULE_LOG, limits.IMPORT_BYTES) or b""
        # By revision and not by position: a union merge interleaves two branches' lines.
        records = sorted(
            parse_rows(data, RULE_LOG, _record, self.notices),
            key=lambda record: (record.revision, get_args(RuleState)[::-1].index(record.state)),
        )
        self.records = {record.rule.id: record for record in records}

    def patterns_for_code(self) -> set[str]:
        """Those that we made to ban code, and that a comment about such code must not set off.

        What a person stated may be meant for comments, as is a pattern for a `@pragma`.
        """
        made = (each.rule for each in self.records.values() if each.rule.source != "stated")
        return {rule.pattern for rule in made if "@" not in rule.pattern}

    def note(self, changes: Iterable[tuple[Rule, RuleState]]) -> None:
        """Record what is news, so that a rerun adds nothing."""
        rows = []
        for rule, state in changes:
            known = self.records.get(rule.id)
            record = LoggedRule(rule, state, known.revision + 1 if known else 1)
            if not known or _gist(known) != _gist(record):
                self.records[rule.id] = record
                row = {**rule.as_json(), "state": state, "revision": record.revision}
                rows.append({key: row[key] for key in row if key not in ("status", "hits")})
        self._project.append(RULE_LOG, rows)


def _gist(record: LoggedRule) -> tuple[object, ...]:
    return record.state, record.rule.name, record.rule.file_pattern, record.rule.message


def _record(row: dict[str, Any]) -> LoggedRule:
    rule = Rule.from_json(row)
    texts = (rule.pattern, rule.file_pattern, rule.message, rule.campaign, rule.name or "")
    examples = (*(rule.bad or ()), *(rule.good or ()))
    if row["state"] not in get_args(RuleState) or not all(
        isinstance(t, str) for t in texts + examples
    ):
        raise TypeError("a field has the wrong type")
    return LoggedRule(rule, row["state"], int(row["revision"]))
