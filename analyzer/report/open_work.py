"""The follow-ups that are still open: under that heading, people also report finished work."""

import re
from collections.abc import Iterator, Sequence

from analyzer.base.lazy_regex import lazy_regex
from analyzer.repeats.model import Episode, Sighting
from analyzer.text.prose import mask_code, plain, sentences
from analyzer.text.vocabulary import Vocabulary

_HEADING = lazy_regex(r"(#{1,6}) +(.*)")
_LEAD_IN = lazy_regex(r"\*\*[^*]{1,80}\*\*:?|[^-*+|\d\s].{0,80}:")
_SETTLED = lazy_regex(r"(?i)(?:resolved|fixed|removed|dropped|validated|verified|confirmed)\b")
# "Check that it is verified", "once the import is done": a wish, and no report.
_WISH = lazy_regex(r"(?i)\b(?:be|is|are|get|gets|not|never|un\w+|once|when|if|after|before|as)\b")
_RESULT_WORDS = 5
_LOOKED_BACK = 400


def by_episode(follow_ups: Sequence[Sighting]) -> list[tuple[Episode, list[Sighting]]]:
    """The newest first, and the undated last."""
    groups: dict[Episode, list[Sighting]] = {}
    for each in follow_ups:
        groups.setdefault(each.episode, []).append(each)
    return sorted(groups.items(), key=lambda each: each[0].day, reverse=True)


def is_open(text: str, lines: Sequence[str], line: int | None, vocabulary: Vocabulary) -> bool:
    """`lines` are those of its file."""

    def is_settled(words: str) -> bool:
        return vocabulary.opens("finished", words) or bool(_SETTLED.match(words))

    if not line or line > len(lines):
        return True
    for heading in _headings_over(lines, line):
        # "Completed follow-ups" are done, and the "Follow-ups" of "Completed phases" are not.
        if is_settled(heading):
            return False
        if vocabulary.role(heading):
            break
    opening = next(iter(sentences(text)), "").rstrip(".").split()
    is_result = 1 < len(opening) <= _RESULT_WORDS and not _WISH.search(" ".join(opening))
    if is_result and opening[-1].endswith(("ed", "done")) and is_settled(opening[-1]):
        return False
    return not _is_row_of_figures(lines[line - 1])


def _headings_over(lines: Sequence[str], line: int) -> Iterator[str]:
    """The nearest first. A line that leads into the list counts as one."""
    level = 8
    for text in reversed(lines[max(0, line - _LOOKED_BACK) : line - 1]):
        if (heading := _HEADING.match(text)) and 1 < len(heading[1]) < level:
            level = len(heading[1])
            yield plain(heading[2])
        elif level == 8 and _LEAD_IN.fullmatch(text.rstrip()):
            level = 7
            yield plain(text)


def _is_row_of_figures(source: str) -> bool:
    cells = [cell.strip() for cell in mask_code(source).strip().strip("|").split("|")]
    figures = [re.fullmatch(r"[\d,.%]+(?: \(.*\))?", cell) for cell in cells[1:]]
    return source.lstrip().startswith("|") and len(figures) > 1 and all(figures)
