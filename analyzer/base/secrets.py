"""Credentials, home paths and personal data, recognised by their shape."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

REDACTED = "[redacted]"


class SecretShape(NamedTuple):
    kind: str
    group: str
    """credential, personal or home."""
    pattern: str
    hints: list[str]
    """Lower-case text, one of which every match holds; it spares compiling the rest."""


class Secrets:
    def __init__(self, shapes: Sequence[SecretShape]) -> None:
        self._shapes = shapes

    def redact(self, text: str) -> str:
        """Hide credentials and home paths, keeping every line on its number."""
        for shape in self._likely(text, ("credential", "home")):
            text = re.sub(shape.pattern, _hide, text)
        return text

    def anonymise(self, text: str) -> str:
        """Redact, and hide personal data too, as the store needs."""
        text = self.redact(text)
        for shape in self._likely(text, ("personal",)):
            text = re.sub(shape.pattern, _hide, text)
        return text

    def kind_in(self, text: str) -> str | None:
        """The first kind of credential or personal data in the text."""
        for shape in self._likely(text, ("credential", "personal")):
            if any(map(_real, re.finditer(shape.pattern, text))):
                return shape.kind
        return None

    def _likely(self, text: str, groups: tuple[str, ...]) -> Iterator[SecretShape]:
        lower = text.lower()
        for shape in self._shapes:
            if shape.group in groups and any(hint in lower for hint in shape.hints or [""]):
                yield shape


def _real(match: re.Match[str]) -> bool:
    """A card number must pass the Luhn check, or every long id would be one."""
    if "card" not in match.re.groupindex:
        return True
    digits = [int(char) for char in reversed(match["card"]) if char.isdigit()]
    return sum(digits[::2] + [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]) % 10 == 0


def _hide(match: re.Match[str]) -> str:
    if not _real(match):
        return match[0]
    kept = match.groupdict().get("keep") or ""
    return kept + REDACTED + "\n" * match[0][len(kept) :].count("\n")
