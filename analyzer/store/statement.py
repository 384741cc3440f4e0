"""All that a lesson says, with nothing said twice. Every view starts from this."""

from analyzer.store.model import Learning
from analyzer.text.prose import collapse

Parts = list[tuple[str, str]]
"""(label, text). The lesson's own text has no label."""


def beyond_title(learning: Learning, text: str | None) -> str:
    """A finding's fields open with its name."""
    title = learning.title or ""
    if not (text and title and text.startswith(title)):
        return text or ""
    rest = text[len(title) :]
    return rest[1:].lstrip() if rest[:1] in ("", ".", " ") and not rest[1:2].islower() else text


def statement(learning: Learning) -> Parts:
    text, title = collapse(learning.text), learning.title
    problem, solution = (collapse(each or "") for each in (learning.problem, learning.solution))
    if title and learning.kind == "antipattern" and (problem or solution):
        # A finding's text is its name and the start of another field.
        text, problem = collapse(title), beyond_title(learning, problem)
    elif solution.startswith(text.rstrip(".")):
        text, solution = solution, ""
    elif text in (problem, f"{problem} {solution}"):
        text = ""
    parts = [
        ("", text),
        ("Context", learning.context or ""),
        ("Problem", problem),
        ("Solution", solution),
    ]
    return [(label, collapse(said)) for label, said in parts if said]


def brief(learning: Learning) -> Parts:
    """Where room is short, a failure's name stands for its story, if it has a cure."""
    named = learning.title and learning.solution
    left_out = ("Context", "Problem") if named else ("Context",)
    return [part for part in statement(learning) if part[0] not in left_out]
