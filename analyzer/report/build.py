"""Read one or more projects whole, for what keeps going wrong. Nothing in them is written."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.campaigns.derived import deferred_phases
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.findings import Findings
from analyzer.campaigns.findings_of import campaign_failures
from analyzer.campaigns.linking import slug_key
from analyzer.campaigns.read.knowledge_file import read_knowledge
from analyzer.campaigns.sources import Source
from analyzer.jsregex.matching import matcher
from analyzer.jsregex.syntax import PatternError
from analyzer.knowledge.page import is_ours
from analyzer.repeats.grouping import episode_of, repeats, same_advice, same_failures, sighting
from analyzer.repeats.identity import Claim
from analyzer.repeats.incidents import in_order, when
from analyzer.repeats.model import Cover, Episode, Gap, Repeat, Report, RuleHealth, Sighting
from analyzer.repeats.pairs import related_pairs
from analyzer.rules.book import RuleBook
from analyzer.rules.doctor import examine
from analyzer.rules.harness import Harness
from analyzer.rules.log import RuleLog
from analyzer.rules.model import HarnessRule
from analyzer.rules.rewrite import as_intended
from analyzer.store.from_findings import campaign_of
from analyzer.text.prose import code_spans


def report(projects: Sequence[Project]) -> tuple[Report, dict[str, Project]]:
    """The report, and the project that each episode's label stands for."""
    distinct = list({project.root: project for project in projects}.values())
    names = [project.name for project in distinct]
    labels = [p.name if names.count(p.name) == 1 else p.tree_key for p in distinct]
    labelled = dict(zip(labels if len(distinct) > 1 else [""], distinct, strict=True))
    reader = _Reader()
    for label, project in labelled.items():
        reader.read(project, label)
    found = Report(
        projects=labels,
        episodes=sorted(reader.episodes.values(), key=lambda each: (each.day, each.name)),
        repeats=[
            each._replace(guard=reader.guard(each))
            for each in repeats(same_failures(in_order(reader.failures)))
        ],
        confirmed=repeats(same_advice(in_order(reader.patterns))),
        conflicts=list(_conflicts(reader.advice)),
        follow_ups=sorted(in_order(reader.follow_ups), key=lambda each: each.episode.day or "~"),
        rules=reader.health,
        gaps=reader.gaps,
        notices=reader.notices,
    )
    return found, labelled


def _conflicts(advice: list[tuple[Sighting, Claim]]) -> Iterator[tuple[Sighting, Sighting]]:
    """Each pair with the older first."""
    advice = sorted(advice, key=lambda each: when(each[0]))
    for a, b, relation in related_pairs([claim for _, claim in advice]):
        older, newer = advice[a][0], advice[b][0]
        if relation == "opposite" and older.evidence.path != newer.evidence.path:
            yield older, newer


class _Reader:
    def __init__(self) -> None:
        self.episodes: dict[tuple[str, str], Episode] = {}
        self.failures: list[Sighting] = []
        self.patterns: list[Sighting] = []
        self.advice: list[tuple[Sighting, Claim]] = []
        self.follow_ups: list[Sighting] = []
        self.health: list[RuleHealth] = []
        self.gaps: list[Gap] = []
        self.notices: list[str] = []
        self._guards: list[tuple[str, HarnessRule, Cover]] = []

    def read(self, project: Project, label: str) -> None:
        write_ups = WriteUps(project)
        self.notices += write_ups.unreadable.values()
        files = list(self._knowledge_files(write_ups))
        # A campaign that gives no date was over by the time its lessons were extracted.
        extracted = {slug_key(slug): source.completed for slug, source in files if source}
        covered = {slug_key(slug) for slug, _ in files}
        for campaign in write_ups.campaigns:
            key = slug_key(campaign.slug)
            episode = episode_of(campaign, label)._replace(date=campaign.date or extracted.get(key))
            self.episodes[label, key] = episode
            told = campaign.told
            open_work = (*told.follow_ups, *deferred_phases(campaign.main.phases))
            self._take(
                Findings(told.patterns, campaign_failures(campaign), told.decisions, open_work),
                episode,
            )
            lacks = ["postmortem"] * (not campaign.postmortems) + ["knowledge files"] * (
                key not in covered
            )
            if campaign.finished and lacks:
                self.gaps.append(Gap(episode, lacks))
        for slug, source in files:
            if source and any(source.findings):
                session = Episode(label, slug, source.completed)
                self._take(
                    source.findings, self.episodes.setdefault((label, slug_key(slug)), session)
                )
        try:
            self._read_rules(project, label)
        except LearnError as error:
            self.notices.append(str(error))

    def guard(self, repeat: Repeat) -> Cover | None:
        """A rule that fires on code which the failure quotes; a live one if there is one."""
        quoted = {
            span
            for each in repeat.sightings[-10:]
            for span in code_spans(f"{each.title} {each.story}")
        }
        cure = code_spans(repeat.advice or "")[:1]
        found = []
        for label, rule, guard in self._guards:
            with suppress(PatternError, TimeoutError):
                test = matcher(as_intended(rule).pattern).test
                ours = any(each.episode.project == label for each in repeat.sightings)
                if ours and rule.pattern and any(test(code) or test(code + "(") for code in quoted):
                    found.append((guard.state != "live", any(map(test, cure)), guard))
        return min(found)[2] if found else None

    def _take(self, findings: Findings, episode: Episode) -> None:
        failures = [
            sighting(each, episode) for each in findings.antipatterns if each.origin != "derived"
        ]
        patterns = [sighting(each, episode) for each in findings.patterns]
        self.failures += failures
        self.patterns += patterns
        self.advice += ((each, Claim(each.title, each.story)) for each in patterns)
        self.advice += (
            (each, Claim(each.title, each.advice or "", failure=True)) for each in failures
        )
        for each in findings.decisions:
            claim = Claim(each.decision, reverted=each.outcome == "reverted")
            self.advice.append(
                (Sighting(episode, each.decision, "", None, each.evidence[0]), claim)
            )
        self.follow_ups += (
            Sighting(episode, f.text, "", None, f.evidence[0]) for f in findings.follow_ups
        )

    def _knowledge_files(self, write_ups: WriteUps) -> Iterator[tuple[str, Source | None]]:
        """Each file's campaign or session, and what it says beyond the sources that we have."""
        for path in write_ups.project.markdown_in(KNOWLEDGE):
            slug = PurePosixPath(path).stem.removesuffix("-patterns").removesuffix("-antipatterns")
            try:
                text = write_ups.project.read_text(path) or ""
                header = code_spans(text.partition("\n## ")[0])
                if is_ours(text) and (slug in write_ups.slugs or write_ups.sources.keys() & header):
                    yield slug, None
                    continue
                source = read_knowledge(text, path, write_ups.vocabulary, bundled.secrets())
            except LearnError as error:
                self.notices.append(str(error))
                continue
            yield slug if slug in write_ups.slugs else campaign_of(source), source

    def _read_rules(self, project: Project, label: str) -> None:
        book = RuleBook(project)
        prefix = f"{label}/" * bool(label)
        for each in examine(project, Harness(project)):
            guard = Cover(
                prefix + (each.rule.name or each.rule.pattern), "live" if each.live else "dead"
            )
            self.health.append(RuleHealth(*guard, len(each.hits), next(iter(each.problems), None)))
            self._guards.append((label, each.rule, guard))
        for record in RuleLog(project).records.values():
            if record.state in ("pending", "suggested"):
                guard = Cover(prefix + record.rule.id, record.state)
                self.health.append(
                    RuleHealth(*guard, len(book.with_hits(record.rule).hits), record.rule.pattern)
                )
                self._guards.append((label, record.rule.entry, guard))
