"""Carry a plan out. A step that fails does not hold up the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from analyzer.adopt.plan import Plan
from analyzer.agent.install import Installer
from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.review.status import unguarded, unreviewed
from analyzer.rules.doctor import repair
from analyzer.rules.harness import Harness
from analyzer.run import pipeline
from analyzer.run.result import Result
from analyzer.run.summary import batch_notices
from analyzer.store.exchange.importing import import_paths
from analyzer.store.model import Filter, Learning
from analyzer.store.store import Store

_RECURRING = 3


@dataclass
class Adopted:
    results: list[Result] = field(default_factory=list)
    imported: int = 0
    repaired: int = 0
    rules: int = 0
    installed: list[str] = field(default_factory=list)
    lessons: int = 0
    recurring: list[Learning] = field(default_factory=list)
    unreviewed: int = 0
    unguarded: int = 0
    notices: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """About single write-ups, such as one with no postmortem."""
    errors: list[str] = field(default_factory=list)

    @contextmanager
    def step(self) -> Iterator[None]:
        try:
            yield
        except LearnError as error:
            self.errors.append(str(error))


def adopt(
    project: Project, plan: Plan, citadel: str | None, progress: pipeline.Progress
) -> Adopted:
    done = Adopted(errors=list(plan.problems))
    with done.step():  # First, so that a learned rule is not taken for the twin of a dead one.
        if plan.repairs:
            repaired = repair(project, (), citadel, dry_run=False)
            done.repaired = len(repaired.mended)
            done.notices += repaired.notices
    with done.step():
        ran = pipeline.run(project, pipeline.Options(everything=True, citadel=citadel), progress)
        done.results = ran.results
        done.notices += ran.notices
        done.remarks += batch_notices(ran.results)
        done.errors += [*ran.failures, *filter(None, [ran.error])]
    with Store(project) as store:
        for paths in (plan.knowledge, *([each] for each in plan.stores)):
            with done.step():
                for report in import_paths(store, list(map(str, paths))) if paths else ():
                    done.imported += len(report.added)
                    done.notices += report.problems
    with done.step():
        harness = Harness(project)
        done.rules = len(harness.rules)
    for agent in plan.agents:
        with done.step():
            installer = Installer(project, dry_run=False)
            installer.install(agent)
            done.installed.append(agent)
            done.notices[:0] = installer.notices  # They say what the user must do.
    with Store(project) as store:
        failures = store.index.select(Filter("antipattern", statuses=("active",)))
        failures.sort(key=lambda each: (each.strikes, each.age), reverse=True)
        done.recurring = [each for each in failures[:_RECURRING] if each.strikes > 1]
        done.lessons, done.unguarded = store.index.count(Filter()), len(unguarded(store))
    done.unreviewed = len(unreviewed(project))
    return done
