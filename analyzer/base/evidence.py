"""The words that a finding, a rule or a learning rests on."""

from typing import Any, NamedTuple


def fingerprint(*parts: str) -> str:
    import hashlib  # It loads OpenSSL, which most hook events can do without.

    joined = "\0".join(parts).encode("utf-8", "backslashreplace")
    return hashlib.sha256(joined).hexdigest()[:10]


class Evidence(NamedTuple):
    """A quote from a file's line, from a commit, or from a telemetry entry."""

    quote: str
    path: str | None = None
    line: int | None = None
    commit: str | None = None
    timestamp: str | None = None

    def as_json(self) -> dict[str, Any]:
        keys = ("path", "line", "commit", "timestamp", "quote")
        return {key: value for key in keys if (value := getattr(self, key)) is not None}

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> "Evidence":
        return cls(**{key: row[key] for key in cls._fields if key in row})

    @property
    def place(self) -> str:
        if self.commit:
            return f"commit {self.commit[:8]}"
        if self.timestamp:
            return f"{self.path} at {self.timestamp}"
        return f"{self.path}:{self.line}" if self.line else self.path or ""
