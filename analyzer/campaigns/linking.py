"""Which postmortem belongs to which campaign."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from analyzer.campaigns.sources import Campaign, Source

_DATE_SUFFIX = re.compile(r"[-_ ]?\d{4}-\d\d-\d\d(?:[-_]\w{1,6})?$")
_POSTMORTEM = re.compile(r"^post-?mortem[-_ ]|[-_ ]post-?mortem$", re.IGNORECASE)


def slug_key(slug: str) -> str:
    return unicodedata.normalize("NFC", slug).casefold()


def link(files: Sequence[Source], postmortems: Sequence[Source]) -> list[Campaign]:
    # A campaign that was copied to completed/ and not moved is one campaign.
    by_slug = {slug_key(file.slug): file for file in sorted(files, key=_archived)}
    by_stem: defaultdict[str, list[Source]] = defaultdict(list)
    for key, file in by_slug.items():
        by_stem[_undated(key)].append(file)
    by_title = {slug_key(file.title): file for file in by_slug.values()}
    linked: defaultdict[str, list[Source]] = defaultdict(list)
    for postmortem in postmortems:
        name = _POSTMORTEM.sub("", postmortem.slug)
        named = slug_key(postmortem.campaign or "")
        found = by_slug.get(named) or by_title.get(named)
        # The file name is a last resort: a slug's own date gets replaced in it.
        if not found and postmortem.campaign != "" and (not named or " " in named):
            key = slug_key(name)
            found = by_slug.get(key) or by_slug.get(_DATE_SUFFIX.sub("", key))
            found = found or _latest_before(by_stem.get(_undated(key), []), postmortem)
        linked[found.slug if found else _own_slug(name, postmortem, by_slug)].append(postmortem)
    campaigns = [Campaign(f.slug, f, tuple(linked.pop(f.slug, ()))) for f in by_slug.values()]
    campaigns += [Campaign(slug, None, tuple(group)) for slug, group in linked.items()]
    return sorted(campaigns, key=lambda campaign: campaign.slug)


def _archived(file: Source) -> bool:
    return "/completed/" in file.path.lower()


def _undated(name: str) -> str:
    return _DATE_SUFFIX.sub("", name).rstrip("-_ ")


def _latest_before(files: list[Source], postmortem: Source) -> Source | None:
    if len(files) == 1:
        return files[0]
    written = postmortem.completed
    earlier = [f for f in files if written and f.period.start and f.period.start <= written]
    return max(earlier, key=lambda file: file.slug, default=None)


def _own_slug(name: str, postmortem: Source, taken: dict[str, Source]) -> str:
    """Named for its lost campaign; else for itself, dated, as ad-hoc sessions share names."""
    if re.fullmatch(r"\w[\w.-]{0,150}", postmortem.campaign or ""):
        return postmortem.campaign or ""
    return name if name and slug_key(name) not in taken else f"postmortem-{name}"
