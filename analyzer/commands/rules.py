"""`learn rules list|add|accept|remove`."""

from argparse import Namespace

from analyzer.base.project import Project
from analyzer.campaigns.sources import StatedRule
from analyzer.commands.output import notify, show, show_json
from analyzer.rules.book import Listed, RuleBook
from analyzer.rules.render import rule_text


def run(arguments: Namespace) -> int:
    book = RuleBook(
        Project.find(arguments.project),
        citadel=getattr(arguments, "citadel", None),
        dry_run=getattr(arguments, "dry_run", False),
    )
    listed = _act(book, arguments)
    if arguments.json:
        show_json(rules=[rule.as_json() | {"state": state} for rule, state in listed])
    elif listed:
        show("\n\n".join(rule_text(*each) for each in listed))
    else:
        show("No rules. `learn` finds them in campaigns, and `learn rules add` takes your own.")
    notify(book.notices)
    return 0


def _act(book: RuleBook, given: Namespace) -> list[Listed]:
    if given.action == "add":
        stated = StatedRule(given.pattern, given.files, given.message, None, given.bad, given.good)
        return [book.add(stated, given.name, literal=given.literal)]
    if given.action == "accept":
        return book.accept(given.rules, pending=given.pending, everything=given.all)
    return book.remove(given.rules) if given.action == "remove" else book.listing()
