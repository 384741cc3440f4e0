"""`learn review`."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.commands.output import given_text, notify, show, show_json
from analyzer.review.answer import parse_answer
from analyzer.review.worksheet import within
from analyzer.run.pipeline import UNASKED, Options
from analyzer.run.review_summary import review_json, review_summary, tally
from analyzer.run.reviewing import CampaignSheet, Reviewed, Sheet
from analyzer.run.stored_sheets import RepeatsSheet, StoredSheet, UnguardedSheet
from analyzer.store.store import Store
from analyzer.text.escaping import plural

if TYPE_CHECKING:
    from analyzer.agent.reviewer import Series


def run(arguments: Namespace) -> int:
    options = Options(
        targets=[arguments.target] if arguments.target else [],
        everything=arguments.all,
        citadel=arguments.citadel,
        dry_run=arguments.dry_run,
    )
    project = Project.holding(arguments.project, options.targets)
    if arguments.client is not None:
        return _with_client(project, options, arguments)
    if arguments.all:
        raise LearnError("--all needs --with claude, codex or a command. Or name one write-up.")
    if not arguments.answer:
        return _worksheet(project, options, arguments)
    answer = parse_answer(*given_text(arguments.answer, "The answer"))
    done = _answered(project, options, arguments).apply(answer)
    notify(done.notices)
    if arguments.json:
        show_json(**review_json([done]))
    else:
        show(review_summary(done, dry_run=options.dry_run))
    return 0


def _of_stored(arguments: Namespace) -> type[StoredSheet] | None:
    return UnguardedSheet if arguments.unguarded else RepeatsSheet if arguments.repeats else None


def _sheets(
    kind: type[StoredSheet], project: Project, options: Options, arguments: Namespace
) -> list[StoredSheet]:
    with Store(project) as store:
        pages = kind.waiting(store, again=arguments.again, headless=arguments.client is not None)
    return [
        kind(project, options, [each.id for each in failures], at, len(pages))
        for at, failures in enumerate(pages, 1)
    ]


def _worksheet(project: Project, options: Options, arguments: Namespace) -> int:
    page, target = arguments.page or 1, None
    if not (kind := _of_stored(arguments)):
        sheet = CampaignSheet(project, options, page)
        text, pages, target = sheet.text(), len(sheet.pages), sheet.draft.slug
    elif waiting := _sheets(kind, project, options, arguments):
        shown, pages = waiting[within(page, len(waiting))], len(waiting)
        text = shown.text()
        # An answer does not say which failures it passed over, and they must not come up again.
        project.save_private(kind.SHOWN, {"ids": shown.ids})
    else:
        text, pages = kind.NONE_LEFT, 0
    if arguments.json:
        show_json(target=target, page=page, pages=pages, worksheet=text if pages else None)
    else:
        show(text)
    onward = "once it is answered, this command" if kind else f"--page {page + 1}"
    notify([f"This is page {page} of {pages}; {onward} gives the next."] * (page < pages))
    return 0


def _answered(project: Project, options: Options, arguments: Namespace) -> Sheet:
    if kind := _of_stored(arguments):
        return kind(project, options, project.private(kind.SHOWN).get("ids", ()))
    sheet = CampaignSheet(project, options, arguments.page)
    sheet.options = replace(options, hold_rules=sheet.draft.slug in project.private(UNASKED))
    return sheet


def _work(project: Project, options: Options, arguments: Namespace) -> tuple[list["Series"], int]:
    from analyzer.agent.reviewer import Call, campaign_calls

    if not (kind := _of_stored(arguments)):
        return campaign_calls(project, options, again=arguments.again)
    sheets = _sheets(kind, project, options, arguments)
    return [[Call(f"page {each.page}", partial(replace, each))] for each in sheets], 0


def _with_client(project: Project, options: Options, arguments: Namespace) -> int:
    from analyzer.agent.headless import Headless
    from analyzer.agent.reviewer import review_with

    if arguments.page:
        raise LearnError("--with sends every page, so it takes no --page.")
    client = Headless(arguments.client, arguments.timeout)
    work, skipped = _work(project, options, arguments)
    calls = sum(map(len, work))
    notify(
        [
            f"{'Would make' if options.dry_run else 'Making'} {plural(calls, 'call')} to "
            f"{client.title}, and one more for each malformed answer."
            if calls
            else "There is nothing to review.",
            *[f"Reviewed and unchanged, so skipped: {skipped}. --again sends them too."]
            * bool(skipped),
        ]
    )
    done, errors = list[Reviewed](), dict[str, None]()
    outcomes = review_with(client, [] if options.dry_run else work, arguments.jobs)
    for number, (label, outcome) in enumerate(outcomes, 1):
        if isinstance(outcome, Reviewed):
            done.append(outcome)
            notify([f"[{number}/{calls}] {label}: {tally([outcome])}", *outcome.notices])
        else:
            said = "not done, for the same cause" if str(outcome) in errors else outcome
            notify([f"[{number}/{calls}] {label}: {said}"])
            errors[str(outcome)] = None
    if arguments.json:
        show_json(**review_json(done), calls=calls, skipped=skipped, errors=list(errors))
    elif done:
        blocks = [review_summary(each, dry_run=False) for each in done]
        show("\n\n".join(blocks + [f"Total: {tally(done)}"] * (len(done) > 1)))
    if errors:
        notify([f"{calls - len(done)} of {calls} are not reviewed. Run this again to go on."])
    return 0 if not errors else 1 if done else 2
