"""The flags that several verbs share."""

import argparse
from collections.abc import Callable

Parser = argparse.ArgumentParser
Verbs = dict[str, tuple[str, Callable[[Parser], None]]]
"""Each verb's purpose, and what declares its arguments."""


def positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text[:12]) < 10**11):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def shared_flags(parser: Parser, *, writes: bool) -> None:
    parser.add_argument(
        "--project", metavar="DIR", help="default: the nearest folder upward with .planning or .git"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    if writes:
        parser.add_argument("--dry-run", action="store_true", help="show the result, write nothing")


def citadel_flag(parser: Parser) -> None:
    parser.add_argument(
        "--citadel", metavar="DIR", help="a Citadel checkout, if `citadel` is not on PATH"
    )
