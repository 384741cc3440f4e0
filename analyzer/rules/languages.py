"""The languages that the hook checks, and the scope that a learned rule gets in each."""

import re
from collections.abc import Iterable

from analyzer.base.lazy_regex import lazy_regex
from analyzer.jsregex.matching import escape

EXTENSIONS = {
    "python": ("py",),
    "javascript": ("ts", "tsx", "js", "jsx"),
    "go": ("go",),
    "rust": ("rs",),
    "css": ("css", "scss"),
}
_BY_EXTENSION = {ext: language for language, known in EXTENSIONS.items() for ext in known}
_NAMED_FILE = lazy_regex(r"(?<![\w./*-])[\w./*-]{1,200}\.(?:py|tsx?|jsx?|go|rs|s?css)\b(?!\.\w|\()")
_NOT_FILES = ("node.js", "next.js", "vue.js", "react.js", "three.js", "express.js")
_COMMENT = lazy_regex(r"\s*(?:#(?![\[\w!])|//|/\*|\* )")
_TESTS = (
    r"(?:.*/)?(?:(?:tests?|testing|__tests__|testdata|e2e)/|test[_-]|conftest\.)"
    r"|.*[._](?:test|spec)s?\.\w+$"
)


def language_of(path: str) -> str | None:
    return _BY_EXTENSION.get(path.rpartition(".")[2]) if "." in path else None


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def is_test(path: str) -> bool:
    return bool(re.match(_TESTS, path))


def named_files(text: str) -> list[str]:
    return [path for path in _NAMED_FILE.findall(text) if path.lower() not in _NOT_FILES]


def scope(language: str, *, tests: bool, folder: str = "", exempt: Iterable[str] = ()) -> str:
    """A filePattern for a whole language, so that a new file is covered too."""
    spared = [*([] if tests else [_TESTS]), *(escape(path) + "$" for path in sorted(exempt))]
    known = EXTENSIONS[language]
    extension = known[0] if len(known) == 1 else f"(?:{'|'.join(known)})"
    if not spared and not folder:
        return rf"\.{extension}$"
    return (
        "^" + (f"(?!{'|'.join(spared)})" if spared else "") + rf"{escape(folder)}.*\.{extension}$"
    )


def sample_path(language: str, folder: str = "") -> str:
    """Where to try quoted code that names no usable file."""
    return f"{folder}example.{EXTENSIONS[language][0]}"
