"""Source text made safe to put in markdown: it can open no tag, link, comment or heading."""

import posixpath
import re
from urllib.parse import quote

from analyzer.base.evidence import Evidence
from analyzer.base.lazy_regex import lazy_regex
from analyzer.text.prose import CODE_SPAN, collapse

# An opening `_` or `~` is harmless once nothing can close it.
_SPECIAL = lazy_regex(
    # The lookahead changes no match. It spares trying each choice at each letter.
    r"(?![^\W_]| )(?:"
    + CODE_SPAN.pattern
    + r"|[\\`*\[\]<]|(?<=\S)_(?![^\W_])|(?<=[^\s(])~|~(?![\w$])|&(?=#?\w+;)|^[#>+=_-]|(?<= )#+$)"
)


def inline(text: object) -> str:
    plain = collapse(str(text)).replace("\0", "")
    escaped = _SPECIAL.sub(_escape, plain)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped) if plain[:1].isdigit() else escaped


def _escape(match: re.Match[str]) -> str:
    if match[1]:
        return match[0]
    return "&lt;" if match[0] == "<" else "\\" + match[0]


def cell(markdown: str) -> str:
    return markdown.replace("|", "\\|")


def code(text: str) -> str:
    text = re.sub(r"[\0\r\n]+", " ", text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"


def href(evidence: Evidence, folder: str) -> str:
    """From a file in `folder`. `?plain=1` makes GitHub and GitLab show markdown by the line."""
    path = evidence.path or ""
    start = ".planning/"
    if folder == start + "knowledge" and path.startswith(start):
        relative = "../" + path.removeprefix(start)
    else:
        relative = posixpath.relpath("/" + path, "/" + folder)
    plain = "?plain=1" if path.lower().endswith(".md") else ""
    return f"{quote(relative, errors='surrogateescape')}{plain}#L{evidence.line}"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
