"""`make demo`: adopt a scratch copy of fixtures/demo, and have one mistake stopped."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

scratch = Path(sys.argv[1] if sys.argv[1:] else tempfile.mkdtemp())
project = shutil.copytree(Path(__file__).parent.parent / "fixtures/demo", scratch / "demo")
(project / "CLAUDE.md").write_text("# Studio bookings\n")
env = {"PATH": os.environ["PATH"], "HOME": str(scratch), "LEARN_HOME": str(scratch / "home")}


def learn(*words: str, given: str = "") -> str:
    command = [sys.executable, "-m", "analyzer", *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.run(command, cwd=project, env=env, input=given, check=True, **pipes).stdout


def agent_runs(command: str) -> None:
    event = {"hook_event_name": "PreToolUse", "session_id": "demo", "tool_name": "Bash"}
    said = learn("hook", given=json.dumps(event | {"tool_input": {"command": command}}))
    reason = json.loads(said or "{}").get("hookSpecificOutput", {}).get("permissionDecisionReason")
    print(f"agent$ {command}\n{reason or '(It goes through.)'}\n")


print(f"$ learn init --yes\n{learn('init', '--yes')}")
agent_runs("alembic upgrade head")
agent_runs("alembic upgrade head")
print(f"The files are in {project}/.planning/knowledge")
