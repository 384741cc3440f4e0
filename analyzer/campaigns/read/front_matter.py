"""The YAML block at the top of a markdown file."""

import re

from analyzer.base.errors import LearnError
from analyzer.base.yaml_text import load_yaml

_KEY_VALUE = re.compile(r"^([\w -]+):[ \t]*(.*)$", re.MULTILINE)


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


def _all_yaml(block: str) -> bool:
    lines = block.strip().split("\n")
    return all(line.startswith(("# ", " ", "- ")) or _KEY_VALUE.match(line) for line in lines)


def _flat(value: object) -> str:
    return ", ".join(map(_flat, value)) if isinstance(value, list) else str(value or "")
