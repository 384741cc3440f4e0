"""Does a lesson bear on a task or an error, or do the two share words by chance?

A score says how surprising the shared words are: it is the logarithm of one over the number of
lessons that would share them by chance. It allows for the size of the store and the length of both
texts, so one floor holds for 5 lessons and for 50,000. A task's score also asks whether the lesson
is about those words, and was learned in such work.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.store.model import USER_STATED, Learning
from analyzer.text.everyday import EVERYDAY
from analyzer.text.search_text import FILLER, words_of
from analyzer.text.stems import stem

# As if this many lessons on other things had come first: a young store has no rare words.
_UNRELATED = 1000
# A project's tasks share words with its lessons, however few those are. So the store counts as
# this much larger.
_MORE = 100
# A person who asks a young store would rather see one lesson too many. This fades as it grows.
_IF_ASKED, _YOUNG = 8.0, 200
_EVERYDAY_SHARE = 0.03
# A lesson is about the words of its name. Elsewhere a word may be there in passing.
_IN_PASSING, _USUAL_WORDS = 1.0, 50
# An error is quoted word for word, so two words in a row count for more.
_QUOTED = 2.0
# A task says what will be done, as a lesson's context does. Each word there adds this much, and so
# does each that the lesson comes back to.
_AT_HEART = 1.0
# For naming the same file or symbol, and for having every word of the task.
_SAME_CODE, _WHOLE_TASK = 2.0, 5.0
# The words of one name, such as `rate_limit.py`, come together: all but its rarest add little.
_IN_ONE_NAME = 0.25
# Under this, a lesson is as likely as not to share no more than a subject.
_FLOOR = 8.0
# What is loaded is there all session, so four in five must bear on the task.
_LOADED_FLOOR, _IF_LOOSE = 12.0, 3.0
# A prompt is the last moment before the work, and a missed failure costs more than a line.
_LIKELY_FLOOR = 2.0
# What it takes beyond the floor: a question changes nothing, and a success warns of nothing.
_FOR_A_QUESTION, _FOR_ADVICE, _FOR_A_DECISION, _FOR_EITHER_IF_ASKED = 3.0, 3.0, 4.0, 1.0
# What a person took the trouble to state needs less.
_STATED = 1.0
# Beside a lesson that fits this much better, one that passes the floor is a distraction.
_OUTCLASSED_AT_ERROR, _OUTCLASSED = 10.0, 5.0
_COVERED = 0.8
_MOST_WORDS, _READ_CHARS = 120, 6000
_CODE_NAME = lazy_regex(r"\b(?:[^\W_]+(?:[_./-][^\W_]+)+|[A-Z]?[a-z]+[A-Z]\w+)")
_QUESTION = lazy_regex(
    r"(?i)\W*(?:(?:can|could) you |please )?"
    r"(?:what|which|where|who|when (?:is|was|did)|how(?:['’]s| does| do| is| are| many| much)"
    r"|why|is|are|was|were|does|did|explain|describe|list|show|summari[sz]e"
    r"|(?:tell|walk|remind) me)\b"
)
# Work on words runs nothing, whichever code it names. After the first clause it is an extra.
_ON_WORDS = lazy_regex(
    r"(?i)(?:(?!\band\b|[,;.] ).){0,200}?\b(?:readme|changelog|docstrings?|typos?|spelling|wording"
    r"|reword|proofread|commit message|(?:PR|pull request) description|release notes)\b"
)
_CONTRACTED = lazy_regex(r"(?i)\b[a-z]{1,6}n['’]t\b|['’](?:re|ll|ve)\b")


class Query:
    def __init__(self, text: str, command: str | None = None, *, asked: bool = False) -> None:
        """With a `command`, the text is what that printed."""
        said = words_of(text[:_READ_CHARS] if command is not None else _uncontracted(text))
        every = (*said, *words_of((command or "")[:300]))
        telling = {stem(word): word for word in every if word not in FILLER and not _is_noise(word)}
        self.words = dict(list(telling.items())[:_MOST_WORDS])
        """Each stem, with a word that has it."""
        self.own = set(map(stem, said))
        self.phrases = set(pairwise(map(stem, said))) if command is not None else set()
        self.code = set(map(str.casefold, _CODE_NAME.findall(text[:_READ_CHARS])))
        self.names = [set(_stems(each)) for each in self.code] if command is None else []
        """The stems of each code name. In an error, a long one is the surest sign."""
        self.asked = asked
        self.is_question = bool(_QUESTION.match(text))
        self.is_on_words = command is None and not asked and bool(_ON_WORDS.match(text))


def _uncontracted(task: str) -> str:
    """What an apostrophe leaves behind, such as "don" and "re", would pass for rare words."""
    return _CONTRACTED.sub("", task[:_READ_CHARS])


def _is_noise(word: str) -> bool:
    """Line numbers and counts. Three digits may be a status code."""
    return (len(word) < 2 and word.isascii()) or (word.isdigit() and len(word) < 3)


class Fit(NamedTuple):
    lesson: Learning
    score: float
    covered: float
    """The share of the query's weight that the lesson has. Everyday words alone cover nothing."""
    own_score: float
    """The score without the words that only the command has."""
    shared: set[str]
    things: float
    """How many the shared words name: those of one code name are little more than one."""
    aptness: float
    """What a task's score gains."""


def surprise(root: str, holders: int, size: int) -> float:
    """How unlikely any one lesson is to hold this stem."""
    share = (holders + 0.5) / (size + _UNRELATED)
    return -math.log(max(share, _EVERYDAY_SHARE) if root in EVERYDAY else share)


def fit(lesson: Learning, query: Query, weights: Mapping[str, float], size: int) -> Fit:
    name = set(_stems(" ".join((lesson.title or lesson.text, *lesson.tags))))
    quotes = (each.quote for each in lesson.evidence[:2] if not lesson.corrected)
    about = (lesson.wording, lesson.key, lesson.campaign_title, *quotes)
    told = _stems(" ".join(filter(None, about)))
    held = {*told, *name}
    shared = weights.keys() & held
    quoted = {b for a, b in query.phrases.intersection(pairwise(told)) if a in shared}
    aside = _IN_PASSING + math.log(max(1, len(held) / _USUAL_WORDS))
    worth = {r: weights[r] - aside * (r not in name) + _QUOTED * (r in quoted) for r in shared}
    part = dict.fromkeys(shared, 1.0)
    for roots in query.names:
        rarest_last = sorted(roots & shared, key=lambda root: (worth[root], root))
        part |= dict.fromkeys(rarest_last[:-1], _IN_ONE_NAME)

    def score(roots: set[str]) -> float:
        # Of a long query some words are bound to fit, though less than if they were independent.
        sums = enumerate(accumulate(sorted((worth[r] * part[r] for r in roots), reverse=True)), 1)
        likely = (total - math.log(math.comb(len(weights), count)) / 2 for count, total in sums)
        return max(likely, default=0) - math.log(size + _MORE) if roots - EVERYDAY else -math.inf

    covered = sum(map(weights.__getitem__, shared)) / (sum(weights.values()) or 1)
    covered *= bool(shared - EVERYDAY)
    aptness = _aptness(lesson, query, part, name) + _WHOLE_TASK * covered
    aptness += _IF_ASKED * query.asked * _YOUNG / (size + _YOUNG)
    own_score = score(shared & query.own)
    return Fit(lesson, score(shared), covered, own_score, shared, sum(part.values()), aptness)


def _aptness(lesson: Learning, query: Query, shared: Mapping[str, float], name: set[str]) -> float:
    """`shared` says how much of a word each stem counts as."""
    context = _stems(lesson.context)
    # A person's one line has no room to come back to a word, so that line is its advice too.
    advice = lesson.solution or (None if lesson.title else lesson.text)
    said = Counter([*name, *context, *_stems(advice)])
    said.update(root for root in _stems(lesson.problem) if root not in name)  # It opens with that.
    about = set(context or name)
    at_heart = sum(part * ((root in about) + (said[root] > 1)) for root, part in shared.items())
    wording = lesson.wording.casefold()
    return _AT_HEART * at_heart + _SAME_CODE * any(code in wording for code in query.code)


def _stems(text: str | None) -> list[str]:
    return list(map(stem, words_of(text or "")))


def showing_error(fits: Sequence[Fit]) -> list[Learning]:
    """The best first. The command alone shows no error."""
    shown = [each for each in fits if each.score >= _FLOOR and each.own_score >= 0]
    return _best(shown, _OUTCLASSED_AT_ERROR)


def bearing_on(fits: Sequence[Fit], query: Query, *, loose: bool = False) -> list[Learning]:
    """The best first."""
    scored = [e._replace(score=e.score + e.aptness - _handicap(e.lesson, query)) for e in fits]
    floor = _LOADED_FLOOR - _IF_LOOSE * loose if query.asked else _FLOOR
    sure = _best([each for each in scored if each.score >= floor], _OUTCLASSED)
    if query.asked:  # With a word or two, they mean the lessons that have them.
        whole = _best([each for each in scored if each.covered >= _COVERED], math.inf)
        return sure + [each for each in whole if each not in sure]
    if query.is_question or query.is_on_words:
        return sure
    failures = (e for e in scored if e.lesson.kind == "antipattern" and e.things >= 2)
    likely = _best([each for each in failures if each.score >= _LIKELY_FLOOR], _OUTCLASSED)
    return sure + [each for each in likely if each not in sure]


def _handicap(lesson: Learning, query: Query) -> float:
    warns = lesson.kind == "antipattern" or lesson.source == USER_STATED or not lesson.campaigns
    if query.asked:
        return -_STATED * (lesson.source == USER_STATED) if warns else _FOR_EITHER_IF_ASKED
    is_logged = lesson.kind == "decision" and not lesson.context
    kind = 0 if warns else _FOR_A_DECISION if is_logged else _FOR_ADVICE
    return kind + _FOR_A_QUESTION * query.is_question


def _best(fits: list[Fit], within: float) -> list[Learning]:
    ranked = sorted(fits, key=lambda each: -round(each.score, 1))
    return [
        each.lesson
        for each in ranked
        if each.score >= ranked[0].score - within or _warns_of_more(each, ranked[0])
    ]


def _warns_of_more(fit: Fit, best: Fit) -> bool:
    """A failure that fits other words than the best is about another part of the task."""
    return fit.lesson.kind == "antipattern" and bool(fit.shared - best.shared - EVERYDAY)
