"""The main job: resolve, gather, analyze, apply."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from analyzer.base.errors import LearnError
from analyzer.base.files import sweep
from analyzer.base.git import Git
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.history import gather_history
from analyzer.campaigns.resolve import resolve
from analyzer.campaigns.sources import Campaign
from analyzer.campaigns.telemetry import AUDIT_LINES, gather_telemetry
from analyzer.review.edits import Edit
from analyzer.rules.merge import merge_rules
from analyzer.run.analyze import Analysis
from analyzer.run.knowledge_files import KnowledgeFiles
from analyzer.run.lessons import Lineage
from analyzer.run.result import Result
from analyzer.run.setbacks import Setbacks
from analyzer.run.writer import Writer
from analyzer.store.compared import compared
from analyzer.store.left_out import left_out, taking_back
from analyzer.store.linking import record_with_links
from analyzer.store.store import Store

UNASKED = "unasked"
Progress = Callable[[Sequence[Any], str], Iterable[Any]]


@dataclass(frozen=True)
class Options:
    targets: Sequence[str] = ()
    everything: bool = False
    rules: bool = True
    hold_rules: bool = False
    """Prove rules, but leave them pending: nobody asked us to change harness.json."""
    unasked: bool = False
    """A hook started it, so it names no campaign on a person's behalf."""
    proposal: dict[str, Any] | None = None
    edits: Sequence[Edit] = ()
    """A review's checked edits, for the one target."""
    audit_lines: int | None = AUDIT_LINES
    commits: str | None = None
    citadel: str | None = None
    force: bool = False
    dry_run: bool = False
    jobs: int | None = None


@dataclass
class Run:
    results: list[Result] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Why campaigns of a batch were not done."""
    left_out: list[str] = field(default_factory=list)
    error: str | None = None
    """Why the rules or the store could not be written."""


def run(project: Project, options: Options, progress: Progress = lambda items, _: items) -> Run:
    write_ups = WriteUps(project, options.jobs)
    campaigns = resolve(write_ups, options.targets, everything=options.everything)
    done = Run()
    (done.failures if options.everything else done.notices).extend(write_ups.unreadable.values())
    done.notices += write_ups.notices + write_ups.namesakes(campaigns)
    if options.proposal is not None and len(campaigns) != 1:
        raise LearnError("--propose is about one campaign. Name it.")
    with Store(project, dry_run=options.dry_run) as store:
        if campaigns := _wanted(campaigns, write_ups, store, options, done):
            _learn(campaigns, write_ups, store, options, done, progress)
    return done


def _wanted(
    campaigns: list[Campaign], write_ups: WriteUps, store: Store, options: Options, done: Run
) -> list[Campaign]:
    """Without those that were forgotten, unless a person names them again."""
    forgotten = left_out(store) if campaigns else set()
    if forgotten and options.targets and not options.unasked:
        forgotten -= {each.slug for each in resolve(write_ups, options.targets, everything=False)}
    done.left_out = [each.slug for each in campaigns if each.slug in forgotten]
    done.notices += (
        f"{slug} was forgotten, so it is left out. `learn {slug}` learns it again."
        for slug in done.left_out
    )
    return [each for each in campaigns if each.slug not in forgotten]


def _learn(
    campaigns: list[Campaign],
    write_ups: WriteUps,
    store: Store,
    options: Options,
    done: Run,
    progress: Progress,
) -> None:
    project, git = store.project, Git.at(store.project.root)
    histories = gather_history(git, write_ups, campaigns, options.commits)
    telemetry = gather_telemetry(write_ups, campaigns, options.audit_lines)
    setbacks = Setbacks(store, insist=options.audit_lines != AUDIT_LINES)
    lineage = Lineage(store, write_ups, campaigns)

    analysis = Analysis(
        write_ups, campaigns, git, options.proposal, compared(store), rules=options.rules
    )
    analysis.proposals.carry_over(lineage.former)
    analysis.reviews.carry_over(lineage.former)
    analysis.reviews.note_edits(campaigns[0].slug, options.edits)
    for campaign in progress(campaigns, "Reading"):
        logged = telemetry[campaign.slug]
        logged.setbacks = setbacks.of(campaign.slug, logged.setbacks)
        done.results.append(analysis.of(campaign, histories[campaign.slug], logged))

    with store.changing():
        for folder in () if options.dry_run else (KNOWLEDGE, ".claude"):
            with suppress(LearnError):
                sweep(project.path(folder))
        if options.rules:
            _merge(project, done, options)
        files = KnowledgeFiles(
            project, force=options.force, dry_run=options.dry_run, with_rules=options.rules
        )
        writer = Writer(store, files, lineage, write_ups.vocabulary, done.results)
        _write(writer, options, done, progress)
        try:
            if not options.dry_run:
                back = taking_back(store, (result.slug for result in done.results))
                record_with_links(store, writer.events + back)
                setbacks.save()
                analysis.proposals.save(store)
                analysis.reviews.save()
                _note_who_asked(project, done, options)
                writer.unchanged.save()
        except LearnError as error:
            done.error = done.error or str(error)
        done.notices += analysis.proposals.notices + analysis.reviews.notices
        done.notices += setbacks.notices + store.index.bad_lines


def _note_who_asked(project: Project, done: Run, options: Options) -> None:
    """Until a person runs it, what a review makes of a campaign waits as its rules do."""
    before = project.private(UNASKED)
    now = before | {result.slug: options.hold_rules for result in done.results}
    if (waiting := {slug: True for slug in now if now[slug]}) != before:
        project.save_private(UNASKED, waiting)


def _merge(project: Project, done: Run, options: Options) -> None:
    merged = merge_rules(
        project,
        [rule for result in done.results for rule in result.rules],
        citadel=options.citadel,
        dry_run=options.dry_run,
        hold=options.hold_rules,
        read={source.path for result in done.results for source in result.campaign.sources},
    )
    done.error = merged.error
    settled = iter(merged.rules)
    for at, result in enumerate(done.results):
        if result.rules:
            rules = tuple(next(settled) for _ in result.rules)
            notices = (text for slug, text in merged.notices if slug == result.slug)
            done.results[at] = replace(result, rules=rules, notices=(*result.notices, *notices))


def _write(writer: Writer, options: Options, done: Run, progress: Progress) -> None:
    results, done.results = done.results, []
    for result in progress(results, "Writing"):
        try:
            done.results.append(writer.write(result))
        except LearnError as error:
            if len(results) == 1 and not options.everything:
                raise
            done.failures.append(str(error))
