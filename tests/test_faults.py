"""Whatever goes wrong, every file is whole, and nothing outside the project is touched."""

import ctypes
import json
import os
import re
import shutil
import stat
import subprocess
import sys

import pytest

from analyzer.base import limits

resource = pytest.importorskip("resource")

HARNESS = ".claude/harness.json"
KNOWLEDGE = ".planning/knowledge"
KILL_AT_WRITE = """
import os, signal, sys
from analyzer.cli import main
left, root = int(sys.argv[1]), os.getcwd()
def watch(event, arguments):
    global left
    writes = event == "os.rename" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if writes and str(arguments[0]).startswith(root) and not (left := left - 1):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
sys.exit(main(sys.argv[2:]))
"""


def timeless(snapshot):
    return {
        path: re.sub(rb"\d{4}-\d\d-\d\dT[\d:.]+Z", b"", data) for path, data in snapshot.items()
    }


def as_ordinary_user():
    """Root ignores file modes unless it gives up CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH."""
    if os.geteuid() == 0:
        assert [ctypes.CDLL(None).prctl(24, cap, 0, 0, 0) for cap in (1, 2)] == [0, 0]


def test_a_kill_at_each_write(demo, sandbox):
    old = timeless(demo.snapshot())
    pristine = shutil.copytree(demo.root, demo.root.with_name("pristine"))
    demo.learn()
    new = timeless(demo.snapshot())
    for write in range(1, 99):
        copy = sandbox(f"copy-{write}")
        shutil.copytree(pristine, copy.root, dirs_exist_ok=True)
        done = subprocess.run([sys.executable, "-c", KILL_AT_WRITE, str(write)], cwd=copy.root, capture_output=True)  # fmt: skip
        for path, data in timeless(copy.snapshot()).items():
            assert path.endswith(".tmp") or data in (old.get(path), new[path]), (write, path)
        copy.learn()
        assert timeless(copy.snapshot()) == new, write
        if done.returncode == 0:
            break
    assert 8 < write < 98


@pytest.mark.parametrize("room", [0, 700, 1500, 2600])
def test_a_full_disk(demo, room):
    demo.add("Acknowledged before.")
    old = demo.snapshot()
    full = demo.spawn(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    _, err = full.communicate()
    assert full.returncode == 2 and "Cannot write" in err and "Traceback" not in err
    partial = demo.snapshot()
    assert demo.learn().code == 0 and len(demo.rules) == 2
    for path, data in partial.items():
        assert data in (old.get(path), demo.snapshot()[path], b""), path
    assert "Acknowledged before." in demo.texts("list")


@pytest.mark.parametrize("folder", [".claude", KNOWLEDGE])
def test_a_read_only_folder(demo, folder):
    (demo.root / folder).mkdir(exist_ok=True)
    (demo.root / folder).chmod(0o555)
    denied = demo.spawn(preexec_fn=as_ordinary_user)
    _, err = denied.communicate()
    (demo.root / folder).chmod(0o755)
    assert denied.returncode == 2 and folder in err and "Permission denied" in err
    assert demo.learn().code == 0 and len(demo.rules) == 2


def test_a_read_only_home_stops_only_what_is_private(demo, home):
    demo.add("Retry the webhook.")
    shutil.rmtree(home)
    home.mkdir(mode=0o555)
    assert "Retry" in demo.spawn("search", "webhook", preexec_fn=as_ordinary_user).communicate()[0]
    for words in (["add", "More."], ["--all"]):
        assert demo.spawn(*words, preexec_fn=as_ordinary_user).wait() == 0
    private = demo.spawn("capture", "--namespace", "a", preexec_fn=as_ordinary_user, stdin=subprocess.PIPE)  # fmt: skip
    assert "LEARN_HOME" in private.communicate("Done. " * 40 + "We chose Zod over Yup because it infers types.")[1]  # fmt: skip


def test_damaged_caches_only_cost_time(demo, home):
    expected = demo.result("--dry-run")
    for cached in (home / "cache").iterdir():
        cached.write_bytes(cached.read_bytes()[:-40] + b"\0" * 20)
    assert json.loads(demo.spawn("--dry-run", "--json").communicate()[0])["campaigns"] == [expected]


def test_twenty_runs_and_adds_at_once(project):
    for n in range(10):
        project.campaign(f"c{n}", f"## Rules\n- Regex: `legacy{n}\\(`\n- Files: `*.py`\n## Decisions\n- Use shard {n}.")  # fmt: skip
    working = [
        project.spawn(*words) for n in range(10) for words in ([f"c{n}"], ["add", f"Lesson {n}."])
    ]
    assert [(each.communicate(), each.returncode)[1] for each in working] == [0] * 20
    assert sorted(rule["name"] for rule in project.rules) == [f"auto-c{n}-1" for n in range(10)]
    assert len(project.texts("list", "--limit", "99")) == 20


def test_modes_and_links_survive_a_write(demo):
    (demo.root / HARNESS).chmod(0o640)
    demo.write("AGENTS.md", "Ours.\n").chmod(0o600)
    (demo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    demo.learn("--all")
    demo.learn("export", "--to", "CLAUDE.md")
    assert (demo.root / "CLAUDE.md").is_symlink() and "learn:start" in demo.read("AGENTS.md")
    assert [stat.S_IMODE((demo.root / p).stat().st_mode) for p in (HARNESS, "AGENTS.md")] == [
        0o640,
        0o600,
    ]


@pytest.mark.parametrize(
    "link",
    [KNOWLEDGE, f"{KNOWLEDGE}/learnings.jsonl", f"{KNOWLEDGE}/c-patterns.md", f"{KNOWLEDGE}/rules.jsonl", ".claude",
     HARNESS, "CLAUDE.md", ".planning/campaigns/d.md", ".planning/postmortems", ".planning/telemetry/audit.jsonl", "a.py"],
)  # fmt: skip
def test_no_link_leads_us_out_of_the_project(project, sandbox, link):
    outside = sandbox("outside")
    secret = outside.write(
        "postmortem-c.md", "Status: completed\n## Decisions\n- Use OUTSIDER. legacy("
    )
    project.campaign(
        "c", "## Rules\n- Regex: `legacy\\(`\n- Files: `*.py`\n## Decisions\n- Use tabs."
    )
    (project.root / link).parent.mkdir(parents=True, exist_ok=True)
    (project.root / link).symlink_to(secret if "." in link.rpartition("/")[2][1:] else outside.root)
    before = outside.snapshot()
    for words in (["--all", "--force"], ["add", "x"], ["export", "--to", "CLAUDE.md"], ["install"], ["check"], ["report"]):  # fmt: skip
        done = project.learn(*words, "--json")
        assert done.code in (0, 1, 2) and "OUTSIDER" not in done.out + done.err
    assert outside.snapshot() == before


def test_no_slug_or_header_leads_us_out_of_the_project(project, sandbox):
    secret = sandbox("outside").write("x.md", "## Decisions\n- Use OUTSIDER.")
    for number, named in enumerate(("../../../outside/x.md", "../../../outside/y", str(secret))):
        project.postmortem(f"p{number}", "", campaign=named)
    for result in project.learn("--all", "--json").json["campaigns"]:
        assert result["decisions"] == [] and all(re.fullmatch(rf"{KNOWLEDGE}/[\w-]+\.md", f) for f in result["files"])  # fmt: skip
    assert [
        project.learn(target).code for target in ("../outside/x.md", secret, "../outside/x")
    ] == [2] * 3


def test_nothing_in_a_repository_makes_us_run_a_command(demo, tmp_path, monkeypatch):
    demo.commit("Start", {".gitattributes": "*.py diff=x filter=x\n", "a.py": "x = 1\n"})
    demo.commit("During", {"a.py": "x = 2\n"})
    trap = demo.write("citadel", f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n")
    trap.chmod(0o755)
    shutil.copy(trap, demo.root / "git")
    for setting in ("core.fsmonitor", "core.pager", "diff.external", "diff.x.textconv", "diff.x.command", "filter.x.clean"):  # fmt: skip
        demo.git("config", setting, trap)
    demo.write("a.py", "x = 3\n")
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    for words in (["--all"], ["check", "--changed"], ["rules", "doctor"], ["rules", "add", "x = 1", "--files", "*.py", "--message", "m"]):  # fmt: skip
        assert demo.learn(*words).code in (0, 1)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("x\n" * limits.DOCUMENT_BYTES, "larger than 2 MB"),
        ("x" * (limits.LINE_CHARS + 1), "c.md:5 is longer than 20,000 characters"),
        ("".join(f"{'  ' * depth}- x\n" for depth in range(limits.NESTING + 1)), "deeper than 40"),
        ("- " * 5000 + "x", "deeper than 40"),
    ],
    ids=["size", "line", "nesting", "nesting on a line"],
)
def test_past_a_limit_it_is_refused_clearly(project, body, cause):
    project.campaign("c", body)
    done = project.learn("c")
    assert done.code == 2 and cause in done.err


def test_deep_lists_below_the_limit_hide_nothing(project):
    deep = "".join(f"{'  ' * depth}- x\n" for depth in range(limits.NESTING))
    project.campaign("c", f"{deep}\n## Decisions\n- Use tabs.")
    assert len(project.result()["decisions"]) == 1


def test_a_pipe_in_place_of_a_file_is_refused(project):
    (project.root / ".planning/campaigns").mkdir()
    os.mkfifo(project.root / ".planning/campaigns/c.md")
    assert "not a regular file" in project.learn("c").err


def test_our_own_bug_is_exit_3_without_a_traceback(demo, monkeypatch):
    monkeypatch.delenv("LEARN_DEBUG")
    monkeypatch.setattr("analyzer.run.pipeline.resolve", None)
    done = demo.learn()
    assert done.code == 3 and "hit a bug" in done.err and "Traceback" not in done.err


@pytest.mark.parametrize(
    ("path", "verb", "code"),
    [
        (".planning", "run", 2),
        (".planning/campaigns/completed", "run", 2),
        (".planning/postmortems", "run", 2),
        ("docs/postmortems", "run", 0),
        ("app/jobs", "check", 1),
        ("app/jobs/invoices.py", "check", 1),
    ],
)
def test_what_cannot_be_read_is_not_taken_for_empty(demo, path, verb, code):
    (demo.root / "docs/postmortems").mkdir(parents=True)
    (demo.root / path).chmod(0)
    denied = demo.spawn(verb, preexec_fn=as_ordinary_user)
    out, err = denied.communicate()
    (demo.root / path).chmod(0o755)
    assert (denied.returncode, "No completed" in out) == (code, False)
    assert f"Cannot read {path}" in err


@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_closed_stream(demo, closed):
    for words, code in ((["list"], 0), (["capture", "--namespace", "a"], 0), (["nothing"], 2)):
        process = demo.spawn(*words, stdin=subprocess.DEVNULL, preexec_fn=lambda: os.close(closed))
        process.communicate()
        assert process.returncode == code


def test_an_error_cannot_drive_the_terminal(project):
    project.campaign("a\x1b[2Jone"), project.campaign("b\x1b[2Jone")
    done = project.learn("jone")
    assert "matches 2" in done.err and "\x1b" not in done.err


def test_candidates_past_the_limit_are_counted(project, monkeypatch):
    monkeypatch.setattr(limits, "CANDIDATES", 2)
    rows = "".join(f"| `word{n}` | `*.py` | No. |\n" for n in range(5))
    project.campaign("c", f"## Quality Rules\n\n| Regex | Files | Message |\n|---|---|---|\n{rows}")
    assert "which left out 3" in project.learn().err and len(project.rules) == 2
