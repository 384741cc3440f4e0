import io
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from analyzer.base import bundled
from analyzer.cli import main
from analyzer.rules.hazards import hazards
from analyzer.text.wordings import load_vocabulary

ROOT = Path(__file__).parent.parent
USER_HOME = str(Path.home())
collect_ignore = ["agents"]  # They are for `make test-agents`.

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=5000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


def starts_on(line, quote, text):
    """Whether the quote is in the text word for word, from this line on."""
    first, *rest = (" ".join(each.split()) for each in text.split("\n")[line - 1 :])
    pieces = (" ".join(each.split()) for each in re.split(r"…|\[redacted\]", quote))
    found = re.search(
        ".*?".join(map(re.escape, filter(None, pieces))), " ".join(filter(None, (first, *rest)))
    )
    return bool(found) and found.start() < len(first)


def outside_tool(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found and os.environ.get("LEARN_NO_SKIPS"):
        pytest.fail(f"{names[0]} is not installed")
    return found or pytest.skip(f"{names[0]} is not installed")


@pytest.fixture(scope="session", autouse=True)
def warm_cache(tmp_path_factory):
    """Parse rules/ once, and keep every test away from the user's own folders."""
    home = tmp_path_factory.mktemp("warm")
    os.environ.update(LEARN_HOME=str(home), LEARN_DEBUG="1", GIT_CONFIG_GLOBAL=os.devnull)
    os.environ.setdefault("HF_HOME", f"{USER_HOME}/.cache/huggingface")  # Download it once.
    load_vocabulary({}), bundled.secrets(), hazards()
    return home / "cache"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, warm_cache):
    shutil.copytree(warm_cache, tmp_path / "learn-home/cache")
    monkeypatch.setenv("LEARN_HOME", str(tmp_path / "learn-home"))
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "user"))
    return tmp_path / "learn-home"


@pytest.fixture(scope="session")
def decoys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decoys")
    for name in ("claude", "codex"):
        (folder / name).write_text("#!/bin/sh\necho A test may not start an agent. >&2\nexit 127\n")
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def no_real_agents(monkeypatch, decoys):
    """Hide the developer's own agents, which would spend their money."""
    monkeypatch.setenv("PATH", str(decoys), prepend=os.pathsep)
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    monkeypatch.delenv("CODEX_HOME", raising=False)


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Sandbox:
    """A project on disk, and `learn` run in it."""

    def __init__(self, root, capsys, monkeypatch):
        self.root, self._capsys, self._monkeypatch = root, capsys, monkeypatch
        (root / ".planning").mkdir(parents=True, exist_ok=True)

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text
        (self.root / path).write_bytes(text.replace(old, new).encode())

    def campaign(self, slug, body="", header="Status: completed", folder=""):
        text = f"# Campaign: {slug}\n\n{header}\n\n{textwrap.dedent(body)}"
        return self.write(f".planning/campaigns/{folder}{slug}.md", text.encode())

    def postmortem(self, slug, body, date="2026-03-11", campaign=None):
        header = f"> Date: {date}\n> Campaign: {campaign or f'.planning/campaigns/{slug}.md'}"
        text = f"# Postmortem: {slug}\n\n{header}\n\n{textwrap.dedent(body)}"
        return self.write(f".planning/postmortems/postmortem-{slug}-{date}.md", text.encode())

    def incident(self, happened, fix="Mended it.", slug="c", title="It went wrong"):
        self.campaign(slug)
        body = (
            f"## What Broke\n\n### 1. {title}\n- **What happened:** {happened}\n- **Fix:** {fix}\n"
        )
        self.postmortem(slug, body)

    def harness(self, *rules):
        text = json.dumps({"qualityRules": {"custom": list(rules)}}, indent=2)
        self.write(".claude/harness.json", text.encode())

    @property
    def rules(self):
        file = self.root / ".claude/harness.json"
        return json.loads(file.read_bytes())["qualityRules"]["custom"] if file.exists() else []

    def learn(self, *words, stdin=""):
        self._monkeypatch.chdir(self.root)
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            code = main([str(word) for word in words])
        except SystemExit as exit:
            code = exit.code
        return Done(code, *self._capsys.readouterr())

    def spawn(self, *words, **options):
        command = [sys.executable, "-m", "analyzer", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=self.root, **pipes | options)

    def learnings(self, *words, stdin=""):
        done = self.learn(*words, "--json", stdin=stdin)
        assert done.code == 0, done.err
        return done.json["learnings"]

    def texts(self, *words):
        return [each["text"] for each in self.learnings(*words)]

    def add(self, text, *flags):
        return self.learnings("add", text, *flags)[0]["id"]

    def stock(self, *rows):
        """Write the store by hand."""
        lines = (json.dumps({"version": 1, "kind": "pattern", **row}) + "\n" for row in rows)
        self.write(".planning/knowledge/learnings.jsonl", "".join(lines).encode())

    def on_terminal(self, *words, answers):
        pty = pytest.importorskip("pty")
        keyboard, terminal = pty.openpty()
        os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode())
        process = self.spawn(*words, stdin=terminal, stderr=terminal)
        out, _ = process.communicate(timeout=60)
        shown = os.read(keyboard, 65536).decode(errors="replace")
        os.close(keyboard), os.close(terminal)
        return Done(process.returncode, out, shown)

    def result(self, *words):
        done = self.learn("run", *words, "--json")
        assert done.code == 0, done.err
        [result] = done.json["campaigns"]
        return result

    def git(self, *words, date="2026-03-10T12:00:00Z"):
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {
            "GIT_AUTHOR_DATE": date,
            "GIT_COMMITTER_DATE": date,
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        command = ["git", *who, *map(str, words)]
        return subprocess.check_output(command, cwd=self.root, env=env, text=True).strip()

    def commit(self, message, files=None, date="2026-03-10T12:00:00Z"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        for path, text in (files or {}).items():
            self.write(path, text)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, date=date)
        return self.git("rev-parse", "HEAD")

    def snapshot(self):
        files = (p for p in self.root.rglob("*") if p.is_file() and ".git" not in p.parts)
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def sandbox(tmp_path, capsys, monkeypatch):
    return lambda name: Sandbox(tmp_path / name, capsys, monkeypatch)


@pytest.fixture
def project(sandbox):
    return sandbox("project")


@pytest.fixture
def demo(tmp_path, sandbox):
    shutil.copytree(ROOT / "fixtures/demo", tmp_path / "demo")
    return sandbox("demo")


@pytest.fixture
def release(sandbox, monkeypatch):
    """A git repository of this source, to install from."""
    monkeypatch.setenv("HOME", USER_HOME)  # pip's own settings are there.
    source = sandbox("source")
    for folder in ("analyzer", "rules", "templates"):
        shutil.copytree(ROOT / folder, source.root / folder)
    for file in ("pyproject.toml", "README.md", ".gitignore", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / file, source.root)
    source.commit("Release")
    return source


@pytest.fixture(scope="session")
def chromium():
    return outside_tool("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def node():
    """Evaluate a JavaScript function of one JSON argument in real node."""
    program = outside_tool("node")

    def call(function, argument):
        read = "JSON.parse(require('fs').readFileSync(0, 'utf8'))"
        script = f"console.log(JSON.stringify(({function})({read})))"
        output = subprocess.check_output(
            [program, "-e", script], input=json.dumps(argument).encode()
        )
        return json.loads(output)

    return call


@pytest.fixture(scope="session")
def hook_fires(node):
    """Whether Citadel's hook would fire, for each (rule, path, text). See docs/rules.md."""
    script = r"""cases => cases.map(([rule, path, text]) => {
      const skipped = (rule.pattern.match(/\|/g) || []).length >= 4
        || /([+*]|\{[0-9,]+\})([+*]|\{[0-9,]+\})/.test(rule.pattern);
      if (skipped || !rule.message || !/.\.([jt]sx?|py|go|rs|s?css)$/.test(path)) return false;
      try { return RegExp(rule.filePattern || '').test(path) && RegExp(rule.pattern).test(text); }
      catch { return false; }
    })"""
    return lambda *cases: node(script, cases)
