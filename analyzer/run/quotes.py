"""Findings that an agent hands in: the model proposes, and we check its quotes."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from analyzer.base.evidence import Evidence, fingerprint
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.findings import Finding
from analyzer.campaigns.sources import StatedRule
from analyzer.review.kinds import KINDS
from analyzer.review.passages import MOST_LINES
from analyzer.text.prose import collapse

FINDING_KINDS = {kind.plural: kind for kind in KINDS.values()}
SHORTEST_QUOTE = 8
_UNSPOKEN = lazy_regex(
    r"\]\([^()\s]*\)|^\s*(?:>\s*)*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\])?|</?\w+ ?/?>"
)


def quote_pieces(quote: str) -> list[str]:
    return [piece for piece in map(collapse, re.split(r"…|\.\.\.|\[redacted\]", quote)) if piece]


def _words(line: str) -> str:
    """What survives when a model copies a passage without its markup or its typography."""
    spoken = unicodedata.normalize("NFKC", _UNSPOKEN.sub(" ", line)).casefold()
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[`*]", "", spoken)))


def is_verbatim(quote: str, text: str) -> bool:
    pieces = filter(None, map(collapse, re.split(r"…|\[redacted\]", quote)))
    return bool(re.search(".*?".join(map(re.escape, pieces)), collapse(text)))


def locate(quote: str, lines: Sequence[str], near: int = 1) -> tuple[int, int] | None:
    """The quote's first and last line; of several places, the nearest to the one claimed."""
    pieces = list(filter(None, map(_words, quote_pieces(quote))))
    spoken = [words and words + " " for words in map(_words, lines)]
    ends, text = list(accumulate(map(len, spoken))), "".join(spoken)
    spans = []
    for first in re.finditer(re.escape(pieces[0]), text) if pieces else ():
        at = first.end()
        for piece in pieces[1:]:
            at = found + len(piece) if at >= 0 and (found := text.find(piece, at)) >= 0 else -1
        start, end = bisect_right(ends, first.start()) + 1, bisect_left(ends, at) + 1
        spans += [(start, end)] * (at >= 0 and end - start < MOST_LINES)
    return min(spans, key=lambda span: abs(span[0] - near), default=None)


def label(kind: str, item: Mapping[str, Any]) -> str:
    return str(item["pattern" if kind == "rules" else FINDING_KINDS[kind].fields[0]])


def proposal_id(slug: str, kind: str, item: Mapping[str, Any]) -> str:
    letter = "R" if kind == "rules" else FINDING_KINDS[kind].letter
    return f"{letter}-{fingerprint(slug, 'proposed', collapse(label(kind, item)).casefold())}"


def as_finding(
    id: str, kind: str, item: Mapping[str, Any], evidence: tuple[Evidence, ...]
) -> Finding:
    finding, names = FINDING_KINDS[kind].type, FINDING_KINDS[kind].fields
    fields: dict[str, Any] = {name: collapse(item[name]) for name in names if item.get(name)}
    fields |= {"suggestion": True} if item.get("suggestion") else {}
    return finding(id=id, origin="proposed", evidence=evidence, **fields)


def as_rule(item: Mapping[str, Any], evidence: tuple[Evidence, ...]) -> StatedRule:
    bad, good = item.get("bad") or {}, item.get("good") or {}
    return StatedRule(
        item["pattern"],
        item["filePattern"],
        collapse(item["message"]),
        evidence[0] if evidence else None,
        bad.get("text"),
        good.get("text"),
        doubtful=not evidence or item.get("confidence") == "low",
        path=bad.get("path"),
    )
