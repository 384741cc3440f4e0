"""Candidates from a failure that names the bad code and its cure."""

import re
from collections.abc import Iterator, Sequence

from analyzer.base.lazy_regex import lazy_regex
from analyzer.jsregex.matching import escape, matcher
from analyzer.rules.languages import language_of, sample_path, scope
from analyzer.rules.model import Candidate, Confidence, Example
from analyzer.rules.proof import Tree
from analyzer.rules.sources.failure_text import NOT_WEIGHTY, FailureText
from analyzer.rules.sources.imports import imported_names
from analyzer.rules.sources.scoping import ban_scope, stated_folder
from analyzer.rules.sources.shapes import (
    EVERYDAY,
    IDIOMS,
    CodeShape,
    are_siblings,
    contrasted_shape,
)
from analyzer.rules.sources.sites import Changes, commit_evidence
from analyzer.text.prose import code_spans, mask_code

_BAD, _GOOD, _GAP = r"`(?P<bad>[^`]{2,120})`", r"`(?P<good>[^`]{2,120})`", r"[^`.;]{0,40}?"
_SWAPS = (
    rf"{_BAD} ?(?:→|->|=>) ?{_GOOD}",
    rf"\b(?:replac|swapp?)(?:ed?|ing)? {_GAP}{_BAD}(?:[^`;]|`[\w./-]+`){{0,120}}?"
    rf" (?:with|by|for) {_GAP}{_GOOD}",
    rf"\b(?:switch|mov|chang|migrat|convert)(?:ed?|ing)?\b[^;]{{0,120}}?{_BAD} to {_GOOD}",
    rf"{_BAD}{_GAP} (?:was|were|is|are) replaced (?:with|by) {_GOOD}",
    rf"\binstead of {_BAD},? (?:always )?(?:use|call) {_GOOD}",
    rf"\b(?:never|do not|don't) (?:use|call) {_BAD}{_GAP}[;,.—-]+ ?(?:use|call) {_GOOD}",
)
# Advice in a cure; in the story of the mistake the same words name the two the other way round.
_PREFERENCE = rf"{_GOOD}{_GAP},? (?:instead of|rather than|over|not|never|in place of) {_BAD}"
_RECOMMENDS = r"\b(?:use|prefer|call|switch to|should)\b[^`.;]{0,30}$"
_DISOWNING = lazy_regex(
    r"(?i)\b(?:not|never|revert\w*|undid|undo\w*|rolled back|tried|considered)\b|n't\b"
)
_LIMITING = lazy_regex(
    r"(?i)\b(?:only|elsewhere|other (?:callers|places|uses)|in this (?:one )?(?:case|place))\b"
)
_READ_FILES = 300


def contrast_candidates(
    failures: Sequence[FailureText], changes: Changes, tree: Tree
) -> Iterator[Candidate]:
    for told in failures:
        language = next((each for each in told.languages if each != "css"), None)
        if not language:
            continue
        for bad, good in _contrasts(told):
            if shape := contrasted_shape(bad, good):
                yield _candidate(told, shape, bad, good, language, changes, tree)


def _contrasts(told: FailureText) -> list[tuple[str, str]]:
    cure, story = told.failure.avoidance or "", told.failure.story
    if (cure + story).count("`") < 4:  # It takes two pieces of code.
        return []
    found = [m for form in _SWAPS for m in re.finditer(form, cure, re.IGNORECASE)]
    found += re.finditer(_PREFERENCE, cure)
    # A swap in the story may be the very change that broke things, unless a cure agrees or is none.
    swaps = (m for form in _SWAPS for m in re.finditer(form, story, re.IGNORECASE))
    mended = re.search(r"(?i)\b(?:fix|fixed|bug)\b", story) and not cure
    found += (m for m in swaps if mended and not re.search(r"(?i)revert|rolled back|broke", story))
    advised = re.finditer(_PREFERENCE, story)
    found += (m for m in advised if re.search(_RECOMMENDS, story[: m.start()], re.IGNORECASE))
    pairs = [(m["bad"].strip(), m["good"].strip()) for m in found if not _disowned(m)]
    if not found and (instead := re.search(rf"{_GOOD}{_GAP} instead\b(?! of)", cure)):
        calls = {span for span in code_spans(story) if "(" in span}
        pairs = [(calls.pop(), instead["good"])] if len(calls) == 1 else []
    return [pair for pair in dict.fromkeys(pairs) if pair[::-1] not in pairs]


def _disowned(swap: re.Match[str]) -> bool:
    """Whether its sentence warns against the swap, or tells of one that was tried or undone."""
    return bool(_DISOWNING.search(re.split(r"[.;] ", mask_code(swap.string)[: swap.start()])[-1]))


def _candidate(
    told: FailureText,
    shape: CodeShape,
    bad: str,
    good: str,
    language: str,
    changes: Changes,
    tree: Tree,
) -> Candidate:
    folder = stated_folder(told.text, tree.paths)
    shape = shape._replace(on_anything=_is_seen_qualified(shape, good, told, language, changes))
    file_pattern = ban_scope(shape.pattern, good, language, tree, folder)
    sites = changes.removing(shape.pattern, file_pattern)
    cure_name = re.findall(r"[\w$]+", good.partition("(")[0])[-1:]
    agreeing = [s for s in sites if any(name in (s.after or "") for name in cure_name)]
    confidence: Confidence = "high" if agreeing else "medium"
    reason = "A failure names the bad code and its cure" + ", and the commits agree" * bool(
        agreeing
    )
    limited = not folder and _LIMITING.search(told.failure.avoidance or "")
    if limited or are_siblings(shape, good) or _depends_on_context(shape, language, told, tree):
        confidence, reason = "low", f"{reason}, but whether it is wrong depends on the context"
    elif not told.weighty and len(sites) < 2:
        confidence, reason = "low", f"{reason}. {NOT_WEIGHTY}"
    covered = filter(matcher(file_pattern).test, told.files_in(language))
    path = next(covered, sample_path(language, folder))
    site = next(iter(agreeing or sites), None)
    return Candidate(
        source="contrast",
        pattern=shape.pattern,
        file_pattern=file_pattern,
        message=f"Use `{good}` instead of `{bad}`. {told.failure.name}.",
        confidence=confidence,
        reason=reason.rstrip(".") + ".",
        evidence=(told.failure.evidence[0], *commit_evidence(sites)),
        bad=site.bad if site else Example(path, bad),
        good=(site.good if site else None) or Example(path, good),
    )


def _is_seen_qualified(
    shape: CodeShape, good: str, told: FailureText, language: str, changes: Changes
) -> bool:
    """People write `utcnow()` for `datetime.utcnow()`, but the story or the commits show it."""
    qualified = r"\." + escape(shape.name) + r"\("
    story = (span for span in code_spans(told.failure.story) if span != good)
    return any(map(matcher(qualified).test, story)) or bool(
        changes.removing(qualified, scope(language, tests=True))
    )


def _depends_on_context(shape: CodeShape, language: str, told: FailureText, tree: Tree) -> bool:
    """An everyday method is only a fixed API when it is called on an imported name."""
    if shape.name in IDIOMS or shape.argument or shape.parts[-1].lower() not in EVERYDAY:
        return False
    named = [path for path in tree.paths if path.endswith(tuple(told.files))]
    others = [path for path in tree.paths if language_of(path) == language][:_READ_FILES]
    texts = (text for text in map(tree.text, named + others) if shape.parts[0] in text)
    return not any(shape.parts[0] in imported_names(text, language) for text in ("", *texts))
