"""Find the lessons that a person should look at again, and act on their word."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from analyzer.base.errors import LearnError
from analyzer.base.git import Git, GitError
from analyzer.base.project import Project
from analyzer.base.worktree import WorkTree
from analyzer.rules.guards.book import GuardBook, ListedGuard
from analyzer.rules.guards.log import GuardLog, tallies
from analyzer.store import correct
from analyzer.store.add import remember
from analyzer.store.doubts import Doubt, doubts
from analyzer.store.model import CURRENT, USER_STATED, Filter, Learning
from analyzer.store.store import Store


def find_doubts(store: Store) -> list[Doubt]:
    last_read = {id: read[1] for id, read in store.project.private("reads").items()}
    lessons = store.index.select(Filter(), "created, at")
    return list(doubts(lessons, last_read, _gone_test(store.project), store.time))


def worn_out_guards(store: Store) -> list[ListedGuard]:
    counted = tallies(store.project)
    stopping = (
        each
        for each in GuardLog(store.project).guards.values()
        if each.stop and each.state == "active"
    )
    return [
        ListedGuard(g, [], counted[g.id])
        for g in stopping
        if g.id in counted and counted[g.id].is_worn_out
    ]


def settle_guards(store: Store, guards: Sequence[ListedGuard], answer: str) -> None:
    """`keep` lets them stop again, `tell` makes them only tell, and `retire` removes them."""
    with store.changing():
        book, chosen = (
            GuardBook(store.project, dry_run=store.dry_run),
            [each.guard for each in guards],
        )
        if answer == "retire":
            book.put(chosen, "removed")
        else:
            book.accept([each._replace(stop=answer == "keep") for each in chosen])


def _gone_test(project: Project) -> Callable[[str, bool], bool]:
    @cache
    def endings() -> tuple[set[str], set[str]]:
        """Prose names a file by the end of its path: those of today's files, and of former ones."""
        git, once = Git.at(project.root), []
        with suppress(GitError):
            once = git.ever_tracked() if git else []
        today = [path for path in WorkTree(project).paths if (project.root / path).exists()]
        now, former = (
            {path.split("/", at)[-1] for path in paths for at in range(path.count("/") + 1)}
            for paths in (today, once)
        )
        return now, former

    @cache
    def is_gone(artifact: str, only_named: bool) -> bool:
        try:
            if "://" in artifact or not project.real or (path := project.path(artifact)).exists():
                return False
        except (LearnError, OSError):
            return False  # It is outside the project, where we do not look.
        if not only_named:
            return True
        # A text may also name a file that was never the project's.
        now, former = endings()
        return artifact not in now and (
            artifact in former or ("/" in artifact and path.parent.is_dir())
        )

    return is_gone


def settle(
    store: Store, forget: Sequence[str], keep: Sequence[str]
) -> tuple[list[Doubt], list[Doubt]]:
    """Those forgotten and those kept, for these causes. Of a pair, only the lesser is forgotten."""
    with store.changing():
        found = find_doubts(store)
        gone = [d for d in found if any(r.cause in forget and not r.prevails for r in d.reasons)]
        ids = {each.learning.id for each in gone}
        kept = [
            d for d in found if d.learning.id not in ids and any(r.cause in keep for r in d.reasons)
        ]
        events = [
            e for d in gone for e in correct.closing(store, d.learning, "forgotten", why=d.text)
        ]
        events += (e for d in kept for e in correct.vouching(store, d.learning, "kept"))
        store.record(events)
    return gone, kept


def keep(store: Store, learning: Learning) -> None:
    with store.changing():
        store.record(correct.vouching(store, learning, "kept"))


def retire(store: Store, doubt: Doubt) -> None:
    with store.changing():
        correct.forget(store, [doubt.learning], doubt.text)


def supersede(store: Store, old: Learning, text: str) -> list[str]:
    """`text` is the new wording, or the id of a learning that already has it."""
    winner = store.get(correct.whole_id(store, text.strip())) or store.with_text(text, Filter())
    if winner and winner.status not in CURRENT:
        raise LearnError(f"{winner.id} is {winner.status}. Run `learn restore {winner.id}` first.")
    if winner and winner.id != old.id:
        with store.changing():
            store.record(correct.superseding(store, old, winner))
        return []
    kept = {
        field: getattr(old, field) for field in ("key", "tags", "category", "namespace", "layer")
    }
    return remember(
        store, Learning("", old.kind, text, source=USER_STATED, supersedes=old.id, **kept)
    ).notices
