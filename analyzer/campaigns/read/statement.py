"""An item taken apart into its title, its running text and its labelled fields."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.document import Item, descendants
from analyzer.text.dates import first_date, without_leading_date
from analyzer.text.escaping import code
from analyzer.text.prose import join_sentences, mask_code, plain
from analyzer.text.vocabulary import Vocabulary

_LABEL = lazy_regex(
    r"(?:^|(?<=\n)|(?<=[.;!?)—–\0*-] )|(?<=[。；])|(?=\*\*))[*_]{0,2}"
    r"([^\W\d_][\w '/-]{1,30}?)(?: \([^()]{0,40}\))?[*_]{0,2}"
    r"(?:(?:(?<=\*) )?:[*_]{0,2}(?:\s+|$|(?=[A-Z\0]))|：[*_]{0,2}\s*)"
)
_BOLD_LEAD = lazy_regex(r"(\*\*|__)(.{1,300}?)\1\s*([:：.—–-]*)\s*", re.DOTALL)
_NUMBERING = lazy_regex(r"^(\*\*)?(?:#?\d+[.):]|[A-Z]{1,3}-?\d+[.:]|\d+ [—–-])\s+")
# "504: the gateway gave up" and "S3: the bucket was public" are not numbered.
_SUBJECT = lazy_regex(r"(?:\*\*)?(?:[1-5]\d\d(?::| [—–-])|(?:S3|EC2):)")
_LEADING_SIGNS = lazy_regex(r"^[\u2190-\u2bff\ufe0f\U0001f000-\U0001faff\s]+")
_PICTURE = lazy_regex(r"!\[[^\]]*\]\([^()]*\)|<img [^<>]*>")
_INLINE_CODE_CHARS = 120
# More than fills any field.
_MOST_ITEMS = 40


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
    text = without_leading_date(text if _SUBJECT.match(text) else _NUMBERING.sub(r"\1", text))
    body, fields = _split_fields(text, vocabulary)
    title, body = (body, "") if item.kind == "entry" else _split_title(body)
    pieces, field_items = [plain(body)], dict[str, Item]()
    for child in item.children:
        if child.kind == "code":
            continue
        nested = (each.text for each in descendants(child) if each.kind != "code")
        # A bare label must run on into the list below it.
        lead = child.text[:-3] + "**:" if child.text.endswith(":**") else child.text
        loose, labelled = _split_fields(join_sentences(lead, *nested), vocabulary)
        pieces.append(plain(loose))
        for field, value in labelled.items():
            fields[field] = join_sentences(fields.get(field), value)
            field_items.setdefault(field, child)
    title = plain(title).rstrip(". ") or fields.pop("title", "")
    return Statement(title, join_sentences(*pieces), fields, field_items)


def prose_of(items: Iterable[Item]) -> str:
    """Their words as running text, without code, pictures, or the lines that announce those."""
    pieces = []
    listed = list(items)[:_MOST_ITEMS]
    for item, following in zip(listed, [*listed[1:], None], strict=False):
        if item.kind == "code" or _PICTURE.fullmatch(item.text):
            continue
        text = plain(_NUMBERING.sub(r"\1", _LEADING_SIGNS.sub("", item.text)))
        below = prose_of(item.children)
        if item.kind == "row":
            text = ": ".join(filter(None, (plain(cell) for _, cell in item.cells)))
        elif item.kind == "entry":
            text = text.rstrip(":.") + ":"
            text = text if below else _with_its_code(text, next(iter(item.children), None))
        elif text.endswith(":") and not below and (not following or following.kind == "code"):
            shown = next((each for each in (*item.children[:1], following) if each), None)
            text = _with_its_code(text, shown)
        pieces += [text, below]
    return join_sentences(*pieces)


def _with_its_code(lead_in: str, shown: Item | None) -> str:
    """One line of code ends the sentence. Before more, a bare label says nothing."""
    line = shown.text.strip() if shown else ""
    if line and "\n" not in line and len(line) < _INLINE_CODE_CHARS:
        return f"{lead_in} {code(line)}"
    return lead_in[:-1] + "." if len(lead_in.split()) > 3 else ""


def _split_title(text: str) -> tuple[str, str]:
    lead = _BOLD_LEAD.match(text)
    if not lead:
        return "", text
    rest = text[lead.end() :]
    # Bold that runs on into its sentence is emphasis.
    if rest and not (lead[3] or lead[2][-1] in ".:!?。：" or rest[0].isupper() or "\n" in lead[0]):
        return "", text
    return lead[2] + ":" * (lead[3] == ":"), rest


def _split_fields(text: str, vocabulary: Vocabulary) -> tuple[str, dict[str, str]]:
    found = _LABEL.finditer(mask_code(text)) if ":" in text or "：" in text else ()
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
