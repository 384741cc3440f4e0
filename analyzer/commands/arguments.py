"""The command line. docs/cli.md is generated from it."""

import argparse
from collections.abc import Callable

from analyzer import __version__

Parser = argparse.ArgumentParser
_DESCRIPTION = (
    "Turn finished campaigns into quoted lessons and proven rules. "
    "`learn` alone is `learn run`, and `learn TARGET` is `learn run TARGET`."
)


def parse_arguments(words: list[str]) -> argparse.Namespace:
    words = _verb_first(words)
    # Building only the verb's own parser keeps start-up short.
    return build_parser(words[0]).parse_args(words)


def build_parser(only: str = "") -> Parser:
    parser = Parser(prog="learn", description=_DESCRIPTION)
    parser.add_argument("--version", action="version", version=f"learn {__version__}")
    verbs = parser.add_subparsers(metavar="COMMAND", required=True)
    for verb, (purpose, declare) in VERBS.items():
        if only == verb or only not in VERBS:
            command = verbs.add_parser(verb, help=purpose, description=purpose)
            command.set_defaults(module=verb + "_" * (verb == "import"))
            declare(command)
    return parser


def _verb_first(words: list[str]) -> list[str]:
    """Allow the shared flags before the verb, and no verb at all."""
    at = 0
    while at < len(words) and words[at].partition("=")[0] in ("--project", "--json", "--dry-run"):
        at += 2 if words[at] == "--project" else 1
    if at < len(words) and words[at] in VERBS:
        verb = words[at : at + (2 if words[at] == "rules" else 1)]
        return verb + words[:at] + words[at + len(verb) :]
    return words if words[:1] in (["-h"], ["--help"], ["--version"]) else ["run", *words]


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


def _run(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "targets",
        nargs="*",
        metavar="TARGET",
        help="a slug, part of one, or the path of a campaign or postmortem "
        "(default: the most recently completed campaign)",
    )
    add("--all", action="store_true", help="every finished campaign and campaign-less postmortem")
    add("--no-rules", action="store_true", help="look for no rules, and leave harness.json alone")
    add(
        "--audit-lines",
        metavar="N|all",
        type=lambda text: None if text == "all" else positive(text),
        default=200,
        help="how much of the end of audit.jsonl to read (default: 200)",
    )
    add("--commits", metavar="RANGE", help="the campaign's commits, such as v1.2..HEAD")
    add(
        "--force",
        action="store_true",
        help="replace, after a backup, files that learn did not write",
    )
    add(
        "--jobs", metavar="N", type=positive, help="processes that read files (default: one a core)"
    )
    add(
        "--unknown-sections", action="store_true", help="list the sections that were not recognised"
    )
    citadel_flag(parser)
    shared_flags(parser, writes=True)


VERBS: dict[str, tuple[str, Callable[[Parser], None]]] = {
    "run": ("Learn from a finished campaign.", _run),
}
