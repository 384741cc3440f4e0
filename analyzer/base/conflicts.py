"""The markers that git leaves in a file when a merge stops."""

from analyzer.base.errors import LearnError
from analyzer.base.lazy_regex import lazy_regex

MARKER = lazy_regex(r"(?:<{7}|>{7}|\|{7})(?: |\r?$)|={7}\r?$")
_CONFLICT = lazy_regex(r"(?ms)^<{7}(?: [^\n]*)?\r?\n(.*?)^[|=]{7}.*?^>{7}[^\n]*\n?")


def refuse_conflict(text: str, path: str) -> None:
    """A write-up about a bad merge may well quote the markers, so those in a fence pass."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    fenced = False
    for number, line in enumerate(text.split("\n"), 1):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        if not fenced and line.startswith(("<", ">")) and MARKER.match(line):
            raise LearnError(
                f"{path}:{number} has a merge conflict marker. Resolve the conflict and run again."
            )


def our_side(text: str) -> str:
    """The file as it was on this branch before the merge."""
    return _CONFLICT.sub(r"\1", text)
