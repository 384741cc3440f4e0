"""Bytes as people save them, turned into text and back."""

import codecs
import re
import unicodedata
from typing import NamedTuple

from analyzer.base.errors import LearnError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
)
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|\x00|[\u200b\ufeff\u202a-\u202e\u2066-\u2069]")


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


def sniff(head: bytes) -> tuple[str, bytes]:
    """The encoding and byte order mark that a file's first bytes show."""
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding, bom
    if len(head) >= 4 and head[1] == head[3] == 0 and head[0] and head[2]:
        return "utf-16-le", b""
    if len(head) >= 4 and head[0] == head[2] == 0 and head[1] and head[3]:
        return "utf-16-be", b""
    return "utf-8", b""


def decode(data: bytes, path: str) -> Saved:
    encoding, bom = sniff(data[:4])
    for attempt in (encoding, "cp1252") if encoding == "utf-8" and not bom else (encoding,):
        try:
            text = data[len(bom) :].decode(attempt)
        except UnicodeDecodeError:
            continue
        # A stray NUL is a flaw in a text; many are a binary file.
        if text.count("\0") * 100 <= len(text):
            return Saved(text, attempt, bom)
    raise LearnError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def decode_anyway(data: bytes) -> str:
    """For logs and code, where one bad byte must not cost the whole file."""
    encoding, bom = sniff(data[:4])
    return data[len(bom) :].decode(encoding, "replace")


def tidy(text: str) -> str:
    """One kind of line end and of accent, and nothing that a terminal would obey."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _CONTROL.sub(" ", _INVISIBLE.sub("", text)))
