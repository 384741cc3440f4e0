import json
import os
import re
import subprocess
import sys

import pytest

from analyzer.base.project import Project

SETTINGS = ".claude/settings.local.json"
SKILL = ".claude/skills/learn/SKILL.md"
POSTMORTEM = ".planning/postmortems/postmortem-reminder-emails-2026-03-11.md"
THEIRS = '{\n\t"hooks": {\n\t\t"PostToolUse": [{"matcher": "Bash", "hooks": [{"command": "lint"}]}],\n\t\t"Stop": [ ]\n\t},\n\t"x": 1.0\n}'
BARE_PATH = os.defpath


def fire(project, name, **fields):
    """Run the commands of the installed settings file, as the agent would, without our venv."""
    event = {"hook_event_name": name, "cwd": str(project.root), "session_id": "s", **fields}
    said = ""
    for entry in json.loads(project.read(SETTINGS))["hooks"][name]:
        if re.fullmatch(entry.get("matcher", ".*"), fields.get("tool_name", "")):
            [hook] = entry["hooks"]
            env = os.environ | {"PATH": BARE_PATH}
            output = subprocess.check_output(hook["command"], shell=True, input=json.dumps(event), text=True, env=env)  # fmt: skip
            answer = json.loads(output or "{}").get("hookSpecificOutput", {})
            assert answer.get("hookEventName", name) == name
            said += answer.get("additionalContext", "")
    return said


def write(project, path, text):
    file = project.write(path, text.encode())
    return fire(project, "PostToolUse", tool_name="Write", tool_input={"file_path": str(file), "content": text})  # fmt: skip


def test_the_whole_story(demo):
    postmortem = demo.read(POSTMORTEM)
    (demo.root / POSTMORTEM).unlink()
    demo.write(SETTINGS, THEIRS.encode())
    assert demo.learn("install").out == f"Created {SKILL}\nUpdated {SETTINGS}\n"
    assert fire(demo, "SessionStart", source="startup").startswith("Not learned yet")

    told = write(demo, POSTMORTEM, postmortem)
    assert "=== /learn: reminder-emails ===" in told and len(demo.rules) == 1
    assert "silent mail server" in demo.read(".planning/knowledge/reminder-emails-antipatterns.md")

    accept = re.search(r"learn (rules accept R-\w+)", told)[1]
    assert demo.learn(*accept.split()).code == 0 and len(demo.rules) == 2

    assert write(demo, "app/jobs/gifts.py", "mailer = open_mailer()\n") == ""
    told = write(demo, "app/jobs/gifts.py", "mailer = smtplib.SMTP(host)\n")
    assert "Use `open_mailer()`" in told and f"learned at {POSTMORTEM}:9" in told

    assert "Stop the worker before migrating" in fire(demo, "SessionStart", source="startup")

    demo.learn("uninstall")
    assert demo.read(SETTINGS) == THEIRS and not (demo.root / ".claude/skills").exists()


def test_later_edits_of_a_postmortem_leave_no_drafts(demo):
    demo.learn("install")
    final = demo.read(POSTMORTEM)
    write(demo, POSTMORTEM, final.replace("job froze on", "thing hung on").replace("smtplib.SMTP", "imaplib.IMAP4"))  # fmt: skip
    write(demo, POSTMORTEM, final)
    shown = demo.read(".planning/knowledge/reminder-emails-antipatterns.md")
    shown += demo.learn("list").out + demo.learn("rules", "list").out
    assert "thing hung" not in shown and "IMAP4" not in shown and "job froze" in shown


def test_auto_rules_and_capture_are_chosen_at_install(demo):
    demo.learn("install")
    assert "SubagentStop" not in demo.read(SETTINGS)
    demo.learn("install", "--auto-rules", "--capture")
    write(demo, POSTMORTEM, demo.read(POSTMORTEM))
    assert len(demo.rules) == 2
    summary = "The work is done. " * 12 + "We chose Zod over Yup because it infers types."
    entry = {"type": "assistant", "message": {"content": [{"text": summary.replace("Zod", "Joi")}]}}
    fire(demo, "SubagentStop", agent_type="web", last_assistant_message=summary)
    fire(demo, "SubagentStop", agent_type="web", agent_transcript_path=str(demo.write("../t.jsonl", json.dumps(entry))))  # fmt: skip
    assert len(demo.texts("list", "--namespace", "web")) == 2


@pytest.mark.parametrize(
    ("stdin", "logged"),
    [("", None), ('{"hook_event_name": "Later"}', None), ('{"hook_event_name": "PostToolUse", "tool_input": 3}', None),
     ('{"hook_event_name": "SessionStart", "cwd": "/nowhere"}', None), ('{"hook_event_name": "SessionStart"}', None),
     ("{", "JSONDecodeError"), ("[]", "AttributeError"), ('{"hook_event_name": "SessionStart", "cwd": 5}', "TypeError")],
)  # fmt: skip
def test_a_hook_exits_0_and_logs_only_a_malformed_event(project, home, stdin, logged):
    done, log = project.learn("hook", "--unknown-flag", stdin=stdin), home / "hook.log"
    assert (done.code, done.out, done.err) == (0, "", "")
    assert logged in log.read_text() if logged else not log.exists()


def test_a_held_lock_is_logged_and_doctor_mentions_it(demo):
    demo.learn("install")
    with Project(demo.root).lock():
        assert write(demo, POSTMORTEM, demo.read(POSTMORTEM)) == ""
    assert "hook.log" in demo.learn("rules", "doctor").err


def test_an_idle_event_imports_almost_nothing(demo):
    written = {"file_path": str(demo.root / "README.md"), "content": "x"}
    event = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": written}
    script = "import sys; from analyzer.cli import main; main(['hook']); print(*sys.modules)"
    bare = subprocess.check_output(
        [sys.executable, "-c", "import sys; print(*sys.modules)"], text=True
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], input=json.dumps(event), text=True, cwd=demo.root)  # fmt: skip
    assert "analyzer.agent.hook" in loaded.split()
    assert not {"analyzer.base", "analyzer.store", "sqlite3", "typing"} & {*loaded.split()} - {
        *bare.split()
    }
