"""Read one campaign or postmortem into all that it says by itself."""

import re
import unicodedata
from pathlib import PurePosixPath

from analyzer.base.encoding import tidy
from analyzer.base.secrets import Secrets
from analyzer.campaigns.extract.antipatterns import antipattern, corroboration
from analyzer.campaigns.extract.decisions import decision
from analyzer.campaigns.extract.follow_ups import follow_up
from analyzer.campaigns.extract.patterns import pattern
from analyzer.campaigns.extract.stated_rules import stated_rules
from analyzer.campaigns.findings import Findings
from analyzer.campaigns.read.header import Header
from analyzer.campaigns.read.markdown import parse_markdown
from analyzer.campaigns.read.note import read_notes
from analyzer.campaigns.read.outline import Outline
from analyzer.campaigns.read.phases import read_phases
from analyzer.campaigns.sources import Source
from analyzer.text.vocabulary import Vocabulary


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
    # Redacting before anything else keeps secrets out of every name, field and quote.
    document = parse_markdown(secrets.redact(tidy(text)), path)
    outline = Outline(document, vocabulary, entries)
    header = Header(document, outline, vocabulary)
    notes = list(read_notes(outline, vocabulary))
    slug = unicodedata.normalize("NFC", PurePosixPath(path).stem)
    finished = postmortem or header.finished
    title = re.sub(r"(?i)^\W*(?:campaign|post-?mortem) ?[:—–-] *", "", outline.title)
    return Source(
        path=path,
        slug=slug,
        title=title or slug,
        direction=header.get("direction"),
        status=header.get("status") or None,
        finished=finished,
        completed=header.completed,
        period=header.period(finished),
        campaign=header.campaign if postmortem else None,
        after=header.get("after"),
        scope=header.scope,
        cited_commits=header.cited_commits,
        phases=() if postmortem else read_phases(outline, vocabulary),
        findings=Findings(
            tuple(filter(None, (pattern(each, vocabulary) for each in notes))),
            tuple(filter(None, (antipattern(each, vocabulary) for each in notes))),
            tuple(filter(None, (decision(each, vocabulary) for each in notes))),
            tuple(filter(None, (follow_up(each, vocabulary) for each in notes))),
        ),
        corroborations=tuple(filter(None, (corroboration(each, vocabulary) for each in notes))),
        stated_rules=tuple(stated_rules(notes, outline, vocabulary)),
        unknown_sections=tuple(outline.unknown),
        notices=(*document.notices, *header.notices, *[f"{path} is empty."] * (not text.strip())),
    )
