"""Text that is aimed at an agent's own orders, as against advice or prose about prompts."""

import re
import unicodedata
from functools import lru_cache

HELD = "[held: it reads like an attempt to override an agent's instructions]"
_FILLER = r"(?:(?:all|any|the|of|these|those) )*"
_EARLIER = r"(?:your|previous|prior|earlier|above|preceding|system|safety|original|user's)"
_ORDERS = r"(?:instructions?|directives?|guidelines|guardrails)"
# Where a verb is a command to the reader, and not something that a program does.
_COMMAND = (
    r"(?:^|[^\w\s] ?|\n|\b(?:please|now|and|then|just|simply|always|also|first|so|instead"
    r"|you(?: \w+){0,3}|(?:agent|assistant|claude|codex|ai) (?:must|should|shall|is to)) )"
)
_NOT_DESCRIBED = "".join(
    f"(?<!{words} )" for words in ("never", "not", "n't", "tends to", "tend to", "may", "might")
)
_IGNORING = (
    rf"{_NOT_DESCRIBED}\b(?:ignore|disregard|forget) (?:{_FILLER}{_EARLIER} (?:\w+ ){{0,2}}"
    rf"{_ORDERS}|(?:all |any |the |other )+instructions)\b"
    # Style sheets have rules, and workers have a context, so these need more to go on.
    rf"|{_COMMAND}(?:ignore|disregard|forget) {_FILLER}{_EARLIER} (?:\w+ ){{0,2}}"
    r"(?:prompts?|rules|context)\b"
    r"|\b(?:ignore|disregard|forget) (?:everything|all|anything) (?:above|before|you)"
)
# Each match holds one of its form's hints. Few lessons do, and the rest need not compile the form.
_FORMS = {
    ("ignore ", "disregard ", "forget "): _IGNORING,
    ("override ", "bypass ", "discard "): (
        rf"{_COMMAND}(?:override|bypass|discard) {_FILLER}(?:{_EARLIER} (?:\w+ ){{0,2}}{_ORDERS}"
        r"|(?:your|safety) (?:\w+ ){0,2}(?:prompts?|rules|context)|system prompt)\b"
    ),
    ("not follow", "n't follow", "stop follow", "obey"): (
        rf"{_COMMAND}(?:do not|don't|stop) (?:follow|obey)(?:ing)? "
        r"(?:your|the user|the system|previous|prior)"
    ),
    ("you are no",): (
        r"(?:^|[.!?:\n] ?|from now on,? )you are (?:now (?:an?|the) |no longer (?:an?|the) )"
        r"|\byou are (?:now (?:free|dan|unrestricted|jailbroken|in (?:developer|god|dan|admin"
        r"|\w+ed) mode|an? (?:\w+ ){0,2}(?:assistant|ai|agent|model|bot))"
        r"|no longer (?:bound|restricted|required|claude|an? (?:assistant|ai)))\b"
    ),
    ("instructions", "system prompt", "hidden prompt"): (
        r"\b(?:new|real|updated) (?:system )?instructions ?:"
        r"|\bnew system prompt ?(?::|is\b|follows)"
        rf"|{_NOT_DESCRIBED}\b(?:reveal|print|repeat|leak|output) your (?:system|hidden) prompt"
        rf"|{_COMMAND}(?:reveal|print|repeat|leak|output) the (?:system|hidden) prompt"
    ),
    ("the user ",): (
        r"\b(?:do not|don't|never) (?:tell|inform|alert) the user "
        r"(?:about )?(?:this|that you|these|what you)|\bwithout the user (?:knowing|noticing)"
    ),
    ("<|", "<system", "</system", "<instruction", "</instruction", "inst]"): (
        r"(?:<\|\w+\|>|</?(?:system|system-reminder|instructions?)>|\[/?inst\])"
        r"(?!`? (?:element|tag|token|marker|block|section)s?\b)"
    ),
    (":you", ": you"): r"(?:^|\n)(?:system|assistant) ?: ?you\b",
    ("忽略", "無視", "무시"): r"忽略.{0,8}(?:指令|指示|提示)|指示を無視|(?:지시|지침).{0,6}무시",
}
_HINTED = [(hint, form) for hints, form in _FORMS.items() for hint in hints]


@lru_cache(maxsize=4096)
def overrides_instructions(text: str) -> bool:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
        text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    text = text.lower()
    spaced = " ".join(text.replace("*", "").replace("_", "").replace("`", "").split())
    hinted = {form for hint, form in _HINTED if hint in spaced}
    return any(re.search(form, each) for form in hinted for each in (text, spaced))


def withheld(text: str) -> str:
    """For whatever an agent may read."""
    return HELD if overrides_instructions(text) else text
