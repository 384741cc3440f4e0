"""The real clients, run headless in a project against the scripted model."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

from scripted_model import SUBTASK, Call

# Only so that a client that hangs cannot hang the tests.
PATIENCE_SECONDS = 120


@contextmanager
def conversation(command, folder):
    """A program that speaks JSON lines: a function to send one, and those that it sends."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True) as process:
        watchdog = Timer(PATIENCE_SECONDS, process.kill)
        watchdog.start()
        try:
            yield lambda **line: print(json.dumps(line), file=process.stdin, flush=True), map(json.loads, process.stdout)  # fmt: skip
            process.communicate()
        finally:
            watchdog.cancel()
            process.kill()


class ClaudeCode:
    name = "claude"

    def __init__(self, model, root, monkeypatch):
        self.model, self.root, self.flags = model, root, []
        self.asked = []
        """The permission prompts that the user was shown, and agreed to."""
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-made-up")
        monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")

    def shell(self, command):
        return Call("Bash", {"command": command})

    def create(self, path, text):
        return Call("Write", {"file_path": str(self.root / path), "content": text})

    def delegate(self):
        task = {"description": "Look", "prompt": SUBTASK, "subagent_type": "general-purpose"}
        return [Call("Agent", task | {"run_in_background": False})]

    def trust_hooks(self):
        """It asks for no trust when headless."""

    def work(self, prompts, *steps):
        """Returns the text of each request that the model got."""
        self.model.play(*steps)
        streams = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"]
        asking = ["--permission-mode=default", "--permission-prompt-tool=stdio"]
        with conversation(["claude", "-p", *streams, *asking, *self.flags], self.root) as (send, lines):  # fmt: skip
            for prompt in [prompts] if isinstance(prompts, str) else prompts:
                send(type="user", message={"role": "user", "content": prompt})
                while (line := next(lines))["type"] != "result":
                    if line["type"] == "control_request":
                        send(type="control_response", response=self._agree(line))
                assert not line["is_error"], line
        return [request.text for request in self.model.requests]

    def _agree(self, line):
        self.asked.append(line["request"])
        consent = {"behavior": "allow", "updatedInput": line["request"]["input"]}
        return {"subtype": "success", "request_id": line["request_id"], "response": consent}


class Codex:
    name = "codex"

    def __init__(self, model, root, monkeypatch):
        self.model, self.root = model, root
        self.config = Path.home() / ".codex/config.toml"
        self.config.parent.mkdir(parents=True)
        self.configure(
            f"""
            model_provider = "scripted"
            analytics.enabled = false
            features.plugins = false
            projects."{root}".trust_level = "trusted"
            [model_providers.scripted]
            name = "scripted"
            base_url = "{model.url}/v1"
            env_key = "SCRIPTED_KEY"
            """
        )
        monkeypatch.setenv("SCRIPTED_KEY", "sk-made-up")

    def configure(self, toml):
        with self.config.open("a") as file:
            print(toml, file=file)

    def shell(self, command):
        # A login shell would put the machine's own folders back on PATH.
        return self._scripted("exec_command", {"cmd": command, "login": False})

    def create(self, path, text):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        return self._scripted("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n")  # fmt: skip

    def _scripted(self, tool, given):
        """Its default model has one tool, which runs JavaScript that calls the others."""
        return Call("exec", f"text(await tools.{tool}({json.dumps(given)}))", "functions")

    def delegate(self):
        task = {"task_name": "look", "message": SUBTASK, "fork_turns": "none"}
        return [Call("spawn_agent", task, "collaboration"), Call("wait_agent", {}, "collaboration")]

    def hooks(self):
        """As /hooks lists them."""
        with conversation(["codex", "app-server"], self.root) as (send, lines):
            send(
                id=0, method="initialize", params={"clientInfo": {"name": "tests", "version": "1"}}
            )
            send(id=1, method="hooks/list", params={"cwds": [str(self.root)]})
            [listed] = next(line for line in lines if line.get("id") == 1)["result"]["data"]
        assert not listed["errors"] and not listed["warnings"]
        return listed["hooks"]

    def trust_hooks(self):
        """Record what a user's approval in /hooks records."""
        for hook in self.hooks():
            self.configure(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"')

    def work(self, prompt, *steps):
        self.model.play(*steps)
        command = ["codex", "exec", "-"]
        done = subprocess.run(command, input=prompt, cwd=self.root, capture_output=True, text=True, timeout=PATIENCE_SECONDS)  # fmt: skip
        assert done.returncode == 0, done.stderr
        return [request.text for request in self.model.requests]
