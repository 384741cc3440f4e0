"""A model's answer to a worksheet, through the user's own agent or any command."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Lock
from typing import NamedTuple

from analyzer.agent.invocations import CLIENTS, Client, Invocation
from analyzer.base.bundled import secrets
from analyzer.base.errors import LearnError
from analyzer.base.programs import find_program

_LOOK_SECONDS = 0.1
_QUOTED_CHARS = 300
# What a client may say, what that means, and what to do. After any of them, no call can succeed.
_DEAD_ENDS = (
    (
        r"status:? 40[13]\b|unauthori[sz]ed|not logged in|(log|sign) ?in again|/login"
        r"|(invalid|incorrect|missing|no) (x-)?api.key|missing environment variable",
        "is not logged in",
        "{login}",
    ),
    (
        r"status:? 429\b|too many requests|(rate|usage).?limit|hit your .*limit|quota"
        r"|credit balance",
        "has reached a rate or usage limit",
        "Run this again later.",
    ),
    (
        r"connection (refused|failed|error)|unable to connect|status:? 5\d\d\b",
        "cannot reach its model",
        "Run this again later.",
    ),
    (r"status:? 404\b", "cannot find its model", "Check its settings."),
    (
        r"unknown (option|configuration field)|unexpected argument|unrecognized subcommand",
        "does not know an option that it was given",
        "Check any that you added, or upgrade it.",
    ),
)


class ClientError(LearnError):
    def __init__(self, message: str, *, fatal: bool) -> None:
        super().__init__(message)
        self.fatal = fatal
        """Whether further calls are pointless."""


class _Ended(NamedTuple):
    code: int
    output: str
    errors: str


class Headless:
    """`spec` is `claude` or `codex`, perhaps with flags of its own, or else any command."""

    def __init__(self, spec: str, timeout: float) -> None:
        name, *self._arguments = _words(spec)
        has_only_flags = all(word.startswith("-") for word in self._arguments[:1])
        self._client = CLIENTS.get(name) if has_only_flags else None
        self.title = self._client.title if self._client else f"`{name}`"
        self._program, self._timeout = _program(name), timeout
        self._invocation = None if self._client else Invocation(self._arguments)
        self._preparing, self._starting, self._stopped = Lock(), Lock(), Event()
        self._running = set[subprocess.Popen[bytes]]()

    def ask(self, worksheet: str) -> str:
        """The model's last message. Several threads may ask at once."""
        if not (client := self._client):
            return self._output(self._run(self._prepared(), worksheet))
        try:
            ended = self._run(
                self._prepared(), worksheet, lambda so_far: _has_failed(client, so_far)
            )
            outcome = client.outcome(ended.output)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise self._not_understood() from error
        if outcome is None:
            raise self._failure(ended) if ended.code else self._not_understood()
        if outcome.failed:
            raise self._refusal(outcome.text)
        return outcome.text

    def stop(self) -> None:
        """End the calls that are running, and refuse later ones."""
        with self._starting:
            self._stopped.set()
            for process in self._running:
                _kill(process)

    def _prepared(self) -> Invocation:
        with self._preparing:
            if self._invocation is None:
                assert self._client
                self._invocation = self._client.invocation(self._query, self._arguments)
            return self._invocation

    def _query(self, *arguments: str) -> str:
        try:
            return self._output(self._run(Invocation(list(arguments)), ""))
        except ClientError as error:
            error.fatal = True  # It has nothing to do with any one worksheet.
            raise

    def _run(
        self, invocation: Invocation, given: str, hopeless: Callable[[str], bool] = lambda _: False
    ) -> _Ended:
        """Through files, not pipes: they never fill up, and a stray child cannot hold them open."""
        with TemporaryDirectory(prefix="learn-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            (folder / "stdin").write_bytes(given.encode(errors="replace"))
            process = self._start(invocation, folder)
            try:
                self._wait(process, lambda: hopeless(_text(folder / "stdout")))
            finally:
                with self._starting:
                    self._running.remove(process)
                _kill(process)
                process.wait()
            self._refuse_if_stopped()
            return _Ended(process.returncode, _text(folder / "stdout"), _text(folder / "stderr"))

    def _start(self, invocation: Invocation, folder: Path) -> subprocess.Popen[bytes]:
        (folder / "empty").mkdir()
        command = [self._program, *invocation.arguments]
        for number, (start, text) in enumerate(invocation.files.items()):
            file = folder / f"file-{number}"
            file.write_bytes(text.encode())
            command.append(f"{start}{file}")
        with (
            self._starting,
            (folder / "stdin").open("rb") as stdin,
            (folder / "stdout").open("wb") as stdout,
            (folder / "stderr").open("wb") as stderr,
        ):
            self._refuse_if_stopped()
            try:
                process = subprocess.Popen(
                    command,
                    # A command stays where the user typed it, for the sake of its relative paths.
                    cwd=folder / "empty" if self._client else None,
                    env=os.environ | invocation.environment | {"LEARN_HOOKS": "off"},
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
            except OSError as error:
                cause = f"Cannot run {self._program}: {error.strerror}."
                raise ClientError(cause, fatal=True) from None
            self._running.add(process)
        return process

    def _wait(self, process: subprocess.Popen[bytes], hopeless: Callable[[], bool]) -> None:
        deadline = time.monotonic() + self._timeout
        while process.poll() is None and not hopeless():
            if time.monotonic() > deadline:
                late = f"{self.title} did not answer within {self._timeout:g} s, and was stopped."
                raise ClientError(late, fatal=False)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_LOOK_SECONDS)

    def _refuse_if_stopped(self) -> None:
        if self._stopped.is_set():
            raise ClientError(f"{self.title} was stopped.", fatal=True)

    def _output(self, ended: _Ended) -> str:
        if ended.code:
            raise self._failure(ended)
        return ended.output

    def _failure(self, ended: _Ended) -> ClientError:
        said = ended.errors.strip() or ended.output.strip() or "it said nothing"
        # Warnings and tracebacks come before the cause, and usage after it.
        said = next(iter(re.findall(r"(?im)^error\b.{10,}", said)[-1:]), said)
        # 126 and 127 are a shell's codes for a program that it cannot run or find.
        return self._refusal(f"{said} (exit code {ended.code})", fatal=ended.code in (126, 127))

    def _refusal(self, said: str, *, fatal: bool = False) -> ClientError:
        said = " ".join(secrets().redact(said).split())
        said = said if len(said) <= _QUOTED_CHARS else f"…{said[-_QUOTED_CHARS:]}"
        login = f"Run `{self._client.login}`." if self._client else "Check its key."
        for sign, meaning, advice in _DEAD_ENDS:
            if re.search(sign, said, re.IGNORECASE):
                message = f'{self.title} {meaning}: "{said}". {advice.format(login=login)}'
                return ClientError(message, fatal=True)
        return ClientError(f"{self.title} failed: {said}", fatal=fatal)

    def _not_understood(self) -> ClientError:
        advice = "Upgrade it and campaign-learn, or give --with a command of your own."
        return ClientError(f"{self.title}'s output is not in a form we know. {advice}", fatal=True)


def _has_failed(client: Client, output: str) -> bool:
    outcome = client.outcome(output)
    return outcome is not None and outcome.failed


def _words(spec: str) -> list[str]:
    try:
        # A backslash in a Windows path escapes nothing.
        words = shlex.split(spec.replace("\\", "\\\\") if os.name == "nt" else spec)
    except ValueError as error:
        raise ClientError(f"Cannot read the command {spec!r}: {error}.", fatal=True) from None
    if not words:
        raise ClientError("--with needs claude, codex or a command.", fatal=True)
    return words


def _program(name: str) -> str:
    """A bare name is looked for on PATH alone, so that no repository can supply it."""
    is_path = os.sep in name or "/" in name
    found = find_program(os.path.abspath(os.path.expanduser(name)) if is_path else name)  # noqa: PTH100, PTH111
    if found:
        return found
    cause = "is not a program that can be run" if is_path else "was not found on PATH"
    raise ClientError(f"`{name}` {cause}. Install it, or give --with another.", fatal=True)


def _text(file: Path) -> str:
    return file.read_bytes().decode(errors="replace")


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With its children: `codex` is only a launcher."""
    if sys.platform == "win32":
        if process.poll() is None and (taskkill := find_program("taskkill")):
            subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
