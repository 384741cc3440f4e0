"""The lines that a model cites: copied by the program, and found again after the source changes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from analyzer.base.errors import LearnError
from analyzer.base.evidence import Evidence, fingerprint
from analyzer.base.lazy_regex import lazy_regex
from analyzer.text.prose import collapse, shorten

Sources = Mapping[str, Sequence[str]]
"""The redacted lines of each file and commit message that a review of one target may cite."""
# In a whole file almost any figure occurs somewhere, so a citation must stay a passage.
MOST_LINES = 40
DIFF_OF = "diff of "
_QUOTE_CHARS = 600
_LEAD_IN = lazy_regex(r"^#+ |:\**\s*$")
_COMMIT = lazy_regex(r"commit [0-9a-f]+")
_CITATION = lazy_regex(r"(.+):L?(\d{1,9})(?: ?[-–] ?L?(\d{1,9}))?")


class Passage(NamedTuple):
    path: str
    start: int
    end: int
    digest: str
    quote: str
    lead: int = 0
    """How many of its lines only lead up to the quote."""

    @property
    def evidence(self) -> Evidence:
        if is_commit(self.path):
            return Evidence(self.quote, commit=self.path.removeprefix("commit "))
        return Evidence(self.quote, self.path, self.start + self.lead)

    def text_in(self, sources: Sources) -> str:
        """Lines of a commit come with its hash, and those of a diff with the file's name."""
        lines = sources[self.path]
        diffs = [each for each in lines[: self.start] if each.startswith(DIFF_OF)]
        about = (self.path, *diffs[-1:]) if is_commit(self.path) else ()
        return "\n".join((*about, *lines[self.start - 1 : self.end]))


def commit_name(hash: str) -> str:
    return f"commit {hash[:12]}"


def is_commit(source: str) -> bool:
    return bool(_COMMIT.fullmatch(source))


def _digest(lines: Sequence[str]) -> str:
    return fingerprint(*" ".join(lines).split())


def digest_of(sources: Sources) -> str:
    """It stays the same when a file moves, or is saved with other line ends."""
    return fingerprint(*sorted(map(_digest, sources.values())))


def cited(citation: str, sources: Sources) -> Passage:
    if not (found := _CITATION.fullmatch(citation.strip())):
        raise LearnError(f"cite “{citation}” is not PATH:START-END.")
    given, start, end = found[1].removeprefix("./"), int(found[2]), int(found[3] or found[2])
    paths = [given] if given in sources else [p for p in sources if _is_short_for(given, p)]
    if paths[1:]:
        raise LearnError(f"cite “{given}” could be {' or '.join(paths)}. Give the whole name.")
    if not paths:
        raise LearnError(
            f"cite “{given}” is not one of this target's sources: {', '.join(sources)}."
        )
    lines = sources[paths[0]]
    if not 1 <= start <= end <= len(lines):
        raise LearnError(f"cite “{citation}” is not within the file's {len(lines)} lines.")
    filled = [at for at in range(start, end + 1) if lines[at - 1].strip()]
    if not 0 < len(filled) <= MOST_LINES:
        raise LearnError(
            f"cite “{citation}” has {len(filled)} lines of text. Cite 1 to {MOST_LINES}."
        )
    taken = lines[filled[0] - 1 : filled[-1]]
    said = (at for at, line in enumerate(taken) if line.strip() and not _LEAD_IN.search(line))
    lead = next(said, 0)
    quote = quoted(" ".join(taken[lead:]))
    return Passage(paths[0], filled[0], filled[-1], _digest(taken), quote, lead)


def _is_short_for(given: str, path: str) -> bool:
    hash = given.removeprefix("commit ")
    return path.endswith(f"/{given}") or (len(hash) >= 7 and path.startswith(commit_name(hash)))


def quoted(text: str) -> str:
    return shorten(collapse(text), _QUOTE_CHARS)


def followed(passage: Passage, sources: Sources) -> Passage | None:
    """Where its lines are today. None if they have changed."""
    if is_commit(passage.path):  # Its words never change, though a clone may lack it.
        return passage
    length, opening = passage.end - passage.start + 1, passage.quote.split(" ")[0].rstrip("…")
    for path in sorted(sources, key=lambda path: path != passage.path):
        lines = sources[path]
        quoting = enumerate(lines[passage.lead :], 1)
        starts = (at for at, line in quoting if line.lstrip().startswith(opening))
        for at in sorted(starts, key=lambda at: abs(at - passage.start)):
            if _digest(lines[at - 1 : at - 1 + length]) == passage.digest:
                return passage._replace(path=path, start=at, end=at + length - 1)
    return None
