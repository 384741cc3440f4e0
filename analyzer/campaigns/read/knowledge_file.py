"""Knowledge files as the `/learn` prompt writes them, and as people extend them."""

import re
from dataclasses import replace

from analyzer.base.lazy_regex import lazy_regex
from analyzer.base.secrets import Secrets
from analyzer.campaigns.read.citadel import read_source
from analyzer.campaigns.sources import Source
from analyzer.text.vocabulary import Vocabulary

_SUFFIX = lazy_regex(r"-(anti-?)?patterns$", re.IGNORECASE)
_OUR_LINKS = lazy_regex(r" \(\[[^\]\n]{1,300}, line \d+\]\(\S+\)(?:, proposed)?\)")
_TITLE = lazy_regex(r"^#+ *(anti-?)?patterns? ?[:—-]", re.IGNORECASE | re.MULTILINE)


def is_knowledge(path: str, text: str) -> bool:
    return bool(_SUFFIX.search(path.removesuffix(".md")) or _TITLE.search(text[:500]))


def read_knowledge(text: str, path: str, vocabulary: Vocabulary, secrets: Secrets) -> Source:
    text = _OUR_LINKS.sub("", text)
    source = read_source(text, path, vocabulary, secrets, postmortem=True)
    named = _SUFFIX.search(source.slug) or _TITLE.search(text[:500])
    if named and not (source.findings.patterns or source.findings.antipatterns):
        # Its entries stand straight under the title, so the title says what they are.
        role = "failures" if named[1] else "successes"
        source = read_source(text, path, vocabulary, secrets, postmortem=True, entries=role)
    title = re.sub(r"(?i)^(?:anti-?)?patterns? ?[:—-] *", "", source.title)
    return replace(source, slug=_SUFFIX.sub("", source.slug), title=title)
