"""One failure with two symptoms makes two groups, though no two of their tellings are alike."""

import re
from collections import defaultdict
from collections.abc import Sequence

from analyzer.repeats.model import Sighting
from analyzer.repeats.resemblance import SAME, Profile, Resemblance, cosine
from analyzer.text.prose import code_spans

_COMPARED = 8


def join_split(groups: list[list[int]], ordered: Sequence[Sighting], index: Resemblance) -> None:
    """Empty a group into another that is alike on the whole, and named after code both tell of."""

    def stories(group: list[int]) -> list[str]:
        return [f"{ordered[at].title} {ordered[at].story}" for at in group[-_COMPARED:]]

    def tells_of(group: list[int], code: str) -> bool:
        whole, told = re.compile(rf"(?<![\w-]){re.escape(code)}(?![\w-])"), stories(group)
        return 2 * sum(bool(whole.search(each)) for each in told) > len(told)

    def centre(group: list[int]) -> Profile:
        return index.centre(index.profiles[at] for at in group[-_COMPARED:])

    told_again = [group for group in groups if len(group) > 1]
    by_first_word: defaultdict[str, list[tuple[str, list[int]]]] = defaultdict(list)
    for group in told_again:
        for code in sorted({span for at in group for span in code_spans(ordered[at].title)}):
            if code and tells_of(group, code):
                by_first_word[code.split()[0]].append((code, group))
    for group in told_again:
        words = set(re.findall(r"[^\s`]+", " ".join(stories(group)))) & by_first_word.keys()
        named = (each for word in sorted(words) for each in by_first_word[word][:_COMPARED])
        others = (other for code, other in named if other is not group and tells_of(group, code))
        if kin := next((o for o in others if cosine(centre(group), centre(o)) >= SAME), None):
            kin += group
            group.clear()
