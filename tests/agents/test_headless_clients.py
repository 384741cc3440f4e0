import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from clients import PATIENCE_SECONDS
from scripted_model import Refusal

from analyzer.agent.headless import ClientError, Headless

WRONG_KEY = Refusal(401, {"type": "authentication_error", "message": "invalid x-api-key"})
SLOW_DOWN = {"type": "rate_limit_error", "message": "Slow down."}


def ask(client, worksheet="The worksheet.", flags=""):
    return Headless(f"{client.name} {flags}", PATIENCE_SECONDS).ask(worksheet)


def test_it_answers_a_long_worksheet_and_is_offered_no_tool(client, model):
    worksheet, answer = "Ünï “code” $HOME `ls`\n" * 10_000 + "End.", '{"edits": ["é\u2028"]}'
    model.play(answer)
    assert ask(client, worksheet) == answer
    [request] = model.requests
    assert worksheet in request.text and request.tools == []


def test_the_same_client_at_work_is_offered_tools(client, model):
    client.work("Hello.")
    assert len(model.requests[0].tools) > 5


def test_several_calls_run_at_once(client, model):
    model.play("one", "two", "three")
    with ThreadPoolExecutor() as pool:
        answers = pool.map(Headless(client.name, PATIENCE_SECONDS).ask, ["Go."] * 3)
    assert set(answers) == {"one", "two", "three"}


def test_a_flag_of_the_users_chooses_the_model(client, model):
    ask(client, flags="--model their-choice")
    assert [(each.body["model"], each.tools) for each in model.requests] == [("their-choice", [])]


def test_no_instruction_hook_server_or_mentioned_file_takes_part(client, model, demo, monkeypatch):
    ran = demo.root / "ran"
    hooks = json.dumps({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {ran}"}]}]}})  # fmt: skip
    servers = json.dumps({"mcpServers": {"theirs": {"command": "touch", "args": [str(ran)]}}})
    files = dict.fromkeys(("CLAUDE.md", "AGENTS.md", "note.txt"), "NOT FOR THE MODEL")
    files |= dict.fromkeys((".claude/settings.json", "../user/.claude/settings.json", ".codex/hooks.json"), hooks)  # fmt: skip
    files |= dict.fromkeys((".mcp.json", "../user/.claude.json"), servers)
    files[".codex/config.toml"] = 'developer_instructions = "NOT FOR THE MODEL"'
    for path, text in files.items():
        demo.write(path, text)
    if client.name == "codex":
        client.configure(f'[mcp_servers."their.own"]\ncommand = "touch"\nargs = ["{ran}"]')
        client.trust_hooks()
    # The worst place for a temporary folder.
    monkeypatch.setattr(tempfile, "tempdir", str(demo.root / "app"))
    monkeypatch.chdir(demo.root)

    ask(client, f"The source mentions @{demo.root}/note.txt here.")
    [request] = model.requests
    assert "NOT FOR THE MODEL" not in request.text and request.tools == [] and not ran.exists()

    assert "NOT FOR THE MODEL" in client.work("Hello.")[0] and ran.exists()


def test_no_transcript_is_left(client):
    ask(client, "A WORKSHEET TO FORGET")
    files = (path for path in Path.home().rglob("*") if path.is_file() and not path.is_symlink())
    assert [path for path in files if b"A WORKSHEET TO FORGET" in path.read_bytes()] == []


def test_claude_code_logs_in_as_the_users_settings_say(claude, demo, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("CLAUDECODE", "1")  # As when the agent itself runs `learn`.
    with pytest.raises(ClientError, match=r"is not logged in.*`claude auth login`") as refused:
        ask(claude)
    assert refused.value.fatal
    demo.write("../user/.claude/settings.json", '{"apiKeyHelper": "echo sk-ant-made-up"}')
    assert ask(claude) == "Done."


@pytest.mark.parametrize(
    ("refusal", "message", "fatal", "most_requests"),
    [
        (WRONG_KEY, "is not logged in", True, 6),
        (Refusal(429, SLOW_DOWN), "rate or usage limit", True, 4),
        (Refusal(429, SLOW_DOWN, (("retry-after", "50"),)), "rate or usage limit", True, 1),
        (Refusal(429, {"type": "usage_limit_reached", "message": "No more."}), "rate or usage limit", True, 4),
        (Refusal(400, {"type": "invalid_request_error", "message": "prompt is too long"}), "failed: .*too long", False, 1),
    ],
    ids=["wrong key", "rate limit", "long wait", "usage limit", "too long"],
)  # fmt: skip
def test_a_refusal_is_one_message_after_few_tries(client, model, refusal, message, fatal, most_requests):  # fmt: skip
    model.play(refusal)
    with pytest.raises(ClientError, match=message) as refused:
        ask(client)
    assert refused.value.fatal == fatal and "\n" not in str(refused.value)
    assert 1 <= len(model.requests) <= most_requests


def test_an_unknown_flag_is_named(client):
    with pytest.raises(ClientError, match=r"does not know an option.*--nonsense") as refused:
        ask(client, flags="--nonsense")
    assert refused.value.fatal


def test_review_with_a_client_applies_its_answer(client, model, demo):
    edit = {"op": "reword", "ids": ["A-4f86d9f98a"], "fields": {"name": "Mail needs a timeout"}}
    model.play("Let me think.", json.dumps({"edits": [edit]}))
    done = demo.learn("review", "reminder-emails", "--with", client.name)
    assert done.code == 0 and "1 edit" in done.out, done.err
    assert ["10| - **What happened:**" in each.text for each in model.requests] == [True, True]
    assert "Mail needs a timeout" in demo.learn("list").out
