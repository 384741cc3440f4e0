"""The YAML block at the top of a markdown file."""

import re

from analyzer.base.errors import LearnError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.yaml_text import load_yaml, value_spans
from analyzer.campaigns.read.document import Document, Item

_KEY_VALUE = lazy_regex(r"^([\w -]+):[ \t]*(.*)$", re.MULTILINE)
_LISTED = lazy_regex(r"^ *- +(.+)", re.MULTILINE)


def split_front_matter(text: str, path: str) -> tuple[dict[str, str], int]:
    """The fields, and the number of lines that they take."""
    start = text.lstrip()
    if not start.startswith("---"):
        return {}, 0
    from frontmatter.default_handlers import YAMLHandler

    handler = YAMLHandler()
    try:
        block, body = handler.split(start) if handler.detect(start) else ("", text)
    except ValueError:
        return {}, 0
    # Two rules with prose between them are no front matter.
    first = next((line for line in block.split("\n") if line.strip(" \t#")), "")
    if not _KEY_VALUE.match(first) and not (first.startswith("# ") and _all_yaml(block)):
        return {}, 0
    try:
        fields = load_yaml(block, path)
    except LearnError:
        fields = None
    if not isinstance(fields, dict):  # An unquoted colon is common, and harmless.
        fields = {key: value.strip(" \"'") for key, value in _KEY_VALUE.findall(block)}
    lines = text[: len(text) - len(body)].rstrip().count("\n") + 1
    return {str(key): _flat(value) for key, value in fields.items()}, lines


def front_items(document: Document, key: str) -> list[Item]:
    """The values of a key such as `tech-stack.patterns`, each with its line."""
    keys = key.split(".")
    block = "\n".join(document.text.split("\n")[: max(0, document.front_lines - 1)])
    # One key at a time, so that a fault under another costs nothing.
    own = re.search(rf"(?mi)^{keys[0].replace('-', '[-_]')}:.*(?:\n(?:[ \t-].*)?(?!\S))*", block)
    if not own:
        return []
    try:
        load_yaml(own[0], document.path)
        spans = value_spans(own[0], keys)
    except LearnError:  # A value that opens with a backtick is common, and not YAML.
        spans = [each.span(1) for each in _LISTED.finditer(own[0])] if len(keys) == 1 else []
    items, line, counted = [], block.count("\n", 0, own.start()) + 1, 0
    for start, end in spans:
        line, counted = line + own[0].count("\n", counted, start), start
        source = own[0][start:end].strip()
        quoted = source[:1] in ("'", '"') and source[-1] == source[0]
        text = source[1:-1].replace('\\"', '"').replace("''", "'") if quoted else source
        text = re.sub(r"(?m)^ *(\w+): [\"'](.*)[\"']$", r"\1: \2", text)
        text = re.sub(r"(?m)^ +|\A[|>][-+]?\n *|\Aid: .*\n *", "", text)
        items.append(Item("bullet", line, text, source[1:-1] if quoted else source))
    return items


def _all_yaml(block: str) -> bool:
    lines = block.strip().split("\n")
    return all(line.startswith(("# ", " ", "- ")) or _KEY_VALUE.match(line) for line in lines)


def _flat(value: object) -> str:
    return ", ".join(map(_flat, value)) if isinstance(value, list) else str(value or "")
