"""All that one project's write-ups and knowledge files tell, whether or not it has been learned."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.project import KNOWLEDGE
from analyzer.campaigns.derived import deferred_phases
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.findings import Findings
from analyzer.campaigns.findings_of import campaign_failures
from analyzer.campaigns.linking import slug_key
from analyzer.campaigns.read.knowledge_file import read_knowledge
from analyzer.campaigns.sources import Source
from analyzer.knowledge.page import is_ours
from analyzer.repeats.grouping import episode_of, sighting
from analyzer.repeats.model import Episode, Sighting
from analyzer.report.model import Gap
from analyzer.report.open_work import is_open
from analyzer.report.sources import SourceLines
from analyzer.store.from_findings import campaign_of
from analyzer.text.dates import date_in_name
from analyzer.text.prose import code_spans


class Reading:
    def __init__(self, write_ups: WriteUps, label: str, forgotten: set[str]) -> None:
        """`forgotten`: the slugs of the campaigns that a person has put aside."""
        self._write_ups, self._lines = write_ups, SourceLines(write_ups.project)
        self.episodes: dict[str, Episode] = {}
        """By the key of the slug."""
        self.failures: list[Sighting] = []
        self.patterns: list[Sighting] = []
        self.decisions: list[Sighting] = []
        self.reverted: set[str] = set()
        """Ids of decisions."""
        self.follow_ups: list[Sighting] = []
        self.gaps: list[Gap] = []
        self.notices = [*write_ups.unreadable.values(), *write_ups.notices]
        files = list(self._knowledge_files())
        self.foreign = sorted(
            ((slug, source) for slug, source in files if source and any(source.findings)),
            key=lambda each: f"{each[1].completed or ''}",
        )
        """The knowledge files that are not ours, oldest first, each after its slug."""
        self._read_campaigns(label, forgotten, {slug_key(slug) for slug, _ in files})
        for slug, source in self.foreign:
            named = date_in_name(source.path)
            own = Episode(label, slug, source.completed or (named.last if named else None))
            self._take(source.findings, self.episodes.setdefault(slug_key(slug), own))

    def _read_campaigns(self, label: str, forgotten: set[str], covered: set[str]) -> None:
        # A campaign that gives no date was over by the time its lessons were extracted.
        extracted = {slug_key(slug): source.completed for slug, source in self.foreign}
        for campaign in self._write_ups.campaigns:
            key = slug_key(campaign.slug)
            episode = episode_of(campaign, label)._replace(date=campaign.date or extracted.get(key))
            self.episodes[key] = episode
            if campaign.slug in forgotten:
                continue
            told = campaign.told
            open_work = (*told.follow_ups, *deferred_phases(campaign.main.phases))
            self._take(
                Findings(told.patterns, campaign_failures(campaign), told.decisions, open_work),
                episode,
            )
            lacks = ["postmortem"] * (not campaign.postmortems)
            lacks += ["knowledge files"] * (key not in covered)
            if campaign.finished and lacks:
                self.gaps.append(Gap(episode, lacks))

    def _take(self, findings: Findings, episode: Episode) -> None:
        self.failures += (
            sighting(each, episode) for each in findings.antipatterns if each.origin != "derived"
        )
        self.patterns += (sighting(each, episode) for each in findings.patterns)
        self.decisions += (
            Sighting(episode, each.decision, "", None, each.evidence[0], each.id)
            for each in findings.decisions
        )
        self.reverted |= {each.id for each in findings.decisions if each.outcome == "reverted"}
        for each in findings.follow_ups:
            quote = each.evidence[0]
            if is_open(each.text, self._lines.of(quote), quote.line, self._write_ups.vocabulary):
                self.follow_ups.append(Sighting(episode, each.text, "", None, quote))

    def _knowledge_files(self) -> Iterator[tuple[str, Source | None]]:
        """Each file's campaign or session, and what it says beyond the sources that we have."""
        write_ups = self._write_ups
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
