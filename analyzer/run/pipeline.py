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
from analyzer.campaigns.telemetry import AUDIT_LINES, gather_telemetry
from analyzer.rules.merge import merge_rules
from analyzer.run.analyze import Analysis
from analyzer.run.feed_store import feed_store
from analyzer.run.knowledge_files import KnowledgeFiles
from analyzer.run.proposals import Proposals
from analyzer.run.result import Result
from analyzer.store.store import Store

Progress = Callable[[Sequence[Any], str], Iterable[Any]]


@dataclass(frozen=True)
class Options:
    targets: Sequence[str] = ()
    everything: bool = False
    rules: bool = True
    hold_rules: bool = False
    """Prove rules, but leave them pending: nobody asked us to change harness.json."""
    proposal: dict[str, Any] | None = None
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
    error: str | None = None
    """Why the rules or the store could not be written."""


def run(project: Project, options: Options, progress: Progress = lambda items, _: items) -> Run:
    write_ups = WriteUps(project, options.jobs)
    campaigns = resolve(write_ups, options.targets, everything=options.everything)
    done = Run()
    (done.failures if options.everything else done.notices).extend(write_ups.unreadable.values())
    done.notices += write_ups.namesakes(campaigns)
    if options.proposal is not None and len(campaigns) != 1:
        raise LearnError("--propose is about one campaign. Name it.")
    if not campaigns:
        return done

    git = Git.at(project.root)
    histories = gather_history(git, write_ups, campaigns, options.commits)
    telemetry = gather_telemetry(write_ups, campaigns, options.audit_lines)

    analysis = Analysis(write_ups, campaigns, git, options.proposal, rules=options.rules)
    for campaign in progress(campaigns, "Reading"):
        slug = campaign.slug
        done.results.append(analysis.of(campaign, histories[slug], telemetry[slug]))

    with project.lock(dry_run=options.dry_run):
        for folder in () if options.dry_run else (KNOWLEDGE, ".claude"):
            with suppress(LearnError):
                sweep(project.path(folder))
        if options.rules:
            _merge(project, done, options)
        _write(project, done, options, progress)
        if not options.dry_run:
            _store(write_ups, done, analysis.proposals)
    return done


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


def _write(project: Project, done: Run, options: Options, progress: Progress) -> None:
    files = KnowledgeFiles(
        project, force=options.force, dry_run=options.dry_run, with_rules=options.rules
    )
    results, done.results = done.results, []
    for result in progress(results, "Writing"):
        try:
            done.results.append(files.write(result))
        except LearnError as error:
            if len(results) == 1 and not options.everything:
                raise
            done.failures.append(str(error))


def _store(write_ups: WriteUps, done: Run, proposals: Proposals) -> None:
    try:
        with Store(write_ups.project) as store:
            proposals.save(store)
            feed_store(store, done.results, write_ups.slugs)
            done.notices += proposals.notices + store.index.bad_lines
    except LearnError as error:
        done.error = done.error or str(error)
