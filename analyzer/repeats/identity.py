"""Is this the same lesson, its opposite, or another? Everything that needs to know asks here.

A wrong "same" hides a correction, and a missed one only costs a line. So in doubt it is another.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.repeats.stance import USUAL_SIDES, Order, Stance, main_clause, stance
from analyzer.text.prose import code_spans, collapse, sentences
from analyzer.text.similarity import likeness

Relation = Literal["same", "opposite", "other"]

# A rewording may add one word in five; a reversal may differ a little more.
_REWORDED, _REVERSED, _REVERSED_IN_OTHER_WORDS = 0.8, 0.6, 0.75
_NAMING_WORDS = 3
_UNDOING = ("un", "dis", "non", "in", "im", "de", "a")
_SWAP_WORDS = 24
_COMMAND = lazy_regex(r"[a-z][\w.-]*(?: [\w./-]+)+")
_PLACEHOLDER = lazy_regex(r" [\w./-]*(?:\{[\w-]+\}|<[\w-]+>)")


class Claim(NamedTuple):
    """A lesson or a finding, as far as its identity goes."""

    title: str
    detail: str = ""
    """A failure's cure, or else what is said beyond the title."""
    failure: bool = False
    reverted: bool = False

    @property
    def name(self) -> str:
        """The title, with more if it is too short to tell one lesson from another."""
        too_short = self.detail and len(stance(self.title).subject) < _NAMING_WORDS
        return f"{self.title} {self.detail}" if too_short else self.title

    @property
    def advice(self) -> str:
        return _opening(self.detail) if self.failure else self.title

    @property
    def topic(self) -> str:
        """Equal for the plainest rewordings and reversals, so that an index can find them."""
        return " ".join(sorted(stance(self.name).subject))


def relate(a: Claim, b: Claim) -> Relation:
    if a.failure != b.failure:
        return "opposite" if _of_texts(a.advice, b.advice) == "opposite" else "other"
    if a.failure:
        return _of_failures(a, b)
    titles = _of_texts(a.name, b.name)
    if a.reverted or b.reverted:
        return "opposite" if titles == "same" and a.reverted != b.reverted else "other"
    if titles == "same" and _of_texts(_opening(a.detail), _opening(b.detail)) == "opposite":
        return "opposite"
    return titles


def resembles(a: Claim, b: Claim) -> bool:
    """Close enough to point out, though it may be another lesson."""
    return likeness(stance(a.name).subject, stance(b.name).subject) >= _REVERSED


def _of_failures(a: Claim, b: Claim) -> Relation:
    if _of_texts(a.advice, b.advice) == "opposite" or _blames_cure(a, b) or _blames_cure(b, a):
        return "opposite"
    ours, theirs = stance(a.name), stance(b.name)
    # "Mocking the database" as a failure agrees with "never mock the database", and how often or
    # how long it struck makes no other failure of it.
    agreeing = ours._replace(negated=theirs.negated, figures=theirs.figures)
    if _of_stances(agreeing, theirs) == "opposite":
        return "opposite"
    return "same" if _of_stances(ours, theirs) == "same" else "other"


def _blames_cure(failure: Claim, other: Claim) -> bool:
    """Whether it is named after the very command that the other recommends."""
    blamed = [each for each in commands(failure.title) if each not in commands(other.title)]
    if not blamed or stance(other.advice).negated:
        return False
    return bool(_blamed_among(commands(other.advice.partition(" instead of ")[0]), failure, blamed))


def disproved_command(failure: Claim, cure: str) -> str | None:
    """What the failure is named after and does without, if any part of the cure recommends it."""
    advised = (each.partition(" instead of ")[0] for each in sentences(cure))
    recommended = [
        command for each in advised if commands(each) and not stance(each).negated
        for command in commands(each)
    ]  # fmt: skip
    return _blamed_among(recommended, failure, commands(failure.title))


def _blamed_among(recommended: list[str], failure: Claim, blamed: list[str]) -> str | None:
    def holds(several: list[str], bad: str) -> bool:
        # A launcher such as `npx` in front makes no other command of it.
        return any(f" {each}".endswith(f" {bad}") for each in several)

    ours = commands(failure.advice)[:1]
    return next((bad for bad in blamed if holds(recommended, bad) and not holds(ours, bad)), None)


def commands(text: str) -> list[str]:
    """Each as far as its first placeholder, which every author spells differently."""
    spans = map(collapse, code_spans(text) if "`" in text else ())
    fixed = (_PLACEHOLDER.split(span, maxsplit=1)[0] for span in spans)
    return [span for span in fixed if _COMMAND.fullmatch(span)]


def ending(command: str) -> str:
    """A launcher in front leaves the last two words of a command as they are."""
    return " ".join(command.split()[-2:])


@lru_cache(maxsize=8192)
def _opening(text: str) -> str:
    return next(iter(sentences(text)), "")


def _of_texts(a: str, b: str) -> Relation:
    if not (a and b):
        return "other"
    whole = _of_stances(stance(a), stance(b))
    # A reversal comes with a reason of its own.
    ours, theirs = (stance(main_clause(text)) for text in (a, b))
    return "opposite" if whole == "other" and _of_stances(ours, theirs) == "opposite" else whole


def _of_stances(a: Stance, b: Stance) -> Relation:
    ours, theirs = a.subject - b.subject, b.subject - a.subject
    undone = {*_undoing(ours, theirs), *((x, y) for y, x in _undoing(theirs, ours))}
    ours, theirs = ours - {x for x, _ in undone}, theirs - {y for _, y in undone}
    shared = len(a.subject & b.subject) + len(undone)
    if not shared:
        return "same" if a == b else "other"
    alike = shared / (shared + len(ours) + len(theirs))
    if alike < (_REVERSED_IN_OTHER_WORDS if ours and theirs else _REVERSED):
        return "other"
    refigured = bool(a.figures and b.figures and a.figures != b.figures and alike == 1)
    reordered = _reverses(a.order, b.order) or _swapped(a.words, b.words)
    turns = bool(undone) + refigured + reordered + _other_sides(a, b)
    plain_a, plain_b = (each.sides - set(USUAL_SIDES.items()) for each in (a, b))
    same_frame = (a.order and a.order.by) == (b.order and b.order.by)
    if a.negated != b.negated:
        # "Never do it in parallel" leaves "do it" standing, and "never X" agrees with "Y, not X".
        banned, allowed = (plain_a, plain_b) if a.negated else (plain_b, plain_a)
        narrower = banned - allowed - {("proviso", 1)}
        return "other" if turns or narrower or not same_frame else "opposite"
    if turns:
        return "opposite"
    alike_in_all = same_frame and plain_a == plain_b and a.figures == b.figures
    return "same" if alike_in_all and alike >= _REWORDED and not (ours and theirs) else "other"


def _undoing(words: frozenset[str], others: frozenset[str]) -> Iterator[tuple[str, str]]:
    for word in (each for each in words if each.startswith(_UNDOING)):
        plain = {word.removeprefix(prefix) for prefix in _UNDOING} & others
        yield from ((word, other) for other in plain if len(other) > 2)


def _other_sides(a: Stance, b: Stance) -> bool:
    ours, theirs = a.sides - b.sides, b.sides - a.sides
    without = ("with", 1) in ours | theirs
    return without or bool({axis for axis, _ in ours} & {axis for axis, _ in theirs})


def _reverses(a: Order | None, b: Order | None) -> bool:
    if not (a and b and a.by == b.by):
        return False
    return bool(a.first & b.second and a.second & b.first)


def _swapped(a: Sequence[str], b: Sequence[str]) -> bool:
    """Whether two things change places round the same words, as in "CSV to JSON"."""
    if len(a) != len(b) or a == b or sorted(a) != sorted(b):
        return False
    differing = [at for at in range(len(a)) if a[at] != b[at]]
    a, b = (tuple(each[differing[0] : differing[-1] + 1]) for each in (a, b))
    if len(a) > _SWAP_WORDS:
        return False
    return any(
        b == a[end:] + a[start:end] + a[:start] and not {"and", "or"} & set(a[start:end])
        for start in range(1, len(a))
        for end in range(start + 1, len(a))
    )
