"""The command line. docs/cli.md is generated from it."""

import argparse
import os
import re

from analyzer import __version__
from analyzer.commands import store_arguments
from analyzer.commands.flags import Parser, Verbs, citadel_flag, positive, shared_flags

_DESCRIPTION = (
    "Turn finished campaigns into quoted lessons and proven rules. "
    "`learn` alone is `learn run`, and `learn TARGET` is `learn run TARGET`."
)
_OTHER_NAMES = {
    **dict.fromkeys(("remove", "delete", "rm", "retire", "undo"), "forget"),
    "ls": "list",
    "find": "search",
    "doctor": "rules doctor",
    "help": "--help",
    "--compile": "import .planning/wiki",
    "--from-evolve": "import .planning/evolve/TARGET/pattern-library.md",
}


def parse_arguments(words: list[str]) -> argparse.Namespace:
    ordered = _verb_first(words)
    if ordered[0] == "check":
        # pre-commit puts no `--` before the files once a user has set the hook's `args`.
        ordered = [f"./{word}" if _is_dashed_file(word) else word for word in ordered]
    # Building only the verb's own parser keeps start-up short.
    return build_parser(ordered[0]).parse_args(ordered)


def verb_hint(words: list[str]) -> str | None:
    """For a call that failed: the verb that its first word may have been meant as."""
    from difflib import get_close_matches

    first = next(iter(words[_after_shared_flags(words) :]), "")
    near = (
        [_OTHER_NAMES[first]] if first in _OTHER_NAMES else get_close_matches(first, VERBS, 1, 0.7)
    )
    return f"Did you mean `learn {near[0]}`?" if near and first not in VERBS else None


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


def _is_dashed_file(word: str) -> bool:
    """No flag is spelled with one dash and a word, or with a dot or a slash in its name."""
    return bool(re.match(r"-[^-].|-[^=]*[./]", word)) and os.path.lexists(word)


def _after_shared_flags(words: list[str]) -> int:
    at = 0
    while at < len(words) and words[at].partition("=")[0] in ("--project", "--json", "--dry-run"):
        at += 2 if words[at] == "--project" else 1
    return at


def _verb_first(words: list[str]) -> list[str]:
    """Allow the shared flags before the verb, and no verb at all."""
    at = _after_shared_flags(words)
    if at < len(words) and words[at] in VERBS:
        verb = words[at : at + (2 if words[at] == "rules" else 1)]
        return verb + words[:at] + words[at + len(verb) :]
    return words if words[:1] in (["-h"], ["--help"], ["--version"]) else ["run", *words]


def _init(parser: Parser) -> None:
    parser.add_argument("--yes", "-y", action="store_true", help="carry out the plan unasked")
    citadel_flag(parser)
    shared_flags(parser, writes=True)


def _run(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "targets",
        nargs="*",
        metavar="TARGET",
        help="a slug, part of one, or the path of a write-up or a folder "
        "(default: the latest finished write-up)",
    )
    add("--all", action="store_true", help="every finished write-up")
    add("--no-rules", action="store_true", help="look for no rules, and leave harness.json alone")
    add(
        "--audit-lines",
        metavar="N|all",
        type=lambda text: None if text == "all" else positive(text),
        default=200,
        help="how much of the end of audit.jsonl to read (default: 200)",
    )
    add("--propose", metavar="FILE", help="JSON of further findings to check and keep; - for stdin")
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


def _review(parser: Parser) -> None:
    # An agent's permission rule can then refuse --with by its name.
    parser.allow_abbrev = False
    add = parser.add_argument
    which = parser.add_mutually_exclusive_group().add_argument
    which("target", nargs="?", metavar="TARGET", help="as for run (default: the latest write-up)")
    which("--all", action="store_true", help="with --with: every finished write-up")
    which("--unguarded", action="store_true", help="stored failures that no guard or rule covers")
    which("--repeats", action="store_true", help="stored failures that may be the same failure")
    how = parser.add_mutually_exclusive_group().add_argument
    how("--answer", metavar="FILE", help="check the model's JSON and apply it; - for stdin")
    how(
        "--with",
        dest="client",
        metavar="AGENT",
        help="claude, codex, or a command that reads a worksheet and prints the answer",
    )
    add("--page", metavar="N", type=positive, help="the page of a long worksheet (default: 1)")
    add("--again", action="store_true", help="also what a model has looked at before")
    add("--jobs", metavar="N", type=positive, default=3, help="calls at once (default: 3)")
    add("--timeout", metavar="SECONDS", type=positive, default=600, help="a call (default: 600)")
    citadel_flag(parser)
    shared_flags(parser, writes=True)


def _rules(parser: Parser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, purpose: str) -> Parser:
        return actions.add_parser(name, help=purpose, description=purpose)

    shared_flags(
        action("list", "Show each rule's and guard's state, evidence, examples and hits."),
        writes=False,
    )
    new = action("add", "Prove a rule of your own, or with --on a guard, and switch it on.")
    add = new.add_argument
    add("pattern", nargs="?", metavar="PATTERN", help="a JavaScript regex, or code with --literal")
    add("--literal", action="store_true", help="PATTERN is the code itself")
    add(
        "--files",
        "--glob",
        metavar="GLOB",
        help="for a rule or an edit guard: such as 'src/**/*.py'",
    )
    add("--message", metavar="TEXT", help="what to do instead; a guard with --for needs none")
    add("--name", help="a rule's name (default: manual-N, or manual-HASH if there are branches)")
    add("--bad", metavar="TEXT", action="append", default=[], help="what it must fire on")
    add("--good", metavar="TEXT", action="append", default=[], help="what it must spare")
    add("--on", choices=("command", "error", "edit"), help="make a guard for this moment")
    add("--unless", metavar="RE", help="the guard is silent where this matches too")
    add(
        "--for",
        dest="lessons",
        metavar="ID",
        action="append",
        default=[],
        help="the lesson to tell",
    )
    add("--stop", action="store_true", help="deny the command once, before it runs")
    add(
        "--scope",
        choices=("simple", "line"),
        default="simple",
        help="match each simple command (default), or the whole line",
    )
    accept = action(
        "accept", "Switch on suggested or pending rules and guards, or bring back a removed one."
    )
    accept.add_argument(
        "rules", nargs="*", metavar="RULE", help="an id, a name or a campaign's slug"
    )
    accept.add_argument("--pending", action="store_true", help="every pending rule")
    accept.add_argument("--all", action="store_true", help="every pending or suggested rule")
    remove = action("remove", "Take rules or guards out, so that no rerun brings them back.")
    remove.add_argument(
        "rules", nargs="+", metavar="RULE", help="an id, a name or a campaign's slug"
    )
    doctor = action("doctor", "Say whether Citadel's hook can fire each rule, and ours each guard.")
    doctor.set_defaults(module="doctor")
    doctor.add_argument("--fix", action="store_true", help="repair what has one clear meaning")
    doctor.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="only these rules; --fix repairs them even if they would nag",
    )
    doctor.add_argument("--verbose", action="store_true", help="every rule's faults and hits")
    for writer in (new, accept, remove, doctor):
        citadel_flag(writer)
        shared_flags(writer, writes=True)


def _check(parser: Parser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: every tracked file)")
    add(
        "--changed",
        nargs="?",
        const="HEAD",
        metavar="REF",
        help="only lines that are new since REF (default: HEAD), and untracked files",
    )
    add(
        "--format",
        choices=("text", "github", "sarif", "json"),
        default="text",
        help="default: text",
    )
    add(
        "--strict",
        action="store_true",
        help="also fail if a rule or a file had to be skipped, or there is no rule",
    )
    shared_flags(parser, writes=False)


def _report(parser: Parser) -> None:
    add = parser.add_argument
    add("--format", choices=("text", "markdown"), default="text", help="default: text")
    add("--all", action="store_true", help="leave nothing out of the text or the markdown")
    add("--html", metavar="FILE", help="write a self-contained page")
    add("--project", metavar="DIR", action="append", help="may be repeated (default: this project)")
    add("--json", action="store_true", help="print JSON")
    add("--dry-run", action="store_true", help="do not write the page")


def _install(parser: Parser) -> None:
    add = parser.add_argument
    add("--agent", choices=("claude", "codex"), default="claude", help="default: claude")
    add("--name", help="the skill's name, and so its command (default: as installed, or learn)")
    either = argparse.BooleanOptionalAction
    add("--auto-rules", action=either, help="let the postmortem hook merge proven rules")
    add("--capture", action=either, help="also capture learnings when a subagent finishes")
    parser.set_defaults(installing=True)
    shared_flags(parser, writes=True)


def _uninstall(parser: Parser) -> None:
    parser.add_argument("--agent", choices=("claude", "codex"), help="default: both")
    parser.add_argument("--name", help="default: every skill that learn wrote")
    parser.set_defaults(module="install", installing=False)
    shared_flags(parser, writes=True)


def _hook(parser: Parser) -> None:
    """Only for the help: cli.py dispatches a hook before argparse, which would exit 2."""
    parser.add_argument("--auto-rules", action="store_true", help="merge proven rules unasked")
    parser.add_argument("--project", metavar="DIR", help="default: found from the event's cwd")


VERBS: Verbs = {
    "init": ("Adopt a project: learn, import, repair rules and install, in one step.", _init),
    "run": ("Learn from a finished campaign.", _run),
    "review": ("Have a model improve the lessons and write guards, and check its work.", _review),
    "rules": ("Manage and repair the quality rules.", _rules),
    "check": ("Enforce the quality rules.", _check),
    **store_arguments.VERBS,
    "report": ("Show what keeps going wrong across campaigns.", _report),
    "install": ("Give a coding agent the skill and the hooks, or upgrade them.", _install),
    "uninstall": ("Take out what install added.", _uninstall),
    "hook": ("Answer the agent's event on stdin. Always exits 0.", _hook),
}
