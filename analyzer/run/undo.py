"""Forget lessons or a whole run, and bring them back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.knowledge.blocks import tag_of
from analyzer.rules.book import RuleBook
from analyzer.rules.guards.book import GuardBook
from analyzer.run.knowledge_files import KINDS, open_page, save_page
from analyzer.store import correct
from analyzer.store.events import CLOSINGS, Telling
from analyzer.store.from_findings import finding_id
from analyzer.store.left_out import leaving_out, left_out, taking_back
from analyzer.store.model import CAMPAIGN, CURRENT, IMPORTED, STATUSES, Filter, Learning
from analyzer.store.store import Store


@dataclass
class Changed:
    learnings: list[Learning] = field(default_factory=list)
    campaigns: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def forget(store: Store, words: Sequence[str], why: str | None, citadel: str | None) -> Changed:
    """Each word is a lesson's id or a campaign's slug. If one is neither, nothing is done."""
    done, why = Changed(), why and bundled.secrets().anonymise(why)
    with store.changing():
        lessons = {word: correct.find(store, word) for word in words}
        slugs = {word: _tellings_of(store, word) for word in words if not lessons[word]}
        for slug, tellings in slugs.items():
            _undo_run(store, slug, tellings, why, citadel, done)
        named = list({each.id: each for each in lessons.values() if each}.values())
        done.learnings += correct.forget(store, named, why)
    return done


def _tellings_of(store: Store, slug: str) -> list[Telling]:
    """What its run stored; without a run, what was imported about it."""
    own = store.tellings_where("origin = ? AND path NOT NULL", slug)
    if own or ("/" not in slug and any(open_page(store.project, slug, k).page for k in KINDS)):
        return own
    every = store.index.select(Filter(statuses=STATUSES, every_telling=True))
    told = (store.telling(each) for each in every if slug in each.campaigns)
    imported = [t for t in told if t.said.source == IMPORTED and slug in t.said.campaigns]
    if imported or slug in left_out(store):
        return imported
    from difflib import get_close_matches

    near = get_close_matches(slug, {name for each in every for name in each.campaigns}, 2, 0.5)
    hint = f"Did you mean {' or '.join(near)}?" if near else "`learn list` gives the ids."
    raise LearnError(f"No lesson and no learned campaign is called '{slug}'. {hint}")


def _undo_run(
    store: Store,
    slug: str,
    tellings: list[Telling],
    why: str | None,
    citadel: str | None,
    done: Changed,
) -> None:
    pages = [open_page(store.project, slug, kind) for kind in KINDS]
    # First, because it is the step that Citadel's receipt can refuse.
    done.rules += RuleBook(store.project, citadel=citadel, dry_run=store.dry_run).withdraw(slug)
    guards = GuardBook(store.project, dry_run=store.dry_run)
    own = [each for each in guards.named(slug) if each.campaign == slug]
    done.rules += (each.guard.id for each in guards.put(own, "withdrawn"))
    events = leaving_out(store, slug, why)
    for each in tellings:
        # Withdrawn, so that naming the campaign again brings them back.
        if each.said.status in CURRENT:
            events += (
                *each.brought_here(),
                each.then("withdrawn", store.now, why=f"{slug} was forgotten"),
            )
            done.learnings.append(each.learning._replace(status="withdrawn"))
    store.record(events)
    done.campaigns.append(slug)
    for path, _, page in pages:
        if page and page.is_untouched:
            done.files.append(path)
            if not store.dry_run:
                store.project.path(path).unlink()
        elif page:
            done.notices.append(f"{path} has been edited, so it is left in place.")


def restore(store: Store, words: Sequence[str]) -> Changed:
    """An entry that was deleted from its knowledge file is written there again."""
    done, rewritten = Changed(), []
    with store.changing():
        forgotten = left_out(store)
        named = (correct.named(store, word) for word in words if word not in forgotten)
        for lesson in {each.id: each for each in named}.values():
            telling = store.telling(lesson)
            if lesson.status not in CLOSINGS.values():
                done.notices.append(
                    f"{lesson.id} is {lesson.status}, so there is nothing to restore."
                )
                continue
            done.learnings.append(back := correct.restore(store, lesson))
            done.notices += correct.if_held(back)
            if telling.said.source == CAMPAIGN and any(each.by_pen for each in telling.closings):
                _undelete(store, telling.said)
                rewritten.append(slug := telling.said.campaigns[0])
                if slug in forgotten and slug not in words:
                    done.notices.append(f"{slug} was forgotten, and comes back with {lesson.id}.")
        done.campaigns = list(dict.fromkeys([*(w for w in words if w in forgotten), *rewritten]))
        guards = GuardBook(store.project, dry_run=store.dry_run)
        for slug in (each for each in done.campaigns if each in forgotten):
            done.rules += (each.id for each in guards.reinstate(slug))
    for slug in done.campaigns:
        whole = slug in forgotten
        if not (whole and _restore_imported(store, slug, done)) and not store.dry_run:
            _learn_again(store, slug, done, whole=whole)
    return done


def _restore_imported(store: Store, slug: str, done: Changed) -> bool:
    """No run can bring back what was only imported about it."""
    with store.changing():
        tellings = _tellings_of(store, slug)
        if not tellings or any(each.said.source != IMPORTED for each in tellings):
            return False
        events = taking_back(store, [slug])
        for each in tellings:
            events += each.restoring(store.now, "withdrawn")
            if {closing.name for closing in each.closings} == {"withdrawn"}:
                status = correct.reopened_status(each, store.now)
                done.learnings.append(each.learning._replace(status=status))
        store.record(events)
    return True


def _learn_again(store: Store, slug: str, done: Changed, *, whole: bool) -> None:
    """Only a whole run gets its rules back. They wait if, and only if, they did before."""
    from analyzer.campaigns.discover import WriteUps
    from analyzer.run import pipeline

    if slug not in WriteUps(store.project, 1).slugs:  # A run would take a name that is like it.
        done.errors.append(f"{slug} has no write-up any more, so it cannot be learned again.")
        return
    store.index.close()
    waits = slug in store.project.private(pipeline.UNASKED)
    options = pipeline.Options([slug], rules=whole, hold_rules=waits)
    try:
        ran = pipeline.run(store.project, options)
    except LearnError as error:
        done.errors.append(str(error))
        return
    done.errors += filter(None, [*ran.failures, ran.error])
    for result in ran.results:
        done.files += result.files
        done.rules += (rule.name or rule.id for rule in result.rules if rule.status == "added")
        done.notices += result.notices if whole else ()


def _undelete(store: Store, lesson: Learning) -> None:
    tag = tag_of(finding_id(lesson))
    for path, saved, page in (
        open_page(store.project, lesson.campaigns[0], kind) for kind in KINDS
    ):
        if page and tag in page.deleted and not store.dry_run:
            page.record.dropped.append(tag)
            save_page(store.project, path, saved, str(page))
