"""Where a repository's private data lives. It follows the repository through a move or a clone."""

import re
import zlib
from contextlib import suppress
from os import fsencode
from pathlib import Path

from analyzer.base.errors import LearnError
from analyzer.base.files import append_bytes, write_bytes
from analyzer.base.home import home


def path_key(folder: Path) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', folder.name)[:40]}-{zlib.crc32(fsencode(folder)):08x}"


def project_key(root: Path) -> str:
    """From the first commit. A project that has none is known by its path, as in format 1."""
    by_path = path_key(root)
    top = next((each for each in (root, *root.parents) if (each / ".git").exists()), None)
    if not top:
        return by_path
    # Asking git would cost a hook more than all of its work, so the answer is kept.
    known, stamp = home() / "cache" / f"key-{by_path}", str((top / ".git").stat().st_ino)
    with suppress(OSError, ValueError):
        saved, key = known.read_text(encoding="ascii").split()
        if saved == stamp and key.replace("-", "").isalnum():
            return key
    from analyzer.base.git import Git

    git = Git.at(root)
    if not (git and (first := git.first_commit())):
        return by_path
    key = f"git-{first[:12]}-{zlib.crc32(fsencode(root.relative_to(top))):08x}"
    try:
        _move(home() / "projects" / by_path, home() / "projects" / key)
    except (OSError, LearnError):
        return by_path
    with suppress(LearnError):
        write_bytes(known, f"{stamp} {key}".encode(), durable=False)
    return key


def _move(old: Path, new: Path) -> None:
    """Another clone may have got there first."""
    for file in sorted(old.glob("*")):
        new.mkdir(exist_ok=True)
        target = new / file.name
        if not target.exists():
            file.rename(target)
        elif file.suffix == ".jsonl":
            append_bytes(target, file.read_bytes())
            file.unlink()
