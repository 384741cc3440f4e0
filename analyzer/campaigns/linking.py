"""Which postmortem belongs to which campaign, and the slug that each goes by."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from analyzer.base.evidence import fingerprint
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.sources import Campaign, Source

Holders = Callable[[str], Sequence[str]]
_CITADEL_FOLDERS = (".planning/campaigns/", ".planning/postmortems/")
_SLUG_BYTES = 150
_DATE_SUFFIX = lazy_regex(r"[-_ ]?\d{4}-\d\d-\d\d(?:[-_]\w{1,6})?$")
_POSTMORTEM = lazy_regex(r"^post-?mortem[-_ ]|[-_ ]post-?mortem$", re.IGNORECASE)


def slug_key(slug: str) -> str:
    return unicodedata.normalize("NFC", slug).casefold()


def link(sources: Sequence[Source], written_for: Holders) -> list[Campaign]:
    """`written_for` gives the files that a slug's knowledge files were made from."""
    files = [each for each in sources if each.format == "campaign"]
    postmortems = [each for each in sources if _is_linked(each)]
    namesakes: defaultdict[str, list[Source]] = defaultdict(list)
    for file in files:
        namesakes[slug_key(file.slug)].append(file)
    files = []
    for group in namesakes.values():
        kept, others = _apart(group[0].slug, group, written_for)
        files += [*kept, *(replace(each, slug=path_slug(each.path)) for each in others)]
    # A campaign that was copied to completed/ and not moved is one campaign.
    by_slug = {slug_key(file.slug): file for file in sorted(files, key=_archived)}
    by_path = {_identity(file.path): file for file in by_slug.values()}
    by_stem: defaultdict[str, list[Source]] = defaultdict(list)
    for key, file in by_slug.items():
        by_stem[_undated(key)].append(file)
    by_title = {slug_key(file.title): file for file in by_slug.values()}
    linked: defaultdict[str, list[Source]] = defaultdict(list)
    for postmortem in postmortems:
        name = _POSTMORTEM.sub("", postmortem.slug)
        named = slug_key(postmortem.campaign or "")
        found = by_path.get(_identity(postmortem.campaign_path))
        found = found or by_slug.get(named) or by_title.get(named)
        # The file name is a last resort: a slug's own date gets replaced in it.
        if not found and postmortem.campaign != "" and (not named or " " in named):
            key = slug_key(name)
            found = by_slug.get(key) or by_slug.get(_DATE_SUFFIX.sub("", key))
            found = found or _latest_before(by_stem.get(_undated(key), []), postmortem)
        linked[found.slug if found else _own_slug(name, postmortem, by_slug)].append(postmortem)
    campaigns = [Campaign(f.slug, f, tuple(linked.pop(f.slug, ()))) for f in by_slug.values()]
    alone = [each for each in sources if each.format != "campaign" and not _is_linked(each)]
    for slug, group in linked.items():
        kept, others = _apart(slug, group, written_for)
        campaigns += [Campaign(slug, None, tuple(kept))] * bool(kept)
        alone += others
    taken = {slug_key(campaign.slug) for campaign in campaigns}
    spelled = Counter(path_slug(each.path) for each in alone)
    for source in sorted(alone, key=lambda each: each.path):
        slug = path_slug(source.path)
        # `a/b-c.md` and `a-b/c.md` spell the same.
        holders = written_for(slug) if spelled[slug] > 1 else ()
        if slug in taken or (holders and source.path not in holders):
            slug += "-" + fingerprint(source.path)[:6]
        taken.add(slug)
        campaigns.append(Campaign(slug, None, (source,)))
    return sorted(campaigns, key=lambda campaign: campaign.slug)


def path_slug(path: str) -> str:
    """From the whole path, so that it holds whatever other files come and go."""
    words = re.findall(r"[^\W_]+(?:\.\d+)*", slug_key(path.rpartition(".")[0] or path))
    slug = "-".join(words)
    if slug and len(slug.encode()) <= _SLUG_BYTES:
        return slug
    return f"{slug.encode()[-_SLUG_BYTES:].decode(errors='ignore')}-{fingerprint(path)[:6]}".strip(
        "-"
    )


def _is_linked(source: Source) -> bool:
    return source.format == "postmortem" or source.path.startswith(".planning/postmortems/")


def _apart(
    slug: str, group: list[Source], written_for: Holders
) -> tuple[list[Source], list[Source]]:
    """Of the files that would share a slug: those that keep it, and namesakes from elsewhere."""
    paths = [each.path for each in group]
    at_home = all(path.startswith(_CITADEL_FOLDERS) for path in paths)
    if at_home and len(set(map(_identity, paths))) == len(set(map(_name, paths))):
        return group, []
    # Whichever was learned first keeps it; else the one that is where Citadel puts them.
    nearest = sorted(paths, key=lambda p: (not p.startswith(_CITADEL_FOLDERS), p.count("/"), p))
    keepers = {_name(path): _identity(path) for path in reversed([*written_for(slug), *nearest])}
    kept = [each for each in group if keepers[_name(each.path)] == _identity(each.path)]
    return kept, [each for each in group if not any(each is other for other in kept)]


def _name(path: str) -> str:
    return slug_key(path.rpartition("/")[2].rpartition(".")[0])


def _identity(path: str) -> str:
    return slug_key(path).replace("/completed/", "/")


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
