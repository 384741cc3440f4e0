"""Every format that we read, and the choice among them."""

from typing import Protocol

from analyzer.base.encoding import tidy
from analyzer.base.secrets import Secrets
from analyzer.campaigns.read import (
    citadel,
    gsd,
    gsd_debug,
    incident,
    learnings_log,
    lessons,
    retrospective,
    solution,
)
from analyzer.campaigns.read.markdown import parse_markdown
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.sources import Source
from analyzer.text.vocabulary import Vocabulary


class Reader(Protocol):
    def claims(self, page: Page) -> bool:
        """Whether the file is of this format, by its place and its text."""

    def read(self, page: Page) -> Source: ...


# The first that claims a file reads it, so the formats with the clearest marks lead.
READERS: tuple[Reader, ...] = (
    citadel,
    learnings_log,
    gsd_debug,
    gsd,
    solution,
    lessons,
    incident,
    retrospective,
)


def read_write_up(
    text: str, path: str, place: str, vocabulary: Vocabulary, secrets: Secrets, *, named: bool
) -> Source | None:
    """None for an ordinary document. One that the user `named` is read for whatever it holds."""
    # Redacting before anything else keeps secrets out of every name, field and quote.
    page = Page(parse_markdown(secrets.redact(tidy(text)), path), vocabulary, place)
    reader = next((each for each in READERS if each.claims(page)), None)
    if named:
        return (reader or (incident if page.as_incident.part("cause") else retrospective)).read(
            page
        )
    if not reader or (reader is not citadel and page.is_template):
        return None
    if reader is citadel and place == "loose":  # It was moved out of Citadel's folders.
        return None
    source = reader.read(page)
    # Tools lay out their files before there is anything to put in them.
    is_blank = not any(source.findings) and not source.partly_read
    return None if is_blank and reader is not citadel else source
