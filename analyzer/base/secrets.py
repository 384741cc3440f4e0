"""Credentials, home paths and personal data, recognised by their shape."""

import re
from collections.abc import Sequence
from typing import NamedTuple

REDACTED = "[redacted]"
_STANDS_IN = (
    r"^(?:[<{\[*(/~…]|\$[{(A-Z_]|\$[a-z_]+$|%[\w(]\w*[%)]|\.\.?[./]|\w+://)"
    r"|\\[sSwWd][*+{?]|\\[b.]|^\\[sSwWd]|\[\^|(?<![^\W_])\.[*+]|\.[*+](?![^\W_])|\(\?|\][*+{]"
    r"|^(?:[A-Za-z_.]{3,}|\w*[_.][\w.]+)[(\[]|^[A-Za-z_][\w.]*(?:[(\[]$|\(.*\)|\[.*\])"
    r"|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[a-z_]+(?:\.[A-Za-z_]+\d?)+$"
    r"|(?i:^(?:your|my|some|example|dummy|fake)[-_]|x{4}|\*{3}|\.{3}$|redacted"
    r"|^(?:true|false|none|null|required|optional|string|hidden|unset|empty|password)$"
    r"|^(?:[bs]crypt|argon2|pbkdf2|sha-?\d|md5|aes|rsa-?\d|[hre]s\d{3}|base\d\d|utf-?\d|ed25519"
    r"|oauth)[a-z\d]{0,4}(?:[-/][\w-]*)?$|^\d+[-+](?:\d+|[a-z]+)?$)"
)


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
        self._hints: dict[tuple[str, ...], list[tuple[str, int]]] = {}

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

    def _likely(self, text: str, groups: tuple[str, ...]) -> list[SecretShape]:
        if groups not in self._hints:
            self._hints[groups] = [
                (hint, at)
                for at, shape in enumerate(self._shapes)
                if shape.group in groups
                for hint in shape.hints or [""]
            ]
        lower = text.lower()
        hinted = {at for hint, at in self._hints[groups] if hint in lower}
        return [self._shapes[at] for at in sorted(hinted)]


def _real(match: re.Match[str]) -> bool:
    """Whether it passes the test that its pattern asks for by naming a group."""
    groups = match.groupdict()
    return all(test(groups[name]) for name, test in _TESTS.items() if groups.get(name))


def _is_card(number: str) -> bool:
    """The Luhn check, without which every long id would be one."""
    digits = [int(char) for char in reversed(number) if char.isdigit()]
    return sum(digits[::2] + [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]) % 10 == 0


def _is_literal(value: str) -> bool:
    """It is a value, and not a placeholder, a variable, a path, a regex or an algorithm."""
    return not re.search(_STANDS_IN, value)


def _is_unwordly(value: str) -> bool:
    """Running text has no such word: letters are mixed with digits or signs."""
    mixed = re.search(r"[A-Za-z]", value) and re.search(r"\d|\w[!@#$%^&*+]", value)
    return bool(mixed or re.fullmatch(r"\d{6,}", value)) and _is_literal(value)


def _is_random(value: str) -> bool:
    """It looks generated, unlike `user-profile-v2` or `getSessionToken`."""
    pieces = re.split(r"[-_./:]", value)
    worded = all(re.fullmatch(r"(?:[A-Z]?[a-z]+|[A-Z]+)?\d{0,4}", piece) for piece in pieces)
    jumbled = len(re.findall(r"[a-z][A-Z]", value)) * 5 > len(value) >= 16
    return (_is_unwordly(value) and not (worded and pieces[1:])) or (jumbled and _is_literal(value))


_TESTS = {
    "card": _is_card,
    "literal": _is_literal,
    "unwordly": _is_unwordly,
    "random": _is_random,
}


def _hide(match: re.Match[str]) -> str:
    if not _real(match):
        return match[0]
    kept = match.groupdict().get("keep") or ""
    return kept + REDACTED + "\n" * match[0][len(kept) :].count("\n")
