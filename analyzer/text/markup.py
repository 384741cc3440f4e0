"""Inline markdown. markdown-it decides what is markup; a sign that it leaves is text."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

from analyzer.base.lazy_regex import lazy_regex

_RETRACTION = lazy_regex(r"~~|<!--|<(?:del|s|strike)>")
_STRIKING_TAG = lazy_regex(r"<(/?)(?:del|s|strike)>")
_LINE_BREAK = lazy_regex(r"<br ?/?>")
# A backslash before any other sign is far more often a regex's or a path's.
_ESCAPABLE = frozenset("\\`*_|<>#[]")
# CommonMark does not close `**Fix:**text`, which is how Chinese and Japanese are written.
_TIGHT_BOLD = lazy_regex(r"(?<![\w*])\*\*(\w[^*`]{0,80}[:：。])\*\*(?=[\w`])")
_OPENS_EMPHASIS = lazy_regex(r"(?:^|[\s(\[\"':;,!?>-]|[^\0-\x7f])$")


@cache
def _parser(*rules: str) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"html": True}).disable("text_join")
    return parser.enable(["backticks", "escape", "strikethrough", "html_inline", *rules])


def _standing_tokens(text: str, *rules: str) -> Iterator["Token"]:
    struck = 0
    closed = "</" in text
    for token in _parser(*rules).parseInline(text)[0].children or ():
        html = token.content if token.type == "html_inline" else ""
        if closed and (tag := _STRIKING_TAG.fullmatch(html)):
            struck = max(0, struck + (-1 if tag[1] else 1))
        elif token.tag == "s":
            struck += token.nesting
        elif not struck and not html.startswith("<!--"):
            yield token


def _as_written(token: "Token") -> str:
    if token.type == "code_inline":
        space = " " * ("`" in token.content[:1] + token.content[-1:])
        return f"{token.markup}{space}{token.content}{space}{token.markup}"
    return "\n" if token.type == "hardbreak" else token.markup or token.content


def standing(text: str) -> str:
    """The same markdown, without what is struck out or commented out."""
    if not _RETRACTION.search(text):
        return text
    kept = "".join(map(_as_written, _standing_tokens(text)))
    # Bold that held nothing else goes too.
    return kept if kept == text else re.sub(r"(?<!\*)\*{4}(?!\*)", "", kept).strip()


@lru_cache(maxsize=256)
def unmarked(text: str) -> str:
    """The words that a reader sees. Code spans keep their backticks."""
    pieces: list[str] = []
    opened: list[int] = []
    links = ("link", "image") if "](" in text else ()
    for token in _standing_tokens(_TIGHT_BOLD.sub(r"\1", text), "emphasis", *links):
        if token.tag in ("em", "strong") and token.nesting > 0:
            opened.append(len(pieces))
            pieces.append("")
        elif token.tag in ("em", "strong") and opened:
            at = opened.pop()
            before = next(filter(None, reversed(pieces[max(0, at - 4) : at])), "")[-1:]
            if _is_notation(before, token.markup, "".join(pieces[at : at + 40])):
                pieces[at] = token.markup
                pieces.append(token.markup)
        elif token.type == "text_special" and token.content in _ESCAPABLE:
            pieces.append(token.content)
        elif token.type == "html_inline" and _LINE_BREAK.fullmatch(token.content):
            pieces.append(" ")
        elif not token.nesting:
            pieces.append(_as_written(token))
    return "".join(pieces)


def _is_notation(before: str, sign: str, inside: str) -> bool:
    """Arithmetic, globs and Python's `__names__` render as emphasis, but nobody means them to."""
    if sign == "__":
        return bool(re.fullmatch(r"[a-z_]+", inside))
    is_glob = inside.startswith(("/", ".")) and inside.endswith("/")
    return is_glob or not _OPENS_EMPHASIS.search(before)
