"""The command line of the store's verbs."""

from analyzer.commands.flags import Parser, Verbs, citadel_flag, positive, shared_flags

_CONFIDENCE = "1 to 10, or hypothesis, emerging or validated"
_ID = "a lesson's id, or the start of it"
_CAUSES = (
    "stale",
    "hypothesis",
    "conflicting",
    "duplicate",
    "orphaned",
    "held",
    "pending-review",
    "overridden",
)
_KIND = "pattern, antipattern, decision, preference, ambiguity, stakeholder or snippet"
_CATEGORY = (
    "tech, ops, pricing, channel, icp, positioning, conversion, retention, competition, personal"
)


def _filters(parser: Parser) -> None:
    add = parser.add_argument
    add("--kind", help=_KIND)
    add("--key", help="only this key")
    add("--category", help=_CATEGORY)
    add("--namespace", metavar="NAME", help="only this role or skill")
    add("--tag", help="only with this tag")
    add("--min-confidence", metavar="N", help=_CONFIDENCE)
    add("--portfolio", action="store_true", help="the portfolio instead of the project")


def _browsing(parser: Parser, limit: int) -> None:
    parser.add_argument(
        "--limit", metavar="N", type=positive, default=limit, help=f"default: {limit}"
    )
    parser.add_argument(
        "--include-superseded",
        action="store_true",
        help="also those put aside, and each telling of a lesson",
    )
    _filters(parser)
    shared_flags(parser, writes=False)


def _add(parser: Parser) -> None:
    add = parser.add_argument
    add("text", nargs="?", metavar="TEXT", help="one sentence; without it, questions are asked")
    add("--kind", help=f"{_KIND} (default: pattern)")
    add("--key", help="a later learning of this kind and key supersedes this one")
    add("--confidence", metavar="N", help=f"{_CONFIDENCE} (default: 6)")
    add("--category", help=f"{_CATEGORY} (default: tech)")
    add("--tag", action="append", dest="tags", metavar="TAG", help="may be repeated")
    add("--artifact", action="append", dest="artifacts", metavar="PATH", help="may be repeated")
    add("--namespace", metavar="NAME", help="the role or skill that it is for")
    add("--evidence", metavar="TEXT", help="what shows that it is true")
    add("--context", metavar="TEXT", help="when it applies")
    add("--problem", metavar="TEXT", help="what goes wrong")
    add("--solution", metavar="TEXT", help="what to do")
    add(
        "--source",
        choices=("user-stated", "observed"),
        default="user-stated",
        help="default: user-stated",
    )
    add("--supersedes", metavar="ID", help="the learning that this one replaces")
    shared_flags(parser, writes=True)


def _capture(parser: Parser) -> None:
    parser.add_argument("--namespace", metavar="ROLE", required=True, help="who did the task")
    parser.add_argument("--shared", action="store_true", help="into the project's committed store")
    shared_flags(parser, writes=True)


def _list(parser: Parser) -> None:
    parser.add_argument("of", nargs="?", metavar="PROJECT", help="another known project's name")
    _browsing(parser, 20)


def _search(parser: Parser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="any text")
    parser.add_argument("--semantic", action="store_true", help="also by meaning; needs the extra")
    parser.add_argument("--in", dest="of", metavar="PROJECT", help="another known project's name")
    _browsing(parser, 10)


def _load(parser: Parser) -> None:
    add = parser.add_argument
    add("task", nargs="*", metavar="TASK", help="what you are about to do")
    add(
        "--skill", action="append", dest="skills", default=[], metavar="NAME", help="a skill in use"
    )
    add("--loose", action="store_true", help="also those that fit the task less surely")
    add("--category", help=_CATEGORY)
    add("--namespace", metavar="NAME", help="only this role or skill")
    shared_flags(parser, writes=False)


def _show(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help=_ID)
    shared_flags(parser, writes=False)


def _forget(parser: Parser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID|SLUG", help=f"{_ID}; or a campaign's slug")
    parser.add_argument("--why", metavar="TEXT", help="kept in its history")
    parser.set_defaults(forgetting=True)
    citadel_flag(parser)
    shared_flags(parser, writes=True)


def _restore(parser: Parser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help=_ID)
    parser.set_defaults(module="forget", forgetting=False)
    shared_flags(parser, writes=True)


def _confirm(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help=_ID)
    parser.add_argument("--confidence", metavar="N", help=f"{_CONFIDENCE} (default: at least 8)")
    shared_flags(parser, writes=True)


def _prune(parser: Parser) -> None:
    for flag, purpose in (
        ("--forget", f"forget all that have this reason: {', '.join(_CAUSES)}"),
        ("--keep", "keep all that have this reason; both flags may be repeated"),
    ):
        parser.add_argument(
            flag, action="append", default=[], choices=_CAUSES, metavar="REASON", help=purpose
        )
    shared_flags(parser, writes=True)


def _promote(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help="a validated learning")
    parser.add_argument("--yes", action="store_true", help="confirm that it holds in any project")
    shared_flags(parser, writes=True)


def _demote(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help="a learning in the portfolio")
    parser.add_argument(
        "--back-to", metavar="PROJECT", required=True, help="a known project's name"
    )
    shared_flags(parser, writes=True)


def _import(parser: Parser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file or a folder of them")
    shared_flags(parser, writes=True)


def _export(parser: Parser) -> None:
    formats = ("ba-kit", "bullpen", "money-learn", "skill-md", "gstack")
    parser.add_argument("--format", choices=formats, help="default: a markdown table")
    parser.add_argument(
        "--to",
        metavar="FILE",
        help="CLAUDE.md or AGENTS.md, for confidence 7 or more; with --format, a new file",
    )
    _filters(parser)
    shared_flags(parser, writes=True)


VERBS: Verbs = {
    "add": ("Store a learning.", _add),
    "capture": ("Keep up to three learnings from a task's summary on stdin.", _capture),
    "list": ("Show recent learnings, grouped by kind.", _list),
    "search": ("Find learnings.", _search),
    "load": ("Print the learnings that matter for a task, 15 at most.", _load),
    "stats": ("Count the learnings.", lambda parser: shared_flags(parser, writes=False)),
    "show": ("Show one lesson with its evidence, history and guards.", _show),
    "forget": ("Put lessons aside, or undo a campaign's run.", _forget),
    "restore": ("Bring back lessons that were forgotten, superseded or deleted.", _restore),
    "confirm": ("Vouch for a lesson, and release it if it is held.", _confirm),
    "prune": ("Keep, supersede or forget doubtful learnings.", _prune),
    "promote": ("Share a learning with all of your projects.", _promote),
    "demote": ("Move a learning from the portfolio back to one project.", _demote),
    "import": ("Take in another tool's store, or knowledge files.", _import),
    "export": (
        "Write the store as a table, a block of CLAUDE.md, or another tool's store.",
        _export,
    ),
}
