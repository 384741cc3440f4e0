"""Change one place in a JSON text and keep every other byte. The text must be valid JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from analyzer.base.lazy_regex import lazy_regex

Location = Sequence[str | int]

_DECODER = json.JSONDecoder()
_SPACE = lazy_regex(r"[ \t\r\n]*")


class _Member(NamedTuple):
    key: str | int
    start: int
    value: int
    end: int


def append(text: str, array: Location, item: Any) -> str:
    """Add an item to the array at this location, making whatever is missing on the way."""
    at, found = _locate(text, array)
    if found == len(array):
        return _insert(text, at, None, item)
    return put(text, array, [item])


def put(text: str, location: Location, value: Any) -> str:
    """Set the value at this location, making whatever is missing on the way."""
    at, found = _locate(text, location)
    missing = list(location[found:])
    # A null stands where the missing object should, and is replaced by it.
    replacing = not missing or text[at] != "{"
    for key in reversed(missing if replacing else missing[1:]):
        value = {key: value}
    if replacing:
        written = _dump(value, text, _indent(text, at))
        return text[:at] + written + text[_DECODER.raw_decode(text, at)[1] :]
    return _insert(text, at, str(missing[0]), value)


def remove(text: str, location: Location) -> str:
    at, _ = _locate(text, location[:-1])
    members, close = _members(text, at)
    index = max(index for index, member in enumerate(members) if member.key == location[-1])
    if len(members) == 1:
        return text[: at + 1] + text[close:]
    if index:
        return text[: members[index - 1].end] + text[members[index].end :]
    return text[: members[0].start] + text[members[1].start :]


def repeats(text: str) -> Iterator[tuple[Location, int]]:
    """Each key that its object already has, and its line. A reader keeps only the last."""
    waiting: list[tuple[Location, int]] = [((), _skip(text, 0))]
    for location, at in waiting:
        seen = set()
        for member in _members(text, at)[0] if text[at] in "[{" else ():
            if member.key in seen:
                yield (*location, member.key), text.count("\n", 0, member.start) + 1
            seen.add(member.key)
            waiting.append(((*location, member.key), member.value))


def values(text: str, location: Location) -> dict[str | int, list[Any]]:
    """Every value that the object at this location gives each key."""
    found: dict[str | int, list[Any]] = {}
    for member in _members(text, _locate(text, location)[0])[0]:
        found.setdefault(member.key, []).append(json.loads(text[member.value : member.end]))
    return found


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _members(text: str, at: int) -> tuple[list[_Member], int]:
    """The members of the object or array that opens at `at`, and where it closes."""
    is_object, members = text[at] == "{", list[_Member]()
    at = _skip(text, at + 1)
    while text[at] not in "]}":
        key: str | int = len(members)
        value = at
        if is_object:
            key, after = _DECODER.raw_decode(text, at)
            value = _skip(text, _skip(text, after) + 1)
        end = _DECODER.raw_decode(text, value)[1]
        members.append(_Member(key, at, value, end))
        at = _skip(text, end)
        at = _skip(text, at + 1) if text[at] == "," else at
    return members, at


def _locate(text: str, location: Location) -> tuple[int, int]:
    """The offset of the deepest value on the way that exists, and how many steps led to it."""
    at = _skip(text, 0)
    for depth, key in enumerate(location):
        members = _members(text, at)[0] if text[at] in "[{" else []
        # Of two equal keys the last counts, as in every JSON reader.
        member = next((member for member in reversed(members) if member.key == key), None)
        if member is None:
            return at, depth
        at = member.value
    return at, len(location)


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _step(text: str) -> str | None:
    """The file's own indentation, or None if it is all on one line."""
    if indented := re.search(r"\n([ \t]+)\S", text):
        return indented[1]
    return "  " if "\n" in text.strip() or text.strip() == "{}" else None


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _dump(value: Any, text: str, indent: str) -> str:
    written = json.dumps(value, indent=_step(text), ensure_ascii=False)
    return written.replace("\n", _newline(text) + indent)


def _insert(text: str, at: int, key: str | None, value: Any) -> str:
    if text[at] not in "[{":  # A null where the array should be.
        written = _dump([value], text, _indent(text, at))
        return text[:at] + written + text[_DECODER.raw_decode(text, at)[1] :]
    members, close = _members(text, at)
    label = "" if key is None else json.dumps(key) + ": "
    step, outer = _step(text), _indent(text, at)
    if members:
        last = members[-1]
        gap = text[len(text[: last.start].rstrip(" \t\r\n")) : last.start]
        if "\n" in gap:
            indent = _indent(text, last.start)
            added = _newline(text) + indent + label + _dump(value, text, indent)
        else:
            added = gap + label + json.dumps(value, ensure_ascii=False)
        return f"{text[: last.end]},{added}{text[last.end :]}"
    if step is None:
        return text[: at + 1] + label + _dump(value, text, "") + text[at + 1 :]
    added = _newline(text) + outer + step + label + _dump(value, text, outer + step)
    closing = "" if "\n" in text[at:close] else _newline(text) + outer
    return text[: at + 1] + added + closing + text[at + 1 :]
