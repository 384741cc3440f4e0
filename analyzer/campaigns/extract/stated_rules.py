"""Rules that a source spells out."""

import json
import re
from collections.abc import Iterator

from analyzer.base.evidence import Evidence
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.document import descendants
from analyzer.campaigns.read.note import Note
from analyzer.campaigns.read.outline import Passage, quote
from analyzer.campaigns.sources import StatedRule
from analyzer.text.prose import CODE_SPAN, code_spans, collapse, short_name
from analyzer.text.vocabulary import Vocabulary

_MENTION = lazy_regex(r"regex|file ?pattern", re.IGNORECASE)
_IN_PROSE = lazy_regex(
    r"\b(?:regexp?|pattern)\W{0,4}`(?P<regex>[^`]+)`[^`]{0,60}?"
    r"\b(?:in|on|for|under|across|to|files?|file ?pattern|glob|scope)\W{0,4}`(?P<files>[^`]+)`",
    re.IGNORECASE,
)
_FILES = lazy_regex(r"[*/$]|\.\w+$")


def stated_rules(
    notes: list[Note], passages: list[Passage], vocabulary: Vocabulary
) -> Iterator[StatedRule]:
    for each in notes:
        standing = f"{each.statement.fields.get('status', '')} ; {each.passage.heading}"
        if each.role not in ("rejected", "deferred") and not vocabulary.has(
            "setting_aside", standing
        ):
            yield from _from_fields(each, vocabulary) or _from_prose(each)
    for passage in passages:
        for item in (passage.item, *(descendants(passage.item) if passage.whole else ())):
            if item.kind == "code" and '"filePattern"' in item.text:
                yield from _from_json(item.text, quote(passage.path, item))


def _literal(value: str | None) -> str | None:
    span = CODE_SPAN.search(value or "")
    return span[2].strip() if span else value


def _from_fields(note: Note, vocabulary: Vocabulary) -> list[StatedRule]:
    title, body, fields, _ = note.statement
    regex = fields.get("regex")
    if not regex and note.role == "rules":  # Elsewhere "Pattern" names an approach.
        cell = (cell for column, cell in note.passage.item.cells if column.lower() == "pattern")
        regex = next(cell, None) or fields.get("title") or (title if "`" in title else None)
    if not (regex and fields.get("files")):
        return []
    scope = code_spans(fields["files"]) or fields["files"].split(", ")
    message = fields.get("message", "").strip('"“”') or fields.get("lesson") or fields.get("fix")
    return [
        StatedRule(
            _literal(regex) or "",
            _one_glob(scope),
            message or short_name(title or body or regex),
            note.passage.evidence,
            _literal(fields.get("bad")),
            _literal(fields.get("good")),
            vocabulary.opens("low", fields.get("confidence", "")),
        )
    ]


def _one_glob(globs: list[str]) -> str:
    if len(globs) == 1:
        return globs[0]
    # One slash ties the whole glob to the root, and `*.py` must still match in any folder.
    if any("/" in each for each in globs):
        globs = [each if "/" in each else f"**/{each}" for each in globs]
    return "{" + ",".join(globs) + "}"


def _from_prose(note: Note) -> list[StatedRule]:
    text = note.statement.whole
    if not (_MENTION.search(text) or note.role == "rules") or not re.search(
        r"(?i)rule", text + note.role
    ):
        return []
    message = note.statement.fields.get("message") or short_name(text)
    return [
        StatedRule(found["regex"], found["files"], message, note.passage.evidence)
        for found in _IN_PROSE.finditer(text)
        if _FILES.search(found["files"])
    ]


def _from_json(code: str, evidence: Evidence) -> Iterator[StatedRule]:
    found: list[dict[str, object]] = []
    try:
        json.loads(code, object_hook=found.append)
    except (ValueError, RecursionError):
        return
    for rule in found:
        pattern, files, message = (rule.get(key) for key in ("pattern", "filePattern", "message"))
        if isinstance(pattern, str) and isinstance(files, str) and isinstance(message, str):
            yield StatedRule(pattern, files, collapse(message), evidence)
