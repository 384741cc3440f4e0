"""`learn rules list|add|accept|remove`."""

from argparse import Namespace

from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.campaigns.sources import StatedRule
from analyzer.commands.output import notify, show, show_json
from analyzer.jsregex.matching import escape
from analyzer.rules.book import Listed, RuleBook
from analyzer.rules.model import Rule
from analyzer.rules.render import rule_text


def run(arguments: Namespace) -> int:
    book = RuleBook(
        Project.find(arguments.project),
        citadel=getattr(arguments, "citadel", None),
        dry_run=getattr(arguments, "dry_run", False),
    )
    action = {"list": _list, "add": _add, "accept": _accept, "remove": _remove}[arguments.action]
    listed = action(book, arguments)
    if arguments.json:
        show_json(rules=[rule.as_json() | {"state": state} for rule, state in listed])
    elif listed:
        show("\n\n".join(rule_text(*each) for each in listed))
    else:
        show("No rules. `learn` finds them in campaigns, and `learn rules add` takes your own.")
    notify(book.notices)
    return 0


def _list(book: RuleBook, arguments: Namespace) -> list[Listed]:
    return [
        Listed(book.with_hits(rule), state) for rule, state in book.known() if state != "withdrawn"
    ]


def _add(book: RuleBook, arguments: Namespace) -> list[Listed]:
    pattern = escape(arguments.pattern) if arguments.literal else arguments.pattern
    bad = arguments.bad or (arguments.pattern if arguments.literal else None)
    if not arguments.message.strip():
        raise LearnError(
            "--message is empty, and the hook skips a rule without one. Say what to do."
        )
    stated = StatedRule(pattern, arguments.files, arguments.message, None, bad, arguments.good)
    rule = book.add(stated, arguments.name)
    if rule.status == "suggested":
        book.notices.append(f"To merge it all the same: learn rules accept {rule.id}")
    return [_settled(rule)]


def _accept(book: RuleBook, arguments: Namespace) -> list[Listed]:
    states = ("pending", "suggested") if arguments.all else ("pending",) * arguments.pending
    if not (arguments.rules or states):
        raise LearnError("Name a rule or a campaign, or pass --pending. See `learn rules list`.")
    rules = book.accept(arguments.rules, states)
    return [_settled(rule) for rule in rules]


def _remove(book: RuleBook, arguments: Namespace) -> list[Listed]:
    return [Listed(rule, "removed") for rule in book.remove(arguments.rules)]


def _settled(rule: Rule) -> Listed:
    return Listed(rule, "merged" if rule.status == "added" else rule.status)
