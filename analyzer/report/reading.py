"""All that one project's write-ups and knowledge files tell, whether or not it has been learned."""

from pathlib import PurePosixPath

from analyzer.base import bundled
from analyzer.base.cache import cached
from analyzer.base.config import read_config
from analyzer.base.errors import LearnError
from analyzer.base.files import signature
from analyzer.base.project import KNOWLEDGE
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.findings import Findings, FollowUp
from analyzer.campaigns.findings_of import campaign_findings
from analyzer.campaigns.linking import slug_key
from analyzer.campaigns.read.knowledge_file import read_knowledge
from analyzer.campaigns.sources import Campaign, Source
from analyzer.knowledge.page import is_ours
from analyzer.repeats.grouping import episode_of, sighting
from analyzer.repeats.model import Episode, Sighting
from analyzer.report.model import Gap
from analyzer.report.open_work import is_open
from analyzer.report.sources import SourceLines
from analyzer.review.edits import Draft
from analyzer.review.log import ReviewLog
from analyzer.review.sources import cited_by
from analyzer.store.from_findings import campaign_of, wording
from analyzer.text.dates import date_in_name
from analyzer.text.prose import code_spans


class Reading:
    def __init__(self, write_ups: WriteUps, label: str, forgotten: set[str]) -> None:
        """`forgotten`: the slugs of the campaigns that a person has put aside."""
        self._write_ups, self._lines = write_ups, SourceLines(write_ups.project, shown=False)
        self.episodes: dict[str, Episode] = {}
        """By the key of the slug."""
        self.failures: list[Sighting] = []
        self.patterns: list[Sighting] = []
        self.decisions: list[Sighting] = []
        self.reverted: set[str] = set()
        """Ids of decisions."""
        self.follow_ups: list[Sighting] = []
        self.gaps: list[Gap] = []
        self._reviews = ReviewLog(write_ups.project)
        files, unreadable = _knowledge_files(write_ups)
        self.notices = [*write_ups.unreadable.values(), *write_ups.notices, *unreadable]
        self.notices += self._reviews.notices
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
            self._take(self._reviewed(campaign), episode)
            lacks = ["postmortem"] * (not campaign.postmortems)
            lacks += ["knowledge files"] * (key not in covered)
            if campaign.finished and lacks:
                self.gaps.append(Gap(episode, lacks))

    def _reviewed(self, campaign: Campaign) -> Findings:
        """As `learn run` would find them, but for what only git and the telemetry show."""
        draft = Draft(list(campaign_findings(campaign, (), (), self._write_ups.vocabulary)))
        edits = self._reviews.edits(campaign.slug)
        sources = cited_by(self._write_ups.project, campaign, edits)
        for edit in edits:
            draft.apply(edit, sources)
        told = (e for e in draft.findings if e.origin != "derived" or isinstance(e, FollowUp))
        return Draft(list(told)).by_kind

    def _take(self, findings: Findings, episode: Episode) -> None:
        self.failures += (
            sighting(each, episode)._replace(advice=wording(each)["solution"])
            for each in findings.antipatterns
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


def _knowledge_files(write_ups: WriteUps) -> tuple[list[tuple[str, Source | None]], list[str]]:
    """Each file's campaign or session, with what it says beyond our sources; and the notices."""
    project = write_ups.project
    paths = project.markdown_in(KNOWLEDGE)

    def read() -> tuple[list[tuple[str, Source | None]], list[str]]:
        files, notices = [], []
        for path in paths:
            try:
                files.append(_knowledge_file(write_ups, path))
            except LearnError as error:
                notices.append(str(error))
        return files, notices

    signatures = [(path, signature(project.root / path)) for path in paths]
    key = signatures, sorted(write_ups.slugs), sorted(write_ups.sources), read_config(project)
    return cached(f"knowledge-{project.tree_key}", key, read)


def _knowledge_file(write_ups: WriteUps, path: str) -> tuple[str, Source | None]:
    slug = PurePosixPath(path).stem.removesuffix("-patterns").removesuffix("-antipatterns")
    text = write_ups.project.read_text(path) or ""
    header = code_spans(text.partition("\n## ")[0])
    if is_ours(text) and (slug in write_ups.slugs or write_ups.sources.keys() & header):
        return slug, None
    source = read_knowledge(text, path, write_ups.vocabulary, bundled.secrets())
    return slug if slug in write_ups.slugs else campaign_of(source), source
