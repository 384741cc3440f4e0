"""Which files an agent's tool wrote, and which of their lines are new."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_PATCH_FILE = ("*** Add File: ", "*** Update File: ", "*** Move to: ")


class Edit:
    def __init__(self, path: str) -> None:
        self.path = path
        self.numbers: set[int] | None = None
        """The changed lines, if the client counted them."""
        self.pieces: list[tuple[str, set[int]]] = []
        """Otherwise each text that was put in, and which of its own lines are new, from 0."""

    @property
    def written(self) -> str:
        return "\n".join(text for text, _ in self.pieces)


def edits_of(event: "dict[str, Any]") -> "Iterator[Edit]":
    given, response = event["tool_input"], event.get("tool_response")
    if event.get("tool_name") == "apply_patch":
        yield from _patched(str(given.get("command") or ""))
    elif given.get("file_path"):
        edit = Edit(given["file_path"])
        for each in given.get("edits") or [given]:
            text = each.get("content") or each.get("new_string") or ""
            # An edit repeats its surroundings, and those are not what the agent just wrote.
            before = set((each.get("old_string") or "").split("\n"))
            edit.pieces.append(
                (text, {n for n, line in enumerate(text.split("\n")) if line not in before})
            )
        if isinstance(response, dict) and response.get("structuredPatch"):
            edit.numbers = {
                hunk["newStart"] + offset
                for hunk in response["structuredPatch"]
                for offset, line in enumerate(
                    each for each in hunk["lines"] if each[:1] not in ("-", "\\")
                )
                if line.startswith("+")
            }
        yield edit


def _patched(patch: str) -> list[Edit]:
    """Codex's patches have no line numbers, so a hunk is found by its text."""
    hunks: dict[str, list[list[str]]] = {}
    current: list[list[str]] = [[]]
    for line in patch.split("\n"):
        if line.startswith(_PATCH_FILE):
            current = hunks.setdefault(line.partition(": ")[2].strip(), [[]])
        elif line.startswith(("@@", "***")):
            current.append([])
        elif not line.startswith("-"):
            current[-1].append(line)
    edits = []
    for path, parts in hunks.items():
        edit = Edit(path)
        for lines in parts:
            if new := {at for at, line in enumerate(lines) if line.startswith("+")}:
                edit.pieces.append(("\n".join(line[1:] for line in lines), new))
        edits += [edit] if edit.pieces else []
    return edits


def changed_lines(edit: Edit, text: str) -> set[int]:
    """In the file as it now is, from 1."""
    if edit.numbers is not None:
        return edit.numbers
    text, changed = text.replace("\r\n", "\n"), set[int]()
    for piece, new in edit.pieces:
        piece = piece.replace("\r\n", "\n")
        at, line, counted = text.find(piece) if piece else -1, 1, 0
        while at >= 0:
            line, counted = line + text.count("\n", counted, at), at
            changed.update(line + offset for offset in new)
            at = text.find(piece, at + len(piece))
    return changed
