"""Our block in CLAUDE.md or AGENTS.md."""

import re
from collections.abc import Sequence

from analyzer.base.errors import LearnError
from analyzer.store.model import Learning
from analyzer.store.render import by_kind
from analyzer.text.escaping import inline

START, END = "<!-- learn:start -->", "<!-- learn:end -->"
# An agent pays for this file at every start.
BLOCK_CHARS = 4000
_HEADING = (
    "## Learnings\n\nWritten by `learn export`, which replaces any edit between these markers."
)


def instructions_block(learnings: Sequence[Learning]) -> tuple[str, list[Learning]]:
    """As many as fit, taken in order."""
    shown: list[Learning] = []
    for learning in learnings[:500]:
        if len(_block([*shown, learning])) <= BLOCK_CHARS:
            shown.append(learning)
    return _block(shown), shown


def _block(learnings: Sequence[Learning]) -> str:
    parts = [START, _HEADING]
    for heading, group in by_kind(learnings):
        parts += [f"### {heading}", "\n".join(f"- {_line(each)}" for each in group)]
    return "\n\n".join([*parts, END])


def _line(learning: Learning) -> str:
    # Claude Code would load the file named by an @path.
    text = re.sub(r"(`[^`]*`)|(?<!\S)@", lambda match: match[1] or "&#64;", inline(learning.text))
    return f"{text} (confidence {learning.confidence})"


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
