"""Find patterns that can hang a backtracking engine such as node's.

Trying a pattern out proves nothing: `regex` finishes `(a+)+$`, which node never does. So we build
the pattern's position automaton and look for two ways through it that read the same text.
"""

from collections import defaultdict
from typing import NamedTuple

from analyzer.jsregex.syntax import Chars, Group, Node, Quantified, Ranges

POLYNOMIAL = "several repeats or options can match the same text, which takes very long on a miss"
_UNBOUNDED_FROM = 10
_MOST_FORKS = 12


class _Ends(NamedTuple):
    first: list[int]
    last: list[int]
    optional: bool


class _Automaton:
    def __init__(self, node: Node) -> None:
        self.chars: list[Ranges] = []
        self.follow: defaultdict[int, list[int]] = defaultdict(list)
        self.loops: list[range] = []
        self.lookarounds: list[Group] = []
        self.empty_loop = False
        self.ends = self._add(node)

    def _add(self, node: Node) -> _Ends:
        if isinstance(node, Chars):
            self.chars.append(node.ranges)
            return _Ends([len(self.chars) - 1], [len(self.chars) - 1], False)
        if isinstance(node, Quantified):
            start = len(self.chars)
            body = self._add(node.body)
            if (
                node.most is None
                or (node.most > 1 and not isinstance(node.body, Chars))
                or (node.most - node.least >= _UNBOUNDED_FROM)
            ):
                self._join(body.last, body.first)
                self.loops.append(range(start, len(self.chars)))
                self.empty_loop |= body.optional and bool(body.first) and node.least > 1
            return body._replace(optional=body.optional or node.least == 0)
        if isinstance(node, Group) and not node.looks:
            branches = [self._sequence(branch) for branch in node.branches]
            return _Ends(
                [at for branch in branches for at in branch.first],
                [at for branch in branches for at in branch.last],
                any(branch.optional for branch in branches),
            )
        if isinstance(node, Group):
            self.lookarounds.append(node._replace(opening="(?:"))
        return _Ends([], [], True)

    def _sequence(self, nodes: list[Node]) -> _Ends:
        ends = _Ends([], [], True)
        for node in nodes:
            following = self._add(node)
            self._join(ends.last, following.first)
            ends = _Ends(
                ends.first + following.first * ends.optional,
                following.last + ends.last * following.optional,
                ends.optional and following.optional,
            )
        return ends

    def _join(self, sources: list[int], targets: list[int]) -> None:
        for source in sources:
            self.follow[source] += targets

    def alike(self, a: int, b: int) -> bool:
        return any(w <= z and y <= x for w, x in self.chars[a] for y, z in self.chars[b])

    def ambiguous(self, loop: range) -> bool:
        """Whether two paths inside the loop part and meet again over the same text."""
        steps = {at: [to for to in self.follow[at] if to in loop] for at in loop}
        if any(len(targets) > len(set(targets)) for targets in steps.values()):
            return True
        seen: set[tuple[int, int]] = set()
        pairs = [(at, at) for at in loop]
        while pairs:
            a, b = pairs.pop()
            for pair in ((x, y) for x in steps[a] for y in steps[b] if self.alike(x, y)):
                if pair[0] == pair[1] and a != b:
                    return True
                if pair[0] != pair[1] and pair not in seen:
                    seen.add(pair)
                    pairs.append(pair)
        return False

    def trades_with(self, loop: range) -> set[int]:
        """The later positions that are reached over text which the loop could take instead."""
        reached, todo = set[int](), list(loop)
        while todo:
            for to in self.follow[todo.pop()]:
                if to >= loop.stop and to not in reached and any(self.alike(to, at) for at in loop):
                    reached.add(to)
                    todo.append(to)
        return reached

    def spans_file(self, loop: range) -> bool:
        taken = Chars(tuple(pair for at in loop for pair in self.chars[at]))
        return all(map(taken.holds, "\n q"))


def backtracking(root: Group) -> str | None:
    """Why matching could take far too long, if it could."""
    automaton = _Automaton(root)
    if automaton.empty_loop or any(map(automaton.ambiguous, automaton.loops)):
        return "a repeat can match the same text in several ways, which takes exponential time"
    # Each repeat that can trade text with the next multiplies the work by the text's length.
    chain: dict[range, float] = {}
    for loop in sorted(automaton.loops, key=lambda loop: -loop.start):
        reached = automaton.trades_with(loop)
        longest = max((chain[other] for other in chain if other.start in reached), default=0)
        chain[loop] = longest + (1.5 if automaton.spans_file(loop) else 1)
    forks = sum(
        any(a < b and automaton.alike(a, b) for a in targets for b in targets)
        for targets in ({*each} for each in automaton.follow.values())
    )
    if max(chain.values(), default=0) >= 3 or forks > _MOST_FORKS + 2 * len(chain):
        return POLYNOMIAL
    return next(filter(None, map(backtracking, automaton.lookarounds)), None)
