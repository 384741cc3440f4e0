"""What an entry, a row or a bullet says, now that a person has had their way with it."""

import re
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.knowledge.blocks import Block
from analyzer.text.prose import collapse, join_sentences, plain

_CITATION = lazy_regex(r" ?\((?:\[[^\]]*\]\([^()\s]*\)|commit `\w+`)[^()]*\)")
_FIELD = lazy_regex(r"(?:[-*] +)?\*\*([^*:]{2,160})(?::\*\*|\*\*:)(.*)")
_CELL_END = lazy_regex(r"(?<!\\)\|")
# These say where a finding came from, not what it teaches.
_PROVENANCE = ("evidence", "repeat", "wording", "guard")


class Entry(NamedTuple):
    title: str
    fields: dict[str, str]
    """By their label in lower case. What has no label is under ""."""


def read_entry(block: Block) -> Entry:
    text = re.sub(r"(?s)<!--.*?-->", "", block.bare)
    if block.kind == "row":
        cells = [_words(cell.replace("\\|", "|")) for cell in _CELL_END.split(text.strip())[1:]]
        title, *rest = [cell if cell != "not recorded" else "" for cell in cells] or [""]
        return Entry(title, dict(zip(("rationale", "outcome"), rest, strict=False)))
    if block.kind != "entry":
        return Entry(_words(text.lstrip("-* ")), {})
    heading, *lines = text.split("\n")
    fields: dict[str, str] = {}
    label = ""
    for line in lines:
        if found := _FIELD.match(line):
            label, line = found[1].partition(" (")[0].lower(), found[2]
        elif not line.strip() or (line[0] != " " and (line[0] in "-*" or label in _PROVENANCE)):
            label = ""
        if label not in _PROVENANCE:
            item = re.sub(r"^\s*[-*>] +", "", line)
            sofar = fields.get(label, "")
            fields[label] = join_sentences(sofar, item) if item != line else f"{sofar} {line}"
    title = _words(re.sub(r"^### (?:\d+\. )?", "", heading))
    return Entry(title, {label: said for label in fields if (said := _words(fields[label]))})


def _words(markdown: str) -> str:
    text = plain(_CITATION.sub("", collapse(markdown))).replace("&lt;", "<")
    return re.sub(r"(`[^`]*`)|\\([~&+=.)-])", lambda found: found[1] or found[2], text)
