"""Our block in CLAUDE.md or AGENTS.md."""

import re
from collections.abc import Iterable, Sequence

from analyzer.base.errors import LearnError
from analyzer.store.model import Learning
from analyzer.store.render import by_kind
from analyzer.store.statement import brief
from analyzer.text.escaping import inline
from analyzer.text.prose import join_sentences, whole_sentences

START, END = "<!-- learn:start -->", "<!-- learn:end -->"
# An agent pays for this file at every start.
BLOCK_CHARS = 4000
_FIELD_CHARS = 280
_HEADING = (
    "## Learnings\n\nWritten by `learn export`, which replaces any edit between these markers."
)


def instructions_block(groups: Iterable[list[Learning]]) -> tuple[str, list[Learning], int]:
    """As many as fit, in order, and how many did not. A group is a lesson and its opposites."""
    shown: list[list[Learning]] = []
    left = 0
    for group in groups:
        if len(_block([*shown, group])) <= BLOCK_CHARS:
            shown.append(group)
        else:
            left += len(group)
    return _block(shown), [each for group in shown for each in group], left


def _block(groups: Sequence[list[Learning]]) -> str:
    parts = [START, _HEADING]
    older = {newest.id: rest for newest, *rest in groups}
    for heading, newest in by_kind([group[0] for group in groups], first="antipattern"):
        lines = (
            line
            for each in newest
            for line in (
                f"- {_line(each)}",
                *(f"  - Earlier, the opposite: {_line(o)}" for o in older[each.id]),
            )
        )
        parts += [f"### {heading}", "\n".join(lines)]
    return "\n\n".join([*parts, END])


def _line(learning: Learning) -> str:
    said = (
        f"{label}: {whole_sentences(text, _FIELD_CHARS)}" if label else text
        for label, text in brief(learning)
    )
    # Claude Code would load the file named by an @path.
    text = re.sub(
        r"(`[^`]*`)|(?<!\S)@", lambda match: match[1] or "&#64;", inline(join_sentences(*said))
    )
    struck = f", {learning.strikes} campaigns" * (learning.strikes > 1)
    return f"{text} (confidence {learning.confidence}{struck})"


def with_block(text: str, block: str, newline: str, path: str) -> str:
    starts, ends = (list(re.finditer(rf"(?m)^[ \t]*{mark}", text)) for mark in (START, END))
    if not starts and not ends and not re.search(r"(?m)^\s*<!--\s*learn:", text):
        gap = "" if not text else newline * (1 if text.endswith("\n") else 2)
        return f"{text}{gap}{block}{newline}"
    if len(starts) != 1 or len(ends) != 1 or starts[0].start() > ends[0].start():
        raise LearnError(
            f"{path} has damaged markers: it needs one {START} and then one {END}. "
            "It was not changed; mend or delete them."
        )
    return text[: starts[0].end() - len(START)] + block + text[ends[0].end() :]
