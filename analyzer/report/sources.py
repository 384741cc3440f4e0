"""The lines round a quote, and where a reader can find the whole file."""

from contextlib import suppress
from functools import cached_property

from analyzer.base import bundled
from analyzer.base.encoding import tidy
from analyzer.base.errors import LearnError
from analyzer.base.evidence import Evidence
from analyzer.base.git import Git
from analyzer.base.project import Project
from analyzer.report.forge import line_url


class SourceLines:
    def __init__(self, project: Project, *, shown: bool) -> None:
        """Lines that are to be `shown` lose their secrets."""
        self.project = project
        self._redact = bundled.secrets().redact if shown else str
        self._files: dict[str, list[str]] = {}

    def of(self, quote: Evidence) -> list[str]:
        """Its whole file, numbered as the readers number it."""
        if quote.path and quote.path not in self._files:
            self._files[quote.path] = []
            with suppress(LearnError):  # The readers have said why.
                if text := self.project.read_text(quote.path):
                    self._files[quote.path] = self._redact(tidy(text)).split("\n")
        return self._files.get(quote.path or "", [])

    def on_forge(self, quote: Evidence) -> str | None:
        """None unless the remote is a forge that we know, and the file is committed."""
        remote, commit, committed = self._checkout
        path = committed.get(quote.path or "")
        return line_url(remote, commit, path, quote.line) if path else None

    @cached_property
    def _checkout(self) -> tuple[str, str, dict[str, str]]:
        git = Git.at(self.project.root)
        with suppress(LearnError):
            if git and (remote := git.remote_url()):
                return remote, git.head(), git.committed()
        return "", "", {}
