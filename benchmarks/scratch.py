"""What the benchmarks share: a scratch clone, and `learn` with a scratch home."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LEARN = str(Path(sys.executable).with_name("learn"))


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        os.environ.update(LEARN_HOME=f"{folder}/learn-home", HOME=folder)
        yield Path(folder)


def run(*command, cwd=None, given=None):
    words = list(map(str, command))
    return subprocess.run(words, cwd=cwd, input=given, capture_output=True, encoding="utf-8")


def learn(project, *words):
    done = run(LEARN, *words, "--json", cwd=project)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def clone(checkout, target):
    """File by file, so that a checkout which lacks some large objects can be used."""
    run("git", "clone", "--shared", "--no-checkout", Path(checkout).resolve(), target)
    run("git", "read-tree", "HEAD", cwd=target)
    run("git", "checkout-index", "--all", cwd=target)
    return target


def commit_all(project):
    who = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
    for words in (["init"], ["add", "-A"], [*who, "commit", "-m", "Start"]):
        run("git", *words, cwd=project)
