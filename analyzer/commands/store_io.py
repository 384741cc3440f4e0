"""What the store's commands share: their filters, and their way of printing."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from analyzer.base.project import Project
from analyzer.commands.output import notify, show, show_json
from analyzer.store.model import (
    CURRENT,
    STATUSES,
    Filter,
    Learning,
    parse_category,
    parse_confidence,
    parse_kind,
)
from analyzer.store.store import Store, project_named


@contextmanager
def open_store(arguments: Namespace) -> Iterator[Store]:
    project = Project.find(arguments.project)
    if name := getattr(arguments, "of", None):
        project = project_named(name, project)
    with Store(project, dry_run=getattr(arguments, "dry_run", False)) as store:
        yield store
        notify(store.index.bad_lines)


def owner(arguments: Namespace, store: Store) -> str:
    """Whose lessons the filter chooses."""
    return "the portfolio" if arguments.portfolio else store.project.name


def chosen_filter(arguments: Namespace) -> Filter:
    floor = str(arguments.min_confidence or 1).lower()
    return Filter(
        kind=arguments.kind and parse_kind(arguments.kind),
        key=arguments.key,
        category=arguments.category and parse_category(arguments.category),
        namespace=arguments.namespace,
        tag=arguments.tag,
        # As a floor, a band means its lowest value.
        min_confidence={"hypothesis": 1, "emerging": 4}.get(floor) or parse_confidence(floor),
        statuses=STATUSES if getattr(arguments, "include_superseded", False) else CURRENT,
        every_telling=getattr(arguments, "include_superseded", False),
        layers=("portfolio",) if arguments.portfolio else ("project", "private"),
    )


def for_reader(learning: Learning) -> Learning:
    """Held words are for a person to judge. Whatever reads a pipe may be an agent."""
    judged = learning
    if learning.status not in CURRENT:  # Being put aside hides that it was held.
        from analyzer.store.admission import screened

        judged = screened(learning._replace(status="active"))
    return learning.masked() if judged.status == "held" and not sys.stdout.isatty() else learning


def present(arguments: Namespace, learnings: Sequence[Learning], text: str, **more: Any) -> None:
    if arguments.json:
        show_json(learnings=[for_reader(each).as_json() for each in learnings], **more)
    elif text:
        show(text)
