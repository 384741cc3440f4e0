"""A document about one incident is one anti-pattern: its title, cause, effect and cure."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from analyzer.base.evidence import fingerprint
from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.extract.antipatterns import without_filler
from analyzer.campaigns.extract.listed import is_done, is_empty, listed_findings, read_entry
from analyzer.campaigns.findings import AntiPattern, Findings
from analyzer.campaigns.incidents import with_evidence
from analyzer.campaigns.read.document import Document, Item, Section
from analyzer.campaigns.read.entries import is_list
from analyzer.campaigns.read.layout import STORY, Layout
from analyzer.campaigns.read.note import FIELD_CHARS
from analyzer.campaigns.read.outline import Passage, quote
from analyzer.campaigns.read.statement import prose_of, read_statement
from analyzer.text.dates import DATE
from analyzer.text.prose import join_sentences, plain, sentences, short_name, whole_sentences
from analyzer.text.similarity import overlap
from analyzer.text.terms import terms
from analyzer.text.vocabulary import Vocabulary

Parts = dict[str, list[Item]]
_CURE_CHARS = 400
_PREVENTION_CHARS = 200
_CITED_CAUSES = 5
_MATCHED_ACTIONS = 50
_ACTIONS_AS_CURE = 2
_BRIEF_WORDS = 20
# A ticket, a severity or a count, but not an HTTP status.
_NUMBER = r"\b(?:[A-Z]{2,5}-|SEV ?|P)\d[\d-]*\b|#\d+|\b(?![45]\d\d\b)\d+\b"
_SEPARATOR = lazy_regex(r"\s*(?:[:：,|]\s|：|\s[—–-]+\s|—)\s*")
_SUFFIX = lazy_regex(
    r"(?i) (?:incident )?(?:post-? ?mortem|incident report)$| \((?:[^()]*#|[a-z]{1,5}-?)\d+\)$"
)


def told_in(
    document: Document,
    layout: Layout,
    title: str,
    stated: Mapping[str, list[Item]] | None = None,
    *,
    prevention_is_cure: bool = False,
    key: str = "",
) -> Findings:
    """The incident, and all that its document lists. `stated` stands in for a missing part."""
    vocabulary, path = layout.vocabulary, layout.path
    parts = {role: layout.part(role) or (stated or {}).get(role, []) for role in STORY}
    passages = list(layout.passages)
    if not prevention_is_cure:
        passages += _preventive(parts["prevention"], path)
    listed = listed_findings(passages, vocabulary)
    if layout.episodes and not key:
        return told_in_episodes(document, layout) + listed
    if not (parts["cause"] or parts["summary"]):
        parts["summary"] = layout.opening[:2]
    actions = [each.item for each in passages if each.role == "follow_ups"]
    steps = [item for item in parts["cure"] if _stands_alone(item)]
    cures = _Cures([*actions, *steps], path, vocabulary)
    taken = [_as_cure(item, vocabulary) for item in actions if is_done(item, vocabulary)]
    parts["cure"] = parts["cure"] or layout.part("guidance")
    parts["prevention"] = parts["prevention"] or taken[:_ACTIONS_AS_CURE]
    if not (parts["cure"] or parts["prevention"]):
        parts["cure"] = cures.for_all_of(f"{title} {prose_of(parts['cause'] + parts['summary'])}")
    main = incident(subject_of(title, vocabulary), parts, path, vocabulary, key)
    tried = {each.item.line for each in passages if each.role == "attempts"}
    failures = list(main)
    for each in listed.antipatterns:
        if len(main) == 1 and each.evidence[0].line in tried:
            failures.append(replace(each, avoidance=each.avoidance or main[0].avoidance))
        elif len(main) == 1 and _retells(each, main[0]):
            failures[0] = with_evidence(failures[0], each.evidence)
        else:
            failures.append(cures.applied_to(each))
    return replace(listed, antipatterns=tuple(failures))


def told_in_episodes(document: Document, layout: Layout) -> Findings:
    def told(section: Section) -> Findings:
        title = plain(section.heading)
        own = Layout(document, layout.vocabulary, section)
        return told_in(document, own, title, key=title or str(section.line))

    return Findings.joined(map(told, layout.episodes))


def subject_of(title: str, vocabulary: Vocabulary) -> str:
    """From "Postmortem 2026-01-05: Cache stampede", the part that says what happened."""

    def is_label(piece: str) -> bool:
        words = re.findall(r"[^\W_]+(?:['-]\w+)*", re.sub(_NUMBER, "", piece))
        return all(vocabulary.has("title_word", word) for word in words)

    title = re.sub(rf"[(\[]?(?:{DATE})[)\]]?", " — ", title).strip()
    while (cut := _SEPARATOR.search(title)) and is_label(title[: cut.start()]):
        title = title[cut.end() :]
    while (cuts := list(_SEPARATOR.finditer(title))) and is_label(title[cuts[-1].end() :]):
        title = title[: cuts[-1].start()]
    title = _SUFFIX.sub("", _SUFFIX.sub("", re.sub(r"(?:\s+—)+\s+", " — ", title)))
    return "" if is_label(title) else re.sub(r" (?:on|of|from|in)$", "", title.strip("—–- "))


def incident(
    title: str, parts: Parts, path: str, vocabulary: Vocabulary, key: str = ""
) -> tuple[AntiPattern, ...]:
    """One anti-pattern, unless the cause is a list of faults that each have their own cure."""
    told = {
        role: [item for item in items if not is_empty(item, vocabulary)]
        for role, items in parts.items()
    }
    if separate := _separate_faults(told, path, vocabulary):
        return separate
    cause = told["cause"] or (told["trigger"] if not told["summary"] else [])
    if len(cause) > 1 and vocabulary.has("retraction", prose_of(cause[:1])[:300]):
        cause = cause[1:]
    summary, effect, cure = told["summary"], told["effect"], told["cure"]
    cited = [*cause[:_CITED_CAUSES], *summary[:1], *effect[:1]]
    if not cited:
        return ()
    story, why = sentences(prose_of(summary)), prose_of(cause or told["trigger"])
    if not why:  # It is then told in the summary.
        causal = [each for each in story[1:] if vocabulary.has("causal", each)]
        story, why = [each for each in story if each not in causal], join_sentences(*causal)
    failure = prose_of(effect) or join_sentences(*story)
    if effect and not why:
        why = join_sentences(*story)
    prevention = whole_sentences(prose_of(told["prevention"]), _PREVENTION_CHARS if cure else 500)
    stem = re.sub(r"[-_]|\d{4}-?\d\d-?\d\d", " ", PurePosixPath(path).stem).strip()
    cited += [*cure[:1], *told["prevention"][:1]]
    found = AntiPattern(
        id="A-" + fingerprint("incident", key),
        evidence=tuple(dict.fromkeys(quote(path, item) for item in cited)),
        name=short_name(title or join_sentences(*story) or failure or why or stem),
        what_was_done=whole_sentences(why, FIELD_CHARS),
        failure_mode=whole_sentences(failure, FIELD_CHARS),
        avoidance=join_sentences(whole_sentences(prose_of(cure), _CURE_CHARS), prevention),
        listed_in=path,
    )
    return (without_filler(found, vocabulary),)


def _separate_faults(told: Parts, path: str, vocabulary: Vocabulary) -> tuple[AntiPattern, ...]:
    faults, cures, effects = (
        [item for item in told[role] if _stands_alone(item)] for role in ("cause", "cure", "effect")
    )
    if len(faults) < 2:
        return ()
    own = all(read_statement(item, vocabulary).fields.keys() & {"fix", "lesson"} for item in faults)
    paired = _pair_up(faults, cures)
    if not (own or paired):
        return ()
    passages = [Passage(path, "failures", item, "") for item in faults]
    place = {item.line: at for at, item in enumerate(faults)}
    found = list(listed_findings(passages, vocabulary).antipatterns)
    has_effects = _pair_up(faults, effects)
    for index, each in enumerate(found):
        at = place[each.evidence[0].line or 0]
        if has_effects:
            why = join_sentences(each.what_was_done, each.failure_mode)
            each = replace(each, what_was_done=why or None, failure_mode=prose_of([effects[at]]))
        if paired:
            each = replace(each, avoidance=whole_sentences(prose_of([cures[at]]), _CURE_CHARS))
            each = with_evidence(each, (quote(path, cures[at]),))
        found[index] = each
    return tuple(found)


def _stands_alone(item: Item) -> bool:
    return is_list(item) or item.kind == "entry"


def _pair_up(left: Sequence[Item], right: Sequence[Item]) -> bool:
    """Whether two lists run side by side, as against the steps of one cause and of one fix."""
    if len(left) != len(right) or len(left) > _MATCHED_ACTIONS:
        return False
    ours, theirs = ([_words(prose_of([item])) for item in items] for items in (left, right))
    shared = [[len(a & b) for b in theirs] for a in ours]
    return all(0 < row[at] == max(row) > min(row) for at, row in enumerate(shared))


def _words(text: str) -> frozenset[str]:
    # Chinese has no spaces, so pairs of characters stand in for its words.
    return terms(text).words | terms(text).code | set(re.findall(r"(?=([一-鿿]{2}))", text))


def _preventive(items: list[Item], path: str) -> Iterator[Passage]:
    for item in items:
        if _stands_alone(item):
            is_task = item.checked is not None or item.kind == "row"
            yield Passage(path, "follow_ups" if is_task else "successes", item, "prevention")


def _as_cure(action: Item, vocabulary: Vocabulary) -> Item:
    told = read_entry(action, vocabulary)
    return Item("bullet", action.line, told.text or told.fields.get("happened", ""), action.source)


def _retells(failure: AntiPattern, main: AntiPattern) -> bool:
    """Whether it is the incident again, in brief. A long entry has a point of its own."""
    words = terms(failure.story).words
    return 3 < len(words) <= _BRIEF_WORDS and overlap(words, terms(main.story).words) >= 0.7


class _Cures:
    """A document's action items, as the cure of the failures that give none."""

    def __init__(self, actions: list[Item], path: str, vocabulary: Vocabulary) -> None:
        self._path = path
        cures = (_as_cure(item, vocabulary) for item in actions[:_MATCHED_ACTIONS])
        self._words = {cure: _words(cure.text) for cure in cures if not is_empty(cure, vocabulary)}
        self._uses = Counter(word for words in self._words.values() for word in words)

    def for_all_of(self, story: str) -> list[Item]:
        words = _words(story)
        ranked = sorted(self._words, key=lambda cure: -len(words & self._words[cure]))
        return ranked[:_ACTIONS_AS_CURE]

    def applied_to(self, failure: AntiPattern) -> AntiPattern:
        """With the action that is in its own words, if there is one."""
        words = _words(failure.story)

        def weight(cure: Item) -> float:
            # A word that several actions use names the system, and not the fault.
            return sum(1 / self._uses[word] for word in words & self._words[cure])

        best = max(self._words, key=weight, default=None)
        if failure.avoidance or not best or weight(best) < 2:
            return failure
        cured = replace(failure, avoidance=whole_sentences(best.text, _CURE_CHARS))
        return with_evidence(cured, (quote(self._path, best),))
