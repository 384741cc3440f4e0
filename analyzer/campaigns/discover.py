"""Read every write-up of a project, or recall those that have not changed."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from analyzer.base import bundled, cache
from analyzer.base.config import CONFIG, read_config
from analyzer.base.errors import LearnError
from analyzer.base.files import signature
from analyzer.base.project import Project, page_path
from analyzer.campaigns import places
from analyzer.campaigns.linking import link
from analyzer.campaigns.sources import Campaign, Source
from analyzer.text.vocabulary import Vocabulary
from analyzer.text.wordings import load_vocabulary

_WORTH_PROCESSES = 40


class WriteUps:
    def __init__(self, project: Project, jobs: int | None = None) -> None:
        self.project = project
        self.config = read_config(project)
        self.vocabulary = load_vocabulary(self.config)
        self.sources: dict[str, Source] = {}
        self.unreadable: dict[str, str] = {}
        """Each path that could not be read, and why."""
        self.listed: list[str] = self.config.get("sources", [])
        """The `sources:` of learn.yaml."""
        self.notices: list[str] = []
        self._read_all(dict(sorted(self._candidates())), jobs)

    @cached_property
    def campaigns(self) -> list[Campaign]:
        return link(list(self.sources.values()), self._written_for)

    @cached_property
    def slugs(self) -> set[str]:
        return {campaign.slug for campaign in self.campaigns}

    def namesakes(self, campaigns: list[Campaign]) -> list[str]:
        """Notices for the files that are passed over because a chosen one has their slug."""
        chosen = {each.file.slug: each.file.path for each in campaigns if each.file}
        if not chosen:
            return []
        used = {source.path for each in self.campaigns for source in each.sources}
        return [
            f"{path} was not read, because {chosen[source.slug]} has the same slug. Rename one."
            for path, source in self.sources.items()
            if path not in used and chosen.get(source.slug, path) != path
        ]

    def include(self, path: str) -> None:
        """Take in a file that the user named, wherever in the project it is."""
        if path in self.sources:
            return
        place = places.place_of(path, self.listed)
        if not place and places.is_ordinary(path) and not path.startswith(".planning/"):
            raise LearnError(f"{path} is a README, an index or a template, and not a write-up.")
        self._take({path: _read(self.project.root, self.vocabulary, True, (path, place))})
        if path in self.unreadable:
            raise LearnError(self.unreadable[path])

    def include_folder(self, folder: str) -> None:
        """Take in the write-ups of a folder that the user named."""
        prefix = "" if folder == "." else folder
        placed = ((path, places.place_of(path, ["."])) for path in self._files_in(prefix))
        fresh = [each for each in placed if each[1] and each[0] not in self.sources]
        self._take(dict(zip(dict(fresh), self._read_each(fresh, None), strict=True)))

    def _take(self, read: dict[str, Source | str | None]) -> None:
        for path, source in read.items():
            if isinstance(source, str):
                self.unreadable[path] = source
            elif source:
                self.sources[path] = source
        self.__dict__.pop("campaigns", None)
        self.__dict__.pop("slugs", None)

    def _candidates(self) -> Iterator[tuple[str, str]]:
        """Each file that may be a write-up, with its place. Only the usual folders are walked."""
        _, folders, names = next(os.walk(self.project.root), ("", [], []))
        paths = set(names)
        for folder in filter(places.is_usual_top, folders):
            try:
                paths.update(self._files_in(folder))
            except LearnError:
                if folder == ".planning":  # Any other folder may well be a link to elsewhere.
                    raise
        for source in self.listed:
            found = list(self._files_in(places.top_of(source)))
            paths.update(found)
            if not any(places.covers(source, path) for path in found):
                self.notices.append(f"{CONFIG}: no file matches `{source}` under sources.")
        return ((path, place) for path in paths if (place := places.place_of(path, self.listed)))

    def _files_in(self, folder: str) -> Iterator[str]:
        top = self.project.path(folder) if folder else self.project.root
        if top.is_file():
            yield folder
        for parent, folders, names in os.walk(top, onerror=self._note_unreadable):
            prefix = (folder + parent[len(str(top)) :].replace(os.sep, "/") + "/").lstrip("/")
            if prefix == ".planning/":
                for own in {"campaigns", "postmortems"}.intersection(folders):
                    yield from self.project.markdown_in(prefix + own)
                folders[:] = set(folders) - {"campaigns", "postmortems", "knowledge"}
            is_citadel = prefix.startswith((".planning/campaigns/", ".planning/postmortems/"))
            folders[:] = (
                each for each in folders if is_citadel or not places.is_skipped_folder(each)
            )
            yield from (
                prefix + name for name in names if name.lower().endswith((".md", ".markdown"))
            )

    def _note_unreadable(self, error: OSError) -> None:
        try:
            self.project.refuse_unreadable(error)
        except LearnError as unreadable:
            if Path(error.filename).name == ".planning":
                raise
            self.notices.append(f"{unreadable} Any write-up in it was missed.")

    def _written_for(self, slug: str) -> list[str]:
        """The files, if they are still there, that the header of a slug's knowledge file names."""
        with suppress(LearnError):
            text = self.project.read_text(page_path(slug, "patterns")) or ""
            named = re.findall(r"`([^`\n]+)`", text.partition("\n## ")[0])
            return [path for path in named if self.project.path(path).is_file()]
        return []

    def _read_all(self, placed: dict[str, str], jobs: int | None) -> None:
        name = f"sources-{self.project.tree_key}"
        known: dict[str, tuple[object, Source | None]] = cache.load(name, self.config) or {}
        signatures = {path: signature(self.project.root / path) for path in placed}
        stale = [
            each for each in placed.items() if known.get(each[0], (None,))[0] != signatures[each[0]]
        ]
        read = dict(zip(dict(stale), self._read_each(stale, jobs), strict=True))
        self._take({path: read[path] if path in read else known[path][1] for path in placed})
        if read.keys() - self.unreadable.keys():
            readable = (path for path in placed if path not in self.unreadable)
            kept = {path: (signatures[path], self.sources.get(path)) for path in readable}
            cache.save(name, self.config, kept)

    def _read_each(
        self, placed: list[tuple[str, str]], jobs: int | None
    ) -> list[Source | str | None]:
        read = partial(_read, self.project.root, self.vocabulary, False)
        workers = jobs or min(os.cpu_count() or 1, 8)
        if workers == 1 or len(placed) < _WORTH_PROCESSES:
            return list(map(read, placed))
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(workers) as pool:
            return list(pool.map(read, placed, chunksize=min(50, len(placed) // workers + 1)))


def _read(
    root: Path, vocabulary: Vocabulary, named: bool, placed: tuple[str, str]
) -> Source | str | None:
    """The source, why it cannot be read, or None if it is no write-up."""
    from analyzer.campaigns.read.readers import read_write_up

    path, place = placed
    try:
        saved = Project(root).read(path)
        if saved is None:
            raise LearnError(f"{path} does not exist, or is a link to nothing.")
        source = read_write_up(saved.text, path, place, vocabulary, bundled.secrets(), named=named)
    except LearnError as error:
        # Few of the files in a loose place are write-ups, so this one is likely not.
        return None if place == "loose" and not named else str(error)
    notice = saved.notice(path)
    return replace(source, notices=(notice, *source.notices)) if source and notice else source
