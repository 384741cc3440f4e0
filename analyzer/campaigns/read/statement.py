"""An item taken apart into its title, its running text and its labelled fields."""

import re
from typing import NamedTuple

from analyzer.campaigns.read.document import Item, descendants

from analyzer.text.dates import first_date, without_leading_date
from analyzer.text.prose import join_sentences, mask_code, plain
from analyzer.text.vocabulary import Vocabulary

_LABEL = re.compile(
    r"(?:^|(?<=\n)|(?<=[.;!?)—–\0*-] )|(?=\*\*))[*_]{0,2}"
    r"([^\W\d_][\w '/-]{1,30}?)(?: \([^()]{0,40}\))?[*_]{0,2}:[*_]{0,2}(?:\s+|$|(?=[A-Z\0]))"
)
_BOLD_LEAD = re.compile(r"(\*\*|__)(.{1,300}?)\1\s*([:.—–-]*)\s*", re.DOTALL)
_NUMBERING = re.compile(r"^(\*\*)?(?:#?\d+[.):]|[A-Z]{1,3}-?\d+[.:]|\d+ [—–-])\s+")
_LEADING_SIGNS = re.compile(r"^[\u2190-\u2bff\ufe0f\U0001f000-\U0001faff\s]+")


class Statement(NamedTuple):
    title: str
    body: str
    fields: dict[str, str]
    """By the vocabulary's name for the label."""
    field_items: dict[str, Item]

    @property
    def text(self) -> str:
        return join_sentences(self.title, self.body)

    @property
    def whole(self) -> str:
        return join_sentences(self.title, self.body, *self.fields.values())


def read_statement(item: Item, vocabulary: Vocabulary) -> Statement:
    if item.kind == "row":
        return _from_row(item, vocabulary)
    text = _LEADING_SIGNS.sub("", item.text)
    text = without_leading_date(_NUMBERING.sub(r"\1", text))
    body, fields = _split_fields(text, vocabulary)
    title, body = (body, "") if item.kind == "entry" else _split_title(body)
    pieces, field_items = [plain(body)], dict[str, Item]()
    for child in item.children:
        if child.kind == "code":
            continue
        nested = (each.text for each in descendants(child) if each.kind != "code")
        loose, labelled = _split_fields(join_sentences(child.text, *nested), vocabulary)
        pieces.append(plain(loose))
        for field, value in labelled.items():
            fields[field] = join_sentences(fields.get(field), value)
            field_items.setdefault(field, child)
    title = plain(title).rstrip(". ") or fields.pop("title", "")
    return Statement(title, join_sentences(*pieces), fields, field_items)


def _split_title(text: str) -> tuple[str, str]:
    lead = _BOLD_LEAD.match(text)
    if not lead:
        return "", text
    rest = text[lead.end() :]
    # Bold that runs on into its sentence is emphasis.
    if rest and not (lead[3] or lead[2][-1] in ".:!?" or rest[0].isupper() or "\n" in lead[0]):
        return "", text
    return lead[2] + ":" * (lead[3] == ":"), rest


def _split_fields(text: str, vocabulary: Vocabulary) -> tuple[str, dict[str, str]]:
    found = _LABEL.finditer(mask_code(text)) if ":" in text else ()
    labels = [(match, field) for match in found if (field := vocabulary.field(match[1]))]
    starts = [match.start() for match, _ in labels] + [len(text)]
    fields: dict[str, str] = {}
    for (match, field), end in zip(labels, starts[1:], strict=True):
        value = plain(text[match.end() : end]).rstrip("—–- ")
        fields[field] = join_sentences(fields.get(field), value)
    return text[: starts[0]].rstrip("—–- \n"), fields


def _from_row(item: Item, vocabulary: Vocabulary) -> Statement:
    fields: dict[str, str] = {}
    loose = []
    for column, cell in item.cells:
        if not (cell := plain(cell)).strip("—–- "):
            continue
        if field := vocabulary.field(column):
            fields[field] = join_sentences(fields.get(field), cell)
        elif not re.fullmatch(r"#?[A-Z]{0,3}-?[\d.]+[a-z]?", cell) and not (
            first_date(cell) and not without_leading_date(cell)
        ):
            loose.append(cell)
    title = fields.pop("title", "")
    if not title and loose and not fields.keys() & {"decision", "happened"}:
        title = loose.pop(0)
    return Statement(title, join_sentences(*loose), fields, {})
