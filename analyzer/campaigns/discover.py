"""Read every campaign and postmortem of a project, or recall those that have not changed."""

import os
from functools import cached_property, partial
from pathlib import Path

from analyzer.base import bundled, cache
from analyzer.base.config import read_config
from analyzer.base.errors import LearnError
from analyzer.base.files import signature
from analyzer.base.project import Project
from analyzer.campaigns.linking import link
from analyzer.campaigns.sources import Campaign, Source
from analyzer.text.vocabulary import Vocabulary
from analyzer.text.wordings import load_vocabulary

CAMPAIGNS = ".planning/campaigns"
POSTMORTEMS = ".planning/postmortems"
_WORTH_PROCESSES = 40


class WriteUps:
    def __init__(self, project: Project, jobs: int | None = None) -> None:
        self.project = project
        self._config = read_config(project)
        self.vocabulary = load_vocabulary(self._config)
        self.sources: dict[str, Source] = {}
        self.unreadable: dict[str, str] = {}
        """Each path that could not be read, and why."""
        self._read_all(project.markdown_in(CAMPAIGNS) + project.markdown_in(POSTMORTEMS), jobs)

    @cached_property
    def campaigns(self) -> list[Campaign]:
        postmortems = [each for each in self.sources.values() if is_postmortem(each.path)]
        files = [each for each in self.sources.values() if not is_postmortem(each.path)]
        return link(files, postmortems)

    @cached_property
    def slugs(self) -> set[str]:
        return {campaign.slug for campaign in self.campaigns}

    def namesakes(self, campaigns: list[Campaign]) -> list[str]:
        """Notices for the files that are passed over because a chosen one has their slug."""
        used = {each.slug: each.file.path for each in campaigns if each.file}
        return [
            f"{path} was not read, because {used[source.slug]} has the same slug. Rename one."
            for path, source in self.sources.items()
            if used.get(source.slug, path) != path and not is_postmortem(path)
        ]

    def include(self, path: str) -> None:
        """Take in a file that the user named, wherever in the project it is."""
        if path not in self.sources:
            source = _read(self.project.root, self.vocabulary, path)
            if isinstance(source, str):
                raise LearnError(source)
            self.sources[path] = source
            self.__dict__.pop("campaigns", None)

    def _read_all(self, paths: list[str], jobs: int | None) -> None:
        name = f"sources-{self.project.tree_key}"
        known: dict[str, tuple[object, Source]] = cache.load(name, self._config) or {}
        signatures = {path: signature(self.project.root / path) for path in paths}
        stale = [path for path in paths if known.get(path, (None,))[0] != signatures[path]]
        read = dict(zip(stale, self._read_each(stale, jobs), strict=True))
        for path in paths:
            source = read[path] if path in read else known[path][1]
            if isinstance(source, str):
                self.unreadable[path] = source
            else:
                self.sources[path] = source
        if read.keys() - self.unreadable.keys():
            kept = {path: (signatures[path], source) for path, source in self.sources.items()}
            cache.save(name, self._config, kept)

    def _read_each(self, paths: list[str], jobs: int | None) -> list[Source | str]:
        read = partial(_read, self.project.root, self.vocabulary)
        workers = jobs or min(os.cpu_count() or 1, 8)
        if workers == 1 or len(paths) < _WORTH_PROCESSES:
            return list(map(read, paths))
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(workers) as pool:
            return list(pool.map(read, paths, chunksize=min(50, len(paths) // workers + 1)))


def is_postmortem(path: str) -> bool:
    named_so = path.rpartition("/")[2].lower().startswith(("postmortem", "post-mortem"))
    return path.startswith(POSTMORTEMS + "/") or (named_so and not path.startswith(CAMPAIGNS + "/"))


def _read(root: Path, vocabulary: Vocabulary, path: str) -> Source | str:
    """The source, or why it cannot be read."""
    from analyzer.campaigns.read.citadel import read_source

    try:
        text = Project(root).read_text(path)
        if text is None:
            return f"{path} does not exist, or is a link to nothing."
        return read_source(
            text, path, vocabulary, bundled.secrets(), postmortem=is_postmortem(path)
        )
    except LearnError as error:
        return str(error)
