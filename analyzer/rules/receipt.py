"""Citadel's receipt. Once harness.json differs from it, every custom rule is switched off."""

import hashlib
import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from analyzer.base.errors import LearnError
from analyzer.base.programs import find_program
from analyzer.base.project import Project

if TYPE_CHECKING:
    from subprocess import CompletedProcess

LOCAL = ".citadel"
RECEIPT = f"{LOCAL}/effective-config.json"
_SCRIPT = "scripts/citadel-config.js"
_RUNTIMES = ("claude-code", "codex", "openai", "opencode")


def receipt_state(project: Project, config: object) -> Literal["none", "fresh", "stale"]:
    receipt = _receipt(project)
    if receipt is None:
        return "none"
    return "fresh" if receipt.get("sourceDigest") == digest(config) else "stale"


def fault(project: Project, config: object, checkout: str | None) -> str | None:
    """Why Citadel will not go by the receipt. With a checkout, it has the last word."""
    receipt = _receipt(project)
    if receipt is None:
        return None
    if receipt_state(project, config) == "stale":
        return "stale"
    if checkout is not None:
        return _own_verdict(project, checkout)
    # Citadel seals what it writes, so any other hand shows, whatever fields a version has.
    body = {key: value for key, value in receipt.items() if key != "receiptDigest"}
    return None if receipt.get("receiptDigest") == digest(body) else "malformed"


def is_tied_to_install(project: Project) -> bool:
    """Citadel also compares such a receipt with its own installation and the running agent."""
    return "installationGeneration" in json.dumps(_receipt(project))


def digest(config: object) -> str:
    return (
        "sha256:"
        + hashlib.sha256(_canonical(config).encode("utf-8", "backslashreplace")).hexdigest()
    )


def find_citadel(checkout: str | None) -> list[str] | None:
    """What stands for `citadel config`. A repository's own script is run only when named."""
    if checkout is None:
        program = find_program("citadel")
        return [program, "config"] if program else None
    script = Path(checkout, _SCRIPT).absolute()
    if not script.is_file():
        raise LearnError(f"{script} does not exist. Give --citadel the root of a Citadel checkout.")
    node = find_program("node")
    return [node, str(script)] if node else None


def reconcile(project: Project, citadel: list[str]) -> str | None:
    """Have Citadel write a new receipt. Returns why it did not, if it did not."""
    try:
        done = _run(project, [*citadel, "reconcile", "--apply"])
    except OSError as error:
        return str(error)
    said = (done.stderr or done.stdout).decode(errors="replace").strip().split("\n")[0]
    return f"exit {done.returncode}: {said}" if done.returncode else None


def repair_command(project: Project) -> str:
    """For a person to run. A plugin install puts no `citadel` on PATH, but a script here."""
    program = ["node", f"{LOCAL}/{_SCRIPT}"] if has_script(project) else ["citadel", "config"]
    command = shlex.join([*program, "reconcile", "--apply", *_runtime(project)])
    here = Path.cwd() == project.root
    return command if here else f"cd {shlex.quote(str(project.root))} && {command}"


def has_script(project: Project) -> bool:
    return (project.root / LOCAL / _SCRIPT).is_file()


def _runtime(project: Project) -> list[str]:
    """Left to guess, Citadel may pick another runtime than the user set up."""
    runtime = (_receipt(project) or {}).get("runtime")
    chosen = runtime.get("id") if isinstance(runtime, dict) else None
    return ["--runtime", chosen] if chosen in _RUNTIMES else []


def _run(project: Project, command: list[str]) -> "CompletedProcess[bytes]":
    import subprocess

    words, nothing = [*command, *_runtime(project)], subprocess.DEVNULL
    try:
        return subprocess.run(
            words, cwd=project.root, stdin=nothing, capture_output=True, timeout=60
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError("it did not answer in a minute") from None


def _own_verdict(project: Project, checkout: str) -> str | None:
    try:
        asked = [*(find_citadel(checkout) or ["node"]), "check", "hook", "quality-gate", "--json"]
        status = json.loads(_run(project, asked).stdout)["effective"]["status"]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise LearnError(
            f"Citadel in {checkout} did not say how its receipt stands ({error}). "
            "Check that folder and node, or leave --citadel out."
        ) from None
    return str(status) if status in ("stale", "malformed") else None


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
