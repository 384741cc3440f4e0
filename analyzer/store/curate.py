"""Prune the store, and move learnings between a project and the portfolio."""

from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.store.add import remember
from analyzer.store.identity import topic
from analyzer.store.index import text_hash
from analyzer.store.model import USER_STATED, Filter, Learning
from analyzer.store.pruning import Doubt, doubts
from analyzer.store.store import PORTFOLIO, Store, known_projects

_ANY_PORTFOLIO = PORTFOLIO._replace(statuses=("active", "deprecated"))


def find_doubts(store: Store) -> list[Doubt]:
    def is_gone(artifact: str) -> bool:
        try:
            return (
                "://" not in artifact
                and store.project.real
                and not store.project.path(artifact).exists()
            )
        except (LearnError, OSError):
            return False  # It is outside the project, where we do not look.

    last_read = {id: read[1] for id, read in store.private("reads").items()}
    return list(doubts(store.index.select(Filter(), "created, at"), last_read, is_gone, store.time))


def keep(store: Store, learning: Learning) -> None:
    """A person vouches for it, which also confirms a row that was pending review."""
    with store.changing():
        current = store.get(learning.id) or learning
        status = "active" if current.status == "pending-review" else current.status
        store.append([current.revised(status=status, validated=store.now, reviewed=store.now)])


def retire(store: Store, learning: Learning) -> None:
    with store.changing():
        store.append([(store.get(learning.id) or learning).revised(status="deprecated")])


def supersede(store: Store, old: Learning, text: str) -> list[str]:
    """`text` is the new wording, or the id of a learning that already has it."""
    winner = store.get(text.strip()) or store.with_text(text, Filter())
    if winner and winner.id != old.id:
        with store.changing():
            store.append([old.revised(status="superseded"), winner.revised(supersedes=old.id)])
        return []
    kept = {
        field: getattr(old, field) for field in ("key", "tags", "category", "namespace", "layer")
    }
    return remember(
        store, Learning("", old.kind, text, source=USER_STATED, supersedes=old.id, **kept)
    ).notices


def promotable(store: Store, id: str) -> tuple[Learning, list[str]]:
    """The learning, and the other projects that have learned the same."""
    learning = store.get(id, Filter(statuses=("active",)))
    if not learning:
        raise LearnError(f"{store.project.name} has no active learning {id}. See `learn list`.")
    if learning.band != "validated":
        raise LearnError(
            f"{id} is {learning.band}. Only a validated learning (8 or more) is promoted."
        )
    others = []
    for project in known_projects():
        if project.key != store.project.key:
            with Store(project) as other:
                alike = other.index.select(Filter(), topic=text_hash(topic(learning)))
                if other.with_text(learning.text, Filter()) or topic(learning) in map(topic, alike):
                    others.append(project.name)
    return learning, others


def promote(store: Store, learning: Learning, others: list[str]) -> Learning:
    with store.changing():
        id = "L-port-" + learning.id.removeprefix("L-")
        before = store.get(id, _ANY_PORTFOLIO)
        if before and before.status == "active":
            return before
        copy = learning._replace(
            id=id,
            layer="portfolio",
            project=None,
            supersedes=None,
            seen_in=(store.project.name, *others),
            revision=before.revision + 1 if before else 1,
        )
        store.append([copy, learning.revised(promoted=True)])
    return copy


def demote(id: str, target: Project, *, dry_run: bool) -> Learning:
    with Store(target, dry_run=dry_run) as store, store.changing():
        ids = (id, "L-port-" + id.removeprefix("L-"))
        learning = next(filter(None, (store.get(each, PORTFOLIO) for each in ids)), None)
        if not learning:
            raise LearnError(f"The portfolio has no learning {id}. See `learn list --portfolio`.")
        home_id = learning.id.replace("L-port-", "L-", 1)
        base = store.get(home_id) or store.with_text(learning.text)
        base = base or learning._replace(id=home_id, layer="project")
        back = base.revised(
            status="active", promoted=False, was_portfolio=True, seen_in=learning.seen_in
        )
        store.append([back, learning.revised(status="deprecated")])
    return back
