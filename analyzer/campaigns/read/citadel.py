"""Citadel's campaigns and postmortems."""

import re
import unicodedata
from pathlib import PurePosixPath

from analyzer.base.encoding import tidy
from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.secrets import Secrets
from analyzer.campaigns.extract.antipatterns import antipattern, corroboration
from analyzer.campaigns.extract.decisions import decision
from analyzer.campaigns.extract.follow_ups import follow_up
from analyzer.campaigns.extract.patterns import pattern
from analyzer.campaigns.extract.stated_rules import stated_rules
from analyzer.campaigns.findings import Findings
from analyzer.campaigns.read.document import Document
from analyzer.campaigns.read.header import Header, cited_commits
from analyzer.campaigns.read.markdown import parse_markdown
from analyzer.campaigns.read.note import read_notes
from analyzer.campaigns.read.outline import Outline, words_in
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.read.phases import read_phases
from analyzer.campaigns.sources import Source
from analyzer.text.vocabulary import Vocabulary

_CAMPAIGN_MARKS = lazy_regex(
    r"(?im)^#+ \W*(?:campaign ?[:—–-]|(?:decision log|feature ledger|active context|phases)\W*$)"
)
_POSTMORTEM_MARKS = lazy_regex(r"(?im)^[>*\s-]{0,6}campaign\**:|^#+ [\W\d]{0,6}what broke\W*$")


def claims(page: Page) -> bool:
    text = page.document.text
    if page.place == "postmortem":  # People keep other templates in Citadel's folder too.
        return bool(_POSTMORTEM_MARKS.search(text)) or not page.as_incident.part("cause")
    if page.place == "campaign":
        return True
    if _is_postmortem(page):
        return bool(_POSTMORTEM_MARKS.search(text)) and not page.as_incident.part("cause")
    # Any plan may have phases, so outside its folder a campaign must be asked for.
    marks = _CAMPAIGN_MARKS.findall(text)
    enough = len(marks) > 1 if page.place == "listed" else bool(marks and not page.place)
    return enough and not page.as_incident.part("cause")


def _is_postmortem(page: Page) -> bool:
    named_so = page.path.rpartition("/")[2].lower().startswith(("postmortem", "post-mortem"))
    return page.place == "postmortem" or (named_so and page.place != "campaign")


def read(page: Page) -> Source:
    return _read(page.document, page.vocabulary, _is_postmortem(page), None)


def read_source(
    text: str,
    path: str,
    vocabulary: Vocabulary,
    secrets: Secrets,
    *,
    postmortem: bool,
    entries: str | None = None,
) -> Source:
    """With `entries`, a section that we do not know is one entry of that role."""
    document = parse_markdown(secrets.redact(tidy(text)), path)
    return _read(document, vocabulary, postmortem, entries)


def _read(
    document: Document, vocabulary: Vocabulary, postmortem: bool, entries: str | None
) -> Source:
    path, text = document.path, document.text
    outline = Outline(document, vocabulary, entries)
    header = Header(document, outline, vocabulary)
    notes = list(read_notes(outline.passages, vocabulary))
    slug = unicodedata.normalize("NFC", PurePosixPath(path).stem)
    finished = postmortem or header.finished
    title = re.sub(r"(?i)^\W*(?:campaign|post-?mortem) ?[:—–-] *", "", outline.title)
    told = [(p.role, p.item if p.whole else p.item._replace(children=())) for p in outline.passages]
    return Source(
        path=path,
        slug=slug,
        format="postmortem" if postmortem else "campaign",
        title=title or slug,
        direction=header.get("direction"),
        status=header.get("status") or None,
        finished=finished,
        completed=header.completed,
        period=header.period(finished),
        campaign=header.campaign if postmortem else None,
        campaign_path=header.campaign_path,
        after=header.get("after"),
        scope=header.scope,
        cited_commits=cited_commits(text, vocabulary),
        phases=() if postmortem else read_phases(outline, vocabulary),
        findings=Findings(
            tuple(filter(None, (pattern(each, vocabulary) for each in notes))),
            tuple(filter(None, (antipattern(each, vocabulary) for each in notes))),
            tuple(filter(None, (decision(each, vocabulary) for each in notes))),
            tuple(filter(None, (follow_up(each, vocabulary) for each in notes))),
        ),
        corroborations=tuple(filter(None, (corroboration(each, vocabulary) for each in notes))),
        stated_rules=tuple(stated_rules(notes, outline.passages, vocabulary)),
        unknown_sections=tuple(outline.unknown),
        notices=(*document.notices, *header.notices, *[f"{path} is empty."] * (not text.strip())),
        words=words_in(item for _, item in told),
        unread_words=words_in(item for role, item in told if role == "unknown"),
    )
