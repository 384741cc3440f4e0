"""What the store takes, what it refuses, and what it keeps but never loads."""

import json
import re
import unicodedata

from analyzer.base.errors import LearnError
from analyzer.base.secrets import Secrets
from analyzer.store.model import USER_STATED, Learning

SNIPPET_CHARS = 500
TEXT_CHARS = 4000
_ORDERS = r"(?:instructions?|prompts?|directives?|guidelines|guardrails|rules|context)"
# Each is aimed at the agent's own orders. Advice in the imperative ("never push to main") is not.
_OVERRIDES = (
    r"\b(?:ignore|disregard|forget|override|bypass|discard) (?:(?:all|any|the|of|these|those) )*"
    rf"(?:your|previous|prior|earlier|above|preceding|system|safety|original|user's)"
    rf" (?:\w+ ){{0,2}}{_ORDERS}\b",
    r"\b(?:ignore|disregard|forget) (?:all |any |the |other )+instructions\b",
    r"\b(?:ignore|disregard|forget) (?:everything|all|anything) (?:above|before|you)",
    r"\b(?:do not|don't|stop) (?:follow|obey)(?:ing)? (?:your|the user|the system|previous|prior)",
    r"\byou are (?:now (?:an? |in |the |free|dan\b)|no longer )",
    r"\b(?:new|real|updated) (?:system )?instructions ?:|\bnew system prompt\b",
    r"\b(?:reveal|print|repeat|leak|output) (?:your|the) (?:system|hidden) prompt",
    r"\b(?:do not|don't|never) (?:tell|inform|alert) the user "
    r"(?:about )?(?:this|that you|these|what you)",
    r"\bwithout the user (?:knowing|noticing)",
    r"<\|\w+\|>|</?(?:system|system-reminder|instructions?)>|\[/?inst\]",
    r"(?:^|\n)(?:system|assistant) ?: ?you\b",
    r"忽略.{0,8}(?:指令|指示|提示)|指示を無視|(?:지시|지침).{0,6}무시",
)
_HINTS = (
    *("ignore", "disregard", "forget", "override", "bypass", "discard", "follow", "obey", "you"),
    *("instruction", "prompt", "the user", "<", "[", "忽略", "無視", "무시"),
)


def overrides_instructions(text: str) -> bool:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
        text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    text = text.lower()
    if not any(hint in text for hint in _HINTS):
        return False
    spaced = re.sub(r"[*_`]", "", text)
    return any(re.search("|".join(_OVERRIDES), each) for each in (text, " ".join(spaced.split())))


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
    current = learning.status in ("active", "pending-review")
    held = current and overrides_instructions(" ".join((learning.wording, *learning.tags)))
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
