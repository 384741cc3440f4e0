"""`--with`: worksheets go to the user's own agent, a few at once."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import NamedTuple

from analyzer.agent.headless import ClientError, Headless
from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.resolve import resolve
from analyzer.review.answer import Answer, MalformedError, parse_answer
from analyzer.review.citable import citable
from analyzer.review.log import ReviewLog
from analyzer.review.passages import digest_of
from analyzer.review.sources import sources_of
from analyzer.review.status import is_reviewed
from analyzer.review.worksheet import HEADLESS_SOURCE_CHARS, paged
from analyzer.run.pipeline import Options
from analyzer.run.reviewing import CampaignSheet, Reviewed, Sheet
from analyzer.store.left_out import left_out
from analyzer.store.store import Store


class Call(NamedTuple):
    label: str
    sheet: Callable[[], Sheet]
    """Made afresh for the answer: other answers have changed the project meanwhile."""


Series = list[Call]
"""The pages of one write-up go in turn, so that each sees what the last one changed."""


def campaign_calls(project: Project, options: Options, *, again: bool) -> tuple[list[Series], int]:
    """With the number of write-ups that are reviewed and unchanged."""
    log, wanted = ReviewLog(project), list[Series]()
    write_ups = WriteUps(project)
    campaigns = resolve(write_ups, options.targets, everything=options.everything)
    with Store(project) as store:
        forgotten = set() if options.targets else left_out(store)
    campaigns = [each for each in campaigns if each.slug not in forgotten]
    waiting = [each for each in campaigns if again or not is_reviewed(project, log, each)]
    sources = citable(write_ups, waiting)
    for campaign in waiting:
        slug, digest = campaign.slug, digest_of(sources_of(project, campaign))
        pages = len(paged(sources[slug], HEADLESS_SOURCE_CHARS))
        one = replace(options, targets=[str(project.root / campaign.main.path)], everything=False)

        def call(page: int, one: Options = one, label: str = slug, pages: int = pages) -> Call:
            label += f", page {page}" * (pages > 1)
            return Call(label, lambda: CampaignSheet(project, one, page, HEADLESS_SOURCE_CHARS))

        read = log.pages_read(slug, digest)
        left = [page for page in range(1, pages + 1) if again or (page, pages) not in read]
        wanted.append(list(map(call, left)))
    return wanted, len(campaigns) - len(waiting)


def review_with(
    client: Headless, work: Sequence[Series], jobs: int
) -> Iterator[tuple[str, Reviewed | LearnError]]:
    """Each answer is applied as it comes, so an interruption loses only the calls under way."""
    waiting = deque(work)
    running: dict[Future[Answer], Series] = {}
    with ThreadPoolExecutor(jobs) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < jobs:
                    series = waiting.popleft()
                    try:
                        running[pool.submit(_answer, client, series[0].sheet().text())] = series
                    except LearnError as error:
                        yield series[0].label, error
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    call, *rest = running.pop(future)
                    waiting.extendleft([rest] if rest else [])
                    try:
                        done = call.sheet().apply(future.result())
                    except LearnError as error:
                        if isinstance(error, ClientError) and error.fatal:
                            waiting.clear()
                            running = {each: running[each][:1] for each in running}
                        yield call.label, error
                    else:
                        yield call.label, done
        finally:
            client.stop()


def _answer(client: Headless, text: str) -> Answer:
    shown = f"The answer of {client.title}"
    try:
        return parse_answer(client.ask(text), shown)
    except MalformedError as error:
        again = f"{text}\n\nYour last answer could not be used. {error} Send only the JSON object."
    return parse_answer(client.ask(again), shown)
