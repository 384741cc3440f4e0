"""Bytes as people save them, turned into text and back."""

import codecs
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from analyzer.base.errors import LearnError
from analyzer.base.lazy_regex import lazy_regex

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Python's codecs for a marked file forget its byte order, which we need to write it back.
_ORDERED = {
    "utf-8-sig": ("utf-8",),
    "utf-16": ("utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32-le", "utf-32-be"),
}
_MARK = "\ufeff"
_CONTROL = lazy_regex(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
)
_INVISIBLE = lazy_regex(r"\x1b\[[0-9;]*[A-Za-z]|\x00|[\u200b\ufeff\u202a-\u202e\u2066-\u2069]")


class Saved(NamedTuple):
    """A file's text, and how to write changed text the same way."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding, "xmlcharrefreplace")

    def notice(self, path: str) -> str | None:
        """What to tell the user if it is not UTF-8, since the encoding is then a guess."""
        name = "Windows-1252" if self.encoding == "cp1252" else self.encoding[:6].upper()
        return None if name == "UTF-8" else f"{path} is not UTF-8, and was read as {name}."


def _encoding(data: bytes, *, whole: bool) -> str | None:
    """None if it is not text. Plain UTF-8 needs no guess, which spares a hook chardet's import."""
    with suppress(UnicodeDecodeError):
        if "\0" not in codecs.utf_8_decode(data, "strict", whole)[0]:
            return "utf-8"
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    if found in _ORDERED:
        return next(each for each in _ORDERED[found] if data.startswith(_MARK.encode(each)))
    return "utf-8" if found == "ascii" else found


def _bom(data: bytes, encoding: str) -> bytes:
    mark = _MARK.encode(encoding, "ignore")
    return mark if data.startswith(mark) else b""


def sniff(head: bytes) -> tuple[str, bytes]:
    """The encoding and byte order mark of a file that is too large to read whole."""
    encoding = _encoding(head, whole=False) or "utf-8"
    return encoding, _bom(head, encoding)


def decode(data: bytes, path: str) -> Saved:
    if encoding := _encoding(data, whole=True):
        bom = _bom(data, encoding)
        with suppress(UnicodeDecodeError):
            return Saved(data[len(bom) :].decode(encoding), encoding, bom)
    raise LearnError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def decode_anyway(data: bytes) -> str:
    """For logs and code, which are UTF-8 or UTF-16. One bad byte must not cost the whole file."""
    head = data[:4096]
    encoding = sniff(head)[0] if b"\0" in head else "utf-8"
    return data.decode(encoding, "replace").removeprefix(_MARK)


def tidy(text: str) -> str:
    """One kind of line end and of accent, and nothing that a terminal would obey."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _CONTROL.sub(" ", _INVISIBLE.sub("", text)))
