"""What the store takes, what it refuses, and what it keeps but never loads."""

import json

from analyzer.base.errors import LearnError
from analyzer.base.secrets import Secrets
from analyzer.store.model import USER_STATED, Learning
from analyzer.text.overrides import overrides_instructions

SNIPPET_CHARS = 500
TEXT_CHARS = 4000


def admit(learning: Learning, secrets: Secrets) -> Learning:
    """The learning as it may be stored. Raises LearnError, with the reason, if it may not."""
    if not learning.text.strip():
        raise LearnError("The text is empty. Say what was learned.")
    limit = SNIPPET_CHARS if learning.kind == "snippet" else TEXT_CHARS
    if len(learning.text) > limit:
        raise LearnError(f"A {learning.kind} stops at {limit} characters. Shorten it.")
    if learning.confidence < 3 and learning.source != USER_STATED and not learning.foreign:
        raise LearnError(
            "Confidence under 3 is only kept when it is user-stated. Confirm it first."
        )
    if kind := secrets.kind_in("\n".join(_strings(learning.as_row()))):
        raise LearnError(
            f"Refused: it holds a credential or personal data ({kind}). Take that out."
        )
    if len(json.dumps(learning.as_row())) > 25 * TEXT_CHARS:
        raise LearnError(f"Its fields hold over {25 * TEXT_CHARS:,} characters. Shorten them.")
    return screened(learning)


def screened(learning: Learning) -> Learning:
    """Held, if it tries to override an agent's instructions."""
    shown = (learning.wording, learning.title, learning.place, learning.namespace, *learning.tags)
    current = learning.status in ("active", "pending-review")
    held = current and overrides_instructions("\n".join(filter(None, shown)))
    return learning._replace(status="held") if held else learning


def held_notice(learning: Learning) -> str:
    """Without its words: an agent may be the one who reads this."""
    where = f" ({learning.place})" if learning.place else ""
    return (
        f"{learning.id}{where} reads like an attempt to override an agent's instructions, so it is "
        f"held and never loaded. A person can release it with `learn confirm {learning.id}`."
    )


def _strings(value: object) -> list[str]:
    if isinstance(value, dict):
        return [f"{k}: {text}" for k, v in value.items() for text in _strings(v)]
    if isinstance(value, list | tuple):
        return [text for each in value for text in _strings(each)]
    return [value] if isinstance(value, str) else []
