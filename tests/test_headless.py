"""With stand-in programs. tests/agents has the real clients."""

import json
import os
import shutil
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from analyzer.agent.headless import ClientError, Headless

FOREVER = 600
# It starts a child that holds the pipe `alive` open for as long as it lives.
HANGS = """
    subprocess.Popen([sys.executable, "-c", "import time; pipe = open('alive', 'w'); time.sleep(600)"]).wait()
"""


@pytest.fixture(autouse=True)
def program(tmp_path, monkeypatch):
    """Makes a program in the only folder on PATH."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.chdir(tmp_path)

    def make(name, source):
        file = tmp_path / "bin" / name
        file.write_text(f"#!{sys.executable}\nimport json, os, subprocess, sys, time\n{textwrap.dedent(source)}")  # fmt: skip
        file.chmod(0o755)
        return file

    return make


def refusal(spec, timeout=FOREVER):
    with pytest.raises(ClientError) as refused:
        Headless(spec, timeout).ask("The worksheet.")
    return refused.value


def test_a_command_gets_its_words_the_worksheet_and_silent_hooks(program, tmp_path):
    program("model", "print(json.dumps([sys.argv[1:], sys.stdin.read(), os.environ['LEARN_HOOKS'], os.getcwd()]))")  # fmt: skip
    worksheet = "é“x”\n" * 100_000
    answer = Headless("model 'a b' $HOME ;", FOREVER).ask(worksheet)
    assert json.loads(answer) == [["a b", "$HOME", ";"], worksheet, "off", str(tmp_path)]


def test_a_command_need_not_read_the_worksheet_or_print_text(program):
    program("model", r"sys.stdout.buffer.write(b'\xff{}')")
    assert Headless("model", FOREVER).ask("x" * 10**6) == "\ufffd{}"


def test_each_thread_gets_its_own_answer(program):
    program("model", "print(sys.stdin.read(), end='')")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Headless("model", FOREVER).ask, "abcdefgh")) == list("abcdefgh")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("claude", "`claude` was not found on PATH"), ("codex --model x", "`codex` was not found"), (" ", "needs claude, codex or a command"),
     ("model 'open", "No closing quotation"), ("./bin", "is not a program"), ("''", "was not found")],
)  # fmt: skip
def test_what_cannot_run_is_refused_before_any_call(spec, cause):
    with pytest.raises(ClientError, match=cause):
        Headless(spec, FOREVER)


def test_the_working_folder_supplies_a_program_only_when_its_path_is_typed(program, monkeypatch):
    shutil.move(program("claude", "print('planted')"), "claude")
    monkeypatch.setenv("PATH", os.pathsep.join((".", "", os.environ["PATH"])))
    assert "not found" in str(refusal("claude"))
    assert Headless("./claude", FOREVER).ask("") == "planted\n"


def test_a_program_that_the_system_cannot_start_is_fatal(program):
    program("model", "").write_text("#!/no/such/interpreter\n")
    assert (error := refusal("model")).fatal and "Cannot run" in str(error)


@pytest.mark.parametrize(
    ("said", "code", "message", "fatal"),
    [("Traceback\n" * 99 + "KeyError: 'x'", 1, "KeyError: 'x' (exit code 1)", False), ("", 3, "said nothing (exit code 3)", False),
     ("A warning.\nError: 401 Unauthorized\nUsage: …", 1, 'is not logged in: "Error: 401 Unauthorized (exit', True),
     ("RateLimitError: slow down", 1, "rate or usage limit", True), ("llm: not found", 127, "llm: not found", True),
     ("Failed at line 401 of 429", 1, "`model` failed", False), ("bad key sk-ant-api03-" + "aB3" * 20, 1, "bad key [redacted]", False)],
)  # fmt: skip
def test_a_failure_is_one_short_message(program, said, code, message, fatal):
    program("model", f"print({said!r}, file=sys.stderr); sys.exit({code})")
    error = refusal("model")
    assert message in str(error) and error.fatal == fatal
    assert "\n" not in str(error) and len(str(error)) < 400


def test_a_timeout_is_not_fatal(program):
    program("model", f"time.sleep({FOREVER})")
    error = refusal("model", timeout=0.01)
    assert "did not answer within 0.01 s" in str(error) and not error.fatal


def test_stop_ends_a_call_with_its_children_and_refuses_the_next(program):
    program("model", HANGS)
    os.mkfifo("alive")
    headless = Headless("model", FOREVER)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(headless.ask, "")
        with Path("alive").open() as alive:
            headless.stop()
            assert alive.read() == ""
    assert call.exception().fatal and "was stopped" in str(call.exception())
    with pytest.raises(ClientError, match="was stopped"):
        headless.ask("")


def test_a_client_runs_in_an_empty_folder_that_is_then_removed(program):
    program("claude", "print('A warning.'); print(json.dumps({'type': 'result', 'result': json.dumps([os.getcwd(), os.listdir()])}))")  # fmt: skip
    folder, files = json.loads(Headless("claude", FOREVER).ask(""))
    assert files == [] and not Path(folder).parent.exists()


def test_a_client_with_a_verb_is_the_users_own_command(program):
    program("codex", "print(*sys.argv[1:])")
    assert Headless("codex exec -", FOREVER).ask("") == "exec -\n"


@pytest.mark.parametrize(("name", "output"), [("claude", "Hello"), ("claude", '{"retry_delay_ms": "soon"}'), ("codex", "Hello"), ("codex", "[]")])  # fmt: skip
def test_a_client_that_has_changed_its_output_is_fatal(program, name, output):
    program(name, f"print({output!r})")
    assert (error := refusal(name)).fatal and "not in a form we know" in str(error)
