"""Hand the store to another tool, or to the file that an agent reads at every start."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from analyzer.base.encoding import Saved
from analyzer.base.errors import LearnError
from analyzer.base.files import read_bytes, write_bytes
from analyzer.base.worktree import is_ours
from analyzer.store.exchange import foreign
from analyzer.store.exchange.detect import EXPORTABLE
from analyzer.store.exchange.importing import ORIGINALS
from analyzer.store.instructions_block import instructions_block, with_block
from analyzer.store.model import STATUSES, USER_STATED, Filter, Learning
from analyzer.store.render import table
from analyzer.store.rivals import distinct, with_opposites
from analyzer.store.store import Store

_SIBLINGS = {"CLAUDE.md": "AGENTS.md", "AGENTS.md": "CLAUDE.md"}
_BLOCK_CONFIDENCE = 7
_CONSIDERED = 120


class Exported(NamedTuple):
    learnings: list[Learning]
    text: str = ""
    notices: Sequence[str] = ()


def export(
    store: Store, wanted: Filter, format: str | None, target: str | None, *, floor_given: bool
) -> Exported:
    """Another tool's store, a block of an instructions file, or else a table."""
    if format:
        text, learnings = _in_format(store, format, wanted)
        if target:
            _write_new(text, target, dry_run=store.dry_run)
        return Exported(learnings, text)
    if target:
        sure = wanted if floor_given else wanted._replace(min_confidence=_BLOCK_CONFIDENCE)
        learnings, left = _write_block(store, target, sure)
        notice = f"{left} more did not fit. Raise --min-confidence, or prune."
        return Exported(learnings, notices=[notice] if left else [])
    learnings = store.index.select(wanted._replace(statuses=("active",)))
    return Exported(learnings, table(learnings) if learnings else "")


def _in_format(store: Store, name: str, wanted: Filter) -> tuple[str, list[Learning]]:
    format, originals = EXPORTABLE[name], store.project.private(ORIGINALS)
    rows, learnings = [], []
    for each in store.index.select(wanted._replace(statuses=STATUSES), "created, at"):
        theirs = each.foreign.get("format") == name
        # Their own history goes back to them, where their format can say that it is history.
        if each.status == "active" or (
            theirs and (name == "skill-md" or each.status == "superseded")
        ):
            if theirs and isinstance(original := originals.get(each.id), dict):
                row = original | _changes(format, each)
            else:
                row = foreign.exported(format, each)
            if row.get("project_path") == ".":
                row["project_path"] = str(store.project.root)
            rows.append(row)
            learnings.append(each)
    return format.dump(rows), learnings


def _changes(format: foreign.Format, learning: Learning) -> foreign.Row:
    stored = learning.foreign["row"]
    return {k: v for k, v in foreign.exported(format, learning).items() if stored.get(k) != v}


def _write_new(text: str, target: str, *, dry_run: bool) -> None:
    path, data = Path(target).expanduser().resolve(), text.encode("utf-8", "backslashreplace")
    if read_bytes(path, target, 2 * len(data) + 10**8) not in (None, b"", data):
        raise LearnError(f"{target} exists, and what it holds would be lost. Choose a new file.")
    if not dry_run:
        write_bytes(path, data)


def _write_block(store: Store, target: str, wanted: Filter) -> tuple[list[Learning], int]:
    """Replace our block in an instructions file. Returns its rows, and how many did not fit."""
    project = store.project
    path = project.relative(target)
    if Path(path).suffix.lower() not in ("", ".md", ".mdc", ".txt") or is_ours(path):
        raise LearnError(
            f"{path} is no instructions file. Name one such as CLAUDE.md, or add --format."
        )
    # The file is committed, so private captures stay out of it.
    layers = tuple(layer for layer in wanted.layers if layer != "private")
    wanted = wanted._replace(statuses=("active",), layers=layers, this_project_only=True)
    with project.lock(dry_run=store.dry_run):
        saved = project.read(path)
        sibling = project.path(path).with_name(_SIBLINGS.get(Path(path).name, Path(path).name))
        if saved is None and sibling.exists():
            raise LearnError(
                f"{sibling.name} exists, and Claude Code reads AGENTS.md only when there is no "
                f"CLAUDE.md. Export --to {sibling.name}, or create {path} yourself first."
            )
        saved = saved or Saved("")
        learnings = sorted(
            store.index.select(wanted, "created DESC, telling"), key=_worth, reverse=True
        )
        opposed = with_opposites(store, distinct(learnings[:_CONSIDERED]), wanted)
        block, shown, left = instructions_block(opposed)
        text = with_block(saved.text, block.replace("\n", saved.newline), saved.newline, path)
        if text != saved.text and not store.dry_run:
            project.write(path, saved.encode(text))
    return shown, left + max(0, len(learnings) - _CONSIDERED)


def _worth(learning: Learning) -> tuple[object, ...]:
    """What a person stated, and then the failures that recur most and have a cure."""
    cured = learning.kind == "antipattern" and bool(learning.solution)
    return learning.source == USER_STATED, cured, learning.strikes, learning.confidence
