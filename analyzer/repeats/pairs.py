"""The claims that are rewordings or opposites of each other, found without comparing all pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from analyzer.repeats.identity import Claim, Relation, commands, ending, relate
from analyzer.repeats.stance import main_clause, stance
from analyzer.text.similarity import overlap

_RARE_WORDS, _NEIGHBOURS = 3, 4
_WORTH_COMPARING = 0.5


def related_pairs(claims: Sequence[Claim]) -> Iterator[tuple[int, int, Relation]]:
    """Positions, the earlier first. Each meets only the last few that share its rarest words."""
    facets = [_facets(each) for each in claims]
    counts = Counter(word for each in facets for words in each for word in words)
    holders: defaultdict[str, list[tuple[int, frozenset[str]]]] = defaultdict(list)
    for at, claim in enumerate(claims):
        near = set[int]()
        for words in facets[at]:
            shared = sorted((counts[word], word) for word in words if counts[word] > 1)
            for _, word in shared[:_RARE_WORDS]:
                recent = holders[word][-_NEIGHBOURS:]
                near.update(o for o, theirs in recent if overlap(words, theirs) > _WORTH_COMPARING)
                holders[word].append((at, words))
        for earlier in sorted(near - {at}):
            if (relation := relate(claims[earlier], claim)) != "other":
                yield earlier, at, relation


def _facets(claim: Claim) -> list[frozenset[str]]:
    """A failure can meet another by its name, by its cure, or by a command in either."""
    texts = (claim.name, claim.advice) if claim.failure and claim.advice else (claim.name,)
    run = (frozenset([ending(each)]) for text in texts for each in commands(text))
    return [*(stance(main_clause(text)).subject for text in texts), *(run if claim.failure else ())]
