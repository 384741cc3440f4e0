"""A commit, as the history gives it."""

from datetime import datetime
from typing import NamedTuple

from analyzer.base.evidence import Evidence


class Commit(NamedTuple):
    hash: str
    time: datetime
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.subject, commit=self.hash)
