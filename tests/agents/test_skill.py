import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from scripted_model import Call

SUMMARY = "=== /learn: reminder-emails ==="


def table_commands(demo, path):
    """The commands of the skill's own table, with its blanks filled in."""
    blanks = {"TARGET": "reminder-emails", "LESSON ID": demo.add("Deploy on Fridays.")}
    commands = re.findall(r"\| `(learn [^`]+)`", demo.read(path))
    assert len(commands) == 7
    return [re.sub("|".join(blanks), lambda blank: blanks[blank[0]], each) for each in commands]


def test_claude_code_asks_for_no_permission(claude, demo):
    demo.learn("install")
    commands = table_commands(demo, ".claude/skills/learn/SKILL.md")
    first, *_, last = claude.work("/learn reminder-emails", *map(claude.shell, commands))
    assert "Request: reminder-emails" in first and SUMMARY in last and "Exit code" not in last
    assert claude.asked == [] and "Fridays" not in demo.learn("list").out


def test_the_models_own_call_asks_once_and_that_can_be_remembered(claude, demo):
    demo.learn("install")
    requests = claude.work("Learn from that.", Call("Skill", {"skill": "learn"}), claude.shell("learn run"))  # fmt: skip
    assert "that lesson is wrong" in requests[0] and SUMMARY in requests[-1]
    assert [(each["tool_name"], bool(each["permission_suggestions"])) for each in claude.asked] == [("Skill", True)]  # fmt: skip


def test_the_skill_approves_no_rule_and_no_other_program(claude, demo):
    demo.learn("install")
    commands = ["learn rules accept --all", "learn review waitlist --with 'touch ran'", "learn run --citadel ."]  # fmt: skip
    requests = claude.work("/learn", *map(claude.shell, commands))
    assert [each["input"]["command"] for each in claude.asked] == commands[:1]
    assert requests[-1].count("has been denied") == 2


def test_citadels_flags_reach_its_own_skill(claude, demo):
    demo.learn("install")
    demo.write("../citadel/.claude-plugin/plugin.json", json.dumps({"name": "citadel"}))
    demo.write("../citadel/skills/learn/SKILL.md", "---\nname: learn\ndescription: Wiki.\n---\nTHEIRS $ARGUMENTS")  # fmt: skip
    claude.flags = ["--plugin-dir", str(demo.root.parent / "citadel")]
    [theirs] = re.findall(r"`--compile`.*?the skill `(.*?)`", demo.read(".claude/skills/learn/SKILL.md"), re.S)  # fmt: skip
    ours, handed_on = claude.work("/learn --compile", Call("Skill", {"skill": theirs, "args": "--compile"}))  # fmt: skip
    assert "Request: --compile" in ours and "THEIRS" not in ours
    assert "THEIRS --compile" in handed_on and claude.asked == []


@pytest.mark.parametrize("used_before", [False, True])
def test_it_runs_in_codexs_sandbox(codex, demo, home, used_before):
    demo.learn("install", "--agent", "codex")
    (demo.root.parent / "bin/learn").symlink_to(Path(sys.executable).with_name("learn"))
    commands = table_commands(demo, ".agents/skills/learn/SKILL.md")
    demo.learn("search", "deploy") if used_before else shutil.rmtree(home)
    steps = [*commands, "touch $HOME/x || touch $LEARN_HOME"]
    first, *_, last, probed = codex.work("$learn reminder-emails", *map(codex.shell, steps))
    assert "The `learn` program does the work" in first and SUMMARY in last
    assert re.findall(r'"exit_code":(\d+)', last) == ["0"] * len(commands)
    assert probed.count("Read-only file system") == 2
    assert "Fridays" not in demo.learn("list").out and len(demo.rules) == 2


def test_the_skills_review_needs_no_permission(claude, demo):
    demo.learn("install")
    [sending] = re.findall(r"(?m)^learn review .* <<< ", demo.read(".claude/skills/learn/SKILL.md"))
    edit = {"op": "reword", "ids": ["A-4f86d9f98a"], "fields": {"name": "`smtplib.SMTP(host)` can hang"}}  # fmt: skip
    steps = ["learn run", "learn review 'TARGET'", f"{sending}'{json.dumps({'edits': [edit]})}'"]
    commands = (each.replace("TARGET", "reminder-emails") for each in steps)
    *_, last = claude.work("/learn", *map(claude.shell, commands))
    assert "## Draft" in last and "1 edit, 0 guards" in last and claude.asked == []
