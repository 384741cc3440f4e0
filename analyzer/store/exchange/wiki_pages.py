"""Citadel's compiled .planning/wiki/*.md, and the pattern libraries of its /evolve. Read only."""

from collections.abc import Iterator

from analyzer.base.encoding import tidy
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.document import Section, descendants, subsections
from analyzer.campaigns.read.markdown import parse_markdown
from analyzer.store.exchange import wiki_staging
from analyzer.store.exchange.foreign import Row
from analyzer.text.prose import collapse
from analyzer.text.vocabulary import Vocabulary

FORMAT = wiki_staging.FORMAT._replace(name="wiki")
_PLACE = lazy_regex(r"(?:^|/)(?:wiki/[^/]+|evolve/[^/]+/pattern-library)\.md$")
_SIGN = lazy_regex(r"(?im)^(?:last-compiled:|# Pattern Library|\W*Last confirmed\W*:)")
_LABEL = lazy_regex(r"(?m)^[ \t]*\*\*([\w -]{2,30}?)(?::\*\*|\*\*:)")
_NUMBER = lazy_regex(r"^(?:[A-Z]{1,3}-)?\d+[.:] +")
# Each label under the name that a staged record has for it.
_KEYS = {"how-to-avoid": "avoidance", "fix": "avoidance", "axis-class": "topic"}
_LESSON = {"mechanism", "failure-mode", "avoidance", "rationale"}


def is_page(text: str, path: str) -> bool:
    return bool(
        _PLACE.search(path.replace("\\", "/")) or (_SIGN.search(text) and "Mechanism" in text)
    )


def rows(text: str, path: str, vocabulary: Vocabulary) -> Iterator[tuple[int, Row]]:
    """Each section as the record that it was compiled from. An index has none."""
    page = parse_markdown(tidy(text), path)
    for section in subsections(page.root):
        fields = _fields(section)
        if _LESSON & fields.keys():
            row = {"topic": page.front_matter.get("topic", ""), **fields}
            row["name"] = _NUMBER.sub("", section.heading)
            yield section.line, row | {"type": _type(row, vocabulary)}


def _fields(section: Section) -> dict[str, str]:
    items = (each for item in section.items for each in (item, *descendants(item)))
    _, *parts = _LABEL.split("\n".join(item.text for item in items))
    keys = (label.strip().lower().replace(" ", "-") for label in parts[::2])
    return {
        _KEYS.get(key, key): collapse(text) for key, text in zip(keys, parts[1::2], strict=True)
    }


def _type(row: dict[str, str], vocabulary: Vocabulary) -> str:
    """Compiling drops the type: a mechanism is what causes a success, or a failure."""
    if stated := row.get("type"):
        return stated.lower()
    if "failure-mode" in row or "avoidance" in row:
        return "anti-pattern"
    if "rationale" in row:
        return "decision"
    if "delta" in row:  # A measured gain.
        return "pattern"
    told = f"{row['name'].replace('-', ' ')}. {row['mechanism']}"
    fails = vocabulary.says("failure", told) or vocabulary.says("friction", told)
    return "pitfall" if fails and not vocabulary.says("praise", told) else wiki_staging.UNTYPED
