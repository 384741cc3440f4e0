"""`learn run`."""

from argparse import Namespace
from typing import Any

from analyzer.base.config import CONFIG
from analyzer.base.project import Project
from analyzer.campaigns.resolve import NONE_COMPLETED
from analyzer.commands.output import given_text, notify, progress, show, show_json
from analyzer.run import pipeline
from analyzer.run.proposals import parse_proposal
from analyzer.run.result import Result
from analyzer.run.summary import (
    batch_notices,
    batch_summary,
    left_alone,
    result_json,
    summary,
    totals_json,
)


def run(arguments: Namespace) -> int:
    options = pipeline.Options(
        targets=arguments.targets,
        everything=arguments.all,
        rules=not arguments.no_rules,
        proposal=_proposal(arguments.propose) if arguments.propose else None,
        audit_lines=arguments.audit_lines,
        commits=arguments.commits,
        citadel=arguments.citadel,
        force=arguments.force,
        dry_run=arguments.dry_run,
        jobs=arguments.jobs,
    )
    done = pipeline.run(Project.holding(arguments.project, options.targets), options, progress)
    batch = options.everything or len(done.results) > 1
    own = (notice for result in done.results for notice in result.notices)
    notify(
        [
            *done.notices,
            *(own if not batch else (*batch_notices(done.results), *left_alone(done.results))),
        ]
    )
    if arguments.unknown_sections:
        notify(_unknown_sections(done.results))
    nothing = [] if done.results or done.failures or done.left_out else [NONE_COMPLETED]
    errors = [*done.failures, *filter(None, [done.error])]
    if arguments.json:
        notify(nothing)
        campaigns = [result_json(result) for result in done.results]
        show_json(campaigns=campaigns, errors=errors, totals=totals_json(done.results))
    elif nothing:
        show(NONE_COMPLETED)
    elif batch and done.results:
        show(batch_summary(done.results, dry_run=options.dry_run, failed=len(done.failures)))
    elif done.results:
        show(summary(done.results[0], dry_run=options.dry_run))
    notify(errors)
    return 2 if done.error else 1 if done.failures else 0


def _proposal(path: str) -> dict[str, Any]:
    return parse_proposal(*given_text(path, "The proposal"))


def _unknown_sections(results: list[Result]) -> list[str]:
    sources = (source for result in results for source in result.campaign.sources)
    unknown = [heading for source in sources for heading in source.unknown_sections]
    if not unknown:
        return ["Every section was recognised."]
    return [
        *(f"{heading.place}: section not recognised: {heading.quote}" for heading in unknown),
        f"To have one read, name it under decisions, failures, successes, patterns, follow_ups or "
        f"ledger in {CONFIG}:\n  sections:\n    decisions: [{unknown[0].quote!r}]",
    ]
