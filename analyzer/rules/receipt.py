"""Citadel's receipt. Once harness.json differs from it, every custom rule is switched off."""

import hashlib
import json
import subprocess
from pathlib import Path
from typing import Any, Literal

from analyzer.base.errors import LearnError
from analyzer.base.programs import find_program
from analyzer.base.project import Project

RECEIPT = ".citadel/effective-config.json"
RECONCILE = "citadel config reconcile --apply"
_RUNTIMES = ("claude-code", "codex", "openai")


def receipt_state(project: Project, config: object) -> Literal["none", "fresh", "stale"]:
    receipt = _receipt(project)
    if receipt is None:
        return "none"
    return "fresh" if receipt.get("sourceDigest") == digest(config) else "stale"


def digest(config: object) -> str:
    return (
        "sha256:"
        + hashlib.sha256(_canonical(config).encode("utf-8", "backslashreplace")).hexdigest()
    )


def find_citadel(checkout: str | None) -> list[str] | None:
    """The command that stands for `citadel config`."""
    if checkout is None:
        program = find_program("citadel")
        return [program, "config"] if program else None
    script = Path(checkout, "scripts", "citadel-config.js").absolute()
    if not script.is_file():
        raise LearnError(f"{script} does not exist. Give --citadel the root of a Citadel checkout.")
    node = find_program("node")
    return [node, str(script)] if node else None


def reconcile(project: Project, citadel: list[str]) -> str | None:
    """Have Citadel write a new receipt. Returns why it did not, if it did not."""
    runtime = (_receipt(project) or {}).get("runtime")
    chosen = runtime.get("id") if isinstance(runtime, dict) else None
    # Left to guess, Citadel may pick another runtime than the user set up.
    command = [
        *citadel,
        "reconcile",
        "--apply",
        *(["--runtime", chosen] if chosen in _RUNTIMES else []),
    ]
    try:
        done = subprocess.run(
            command, cwd=project.root, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    said = (done.stderr or done.stdout).decode(errors="replace").strip().split("\n")[0]
    return f"exit {done.returncode}: {said}" if done.returncode else None


def _receipt(project: Project) -> dict[str, Any] | None:
    try:
        text = project.read_text(RECEIPT)
        receipt = None if text is None else json.loads(text)
    except (LearnError, ValueError, RecursionError):
        return {}
    return receipt if isinstance(receipt, dict) else None if text is None else {}


def _canonical(value: object) -> str:
    """JSON.stringify of the value with sorted keys, down to its ways with numbers and key order."""
    if isinstance(value, dict):
        members = (
            f"{_canonical(key)}:{_canonical(value[key])}" for key in sorted(value, key=_order)
        )
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_canonical, value)) + "]"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(value)
    return json.dumps(value, ensure_ascii=False)


def _order(key: str) -> tuple[int, int, bytes]:
    is_index = key.isascii() and key.isdigit() and len(key) < 10 and key == str(int(key))
    return (0, int(key), b"") if is_index else (1, 0, key.encode("utf-16-be", "surrogatepass"))


def _number(value: float) -> str:
    from decimal import Decimal

    number = float(value) if abs(value) < 1e308 else 1e308
    if not number or 1e-6 <= abs(number) < 1e21:
        return format(Decimal(repr(number or 0)).normalize(), "f")
    return repr(number).replace("e-0", "e-")
