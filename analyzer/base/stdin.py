"""What a person or an agent pipes in."""

import sys

from analyzer.base import limits
from analyzer.base.encoding import decode
from analyzer.base.errors import LearnError


def read_stdin(what: str) -> str:
    data = sys.stdin.buffer.read(limits.DOCUMENT_BYTES + 1)
    if len(data) > limits.DOCUMENT_BYTES:
        raise LearnError(
            f"{what} on stdin is over the limit of {limits.DOCUMENT_BYTES:,} bytes, "
            "so nothing was done. Send it in parts."
        )
    return decode(data, "stdin").text
