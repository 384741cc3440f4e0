"""These tests start real clients, so they refuse to run anywhere but under `isolate`."""

import os
import socket
from pathlib import Path
from threading import Thread

import pytest
from clients import ClaudeCode, Codex
from scripted_model import ScriptedModel

PINNED = Path(__file__).parents[2] / "build/agents/node_modules/.bin"


@pytest.fixture(scope="session", autouse=True)
def isolated():
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"] or not os.environ.get("LEARN_ISOLATED"):
        pytest.exit("Run these with `make test-agents`.", returncode=2)


@pytest.fixture(autouse=True)
def no_real_agents(monkeypatch, tmp_path):
    """In place of the other tests' fixture: the pinned clients, and a folder for stand-in tools."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", os.pathsep.join((str(PINNED), str(tmp_path / "bin"), os.environ["PATH"])))  # fmt: skip
    monkeypatch.setenv("SHELL", str(Path(os.environ["PATH"].split(os.pathsep)[-1], "bash")))


@pytest.fixture
def model(tmp_path):
    with ScriptedModel(tmp_path / "requests.jsonl") as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def claude(model, demo, monkeypatch):
    demo.commit("Start")
    return ClaudeCode(model, demo.root, monkeypatch)


@pytest.fixture
def codex(model, demo, monkeypatch):
    demo.commit("Start")
    return Codex(model, demo.root, monkeypatch)


@pytest.fixture(params=["claude", "codex"])
def client(request):
    return request.getfixturevalue(request.param)
