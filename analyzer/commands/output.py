"""Results go to stdout; notices, progress and questions go to stderr."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO, TypeVar

from analyzer.base.errors import LearnError
from analyzer.base.lazy_regex import lazy_regex

T = TypeVar("T")
_CONTROL = lazy_regex(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str) -> None:
    """Text from a repository must not be able to drive the terminal."""
    _write(sys.stdout, _CONTROL.sub(" ", text))


def show_json(**fields: Any) -> None:
    _write(sys.stdout, json.dumps({"version": 1, **fields}, indent=2, ensure_ascii=False))


def notify(notices: Iterable[str]) -> None:
    for notice in dict.fromkeys(notices):
        _write(sys.stderr, _CONTROL.sub(" ", notice))


def _write(stream: TextIO, text: str) -> None:
    """A reader that stops early, as `| head` does, must not change our exit code."""
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def progress(items: Sequence[T], label: str) -> Iterable[T]:
    if len(items) < 2 or not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, label, console=Console(stderr=True), transient=True)


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str, choices: Sequence[str] = (), default: str = "") -> str:
    """The start of a choice is enough."""
    while True:
        listed = f" ({', '.join(choices)}) [{default}]" if choices else ""
        print(f"{question}{listed} ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise KeyboardInterrupt
        answer = line.strip() or default
        fitting = [choice for choice in choices if choice.startswith(answer.lower())]
        if not choices or len(fitting) == 1:
            return fitting[0] if choices else answer


def given_text(path: str, what: str) -> tuple[str, str]:
    """The text of a file, or for - of stdin, and what an error should call it."""
    from pathlib import Path

    from analyzer.base.encoding import decode
    from analyzer.base.files import read_bytes
    from analyzer.base.stdin import read_stdin

    if path == "-":
        return read_stdin(what), f"{what} on stdin"
    if (data := read_bytes(Path(path), path)) is None:
        raise LearnError(f"{path} does not exist. Give a JSON file, or - for stdin.")
    return decode(data, path).text, path
