"""A guard, and its line in guards.jsonl."""

from typing import Any, NamedTuple

from analyzer.base.evidence import fingerprint

MOMENTS = ("command", "error", "edit")
# Of two lines with one revision, the later state here counts, so that a merge revives nothing.
STATES = ("active", "pending", "suggested", "withdrawn", "removed")
WAITING = ("pending", "suggested")
_KEYS = {"lessons": "for"}


class Guard(NamedTuple):
    on: str
    pattern: str
    """Empty for an edit guard that speaks at any change of its files."""
    unless: str = ""
    files: str = ""
    """A regex."""
    scope: str = "simple"
    """What a command guard is matched against: each simple command, or the whole line."""
    stop: bool = False
    lessons: tuple[str, ...] = ()
    message: str = ""
    bad: tuple[str, ...] = ()
    good: tuple[str, ...] = ()
    campaign: str = ""
    state: str = "pending"
    reason: str = ""
    created: str = ""
    revision: int = 0

    @property
    def id(self) -> str:
        return "G-" + fingerprint(self.on, self.pattern, self.files)[:8]

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            **{_KEYS.get(key, key): value for key, value in self._asdict().items()},
        }

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> "Guard":
        """Raises ValueError for a row that a hand edit has broken."""
        fields: dict[str, Any] = {"on": "", "pattern": ""}
        for key, value in row.items():
            name, wanted = _STORED.get(key, ("", None))
            if wanted is tuple and type(value) is list and set(map(type, value)) <= {str}:
                value = tuple(value)
            if type(value) is wanted:
                fields[name] = value
            elif wanted and value is not None:
                raise ValueError(f"its {key} has the wrong type")
        guard = cls(**fields)
        if guard.on not in MOMENTS or guard.state not in STATES:
            raise ValueError("its `on` or its state is unknown")
        return guard


_STORED = {_KEYS.get(name, name): (name, type(v)) for name, v in Guard("", "")._asdict().items()}


class Tally(NamedTuple):
    """What a guard or a lesson has done on this machine."""

    told: int = 0
    stopped: int = 0
    overridden: int = 0

    @property
    def is_worn_out(self) -> bool:
        """Agents that keep running the command again at once have no use for the stop."""
        return self.overridden >= 3 and 2 * self.overridden > self.stopped
