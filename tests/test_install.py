"""fixtures/install-v1 holds what the first release's `install` wrote. Never change it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import frontmatter
import pytest

from analyzer.agent.install import Installer
from analyzer.agent.presence import agents_in_use
from analyzer.base.project import Project

RELEASED = Path(__file__).parent.parent / "fixtures/install-v1"
SETTINGS, HOOKS = ".claude/settings.local.json", ".codex/hooks.json"
SKILL, CODEX_SKILL = ".claude/skills/learn/SKILL.md", ".agents/skills/learn/SKILL.md"
CODEX = ["--agent", "codex"]
PROGRAM = str(Path(sys.executable).with_name("learn"))


def hooked(project, path=SETTINGS):
    """The matcher of each event that runs us, and the commands that they run."""
    entries = [(event, entry) for event, each in json.loads(project.read(path))["hooks"].items() for entry in each]  # fmt: skip
    ours = [(event, entry) for event, entry in entries if "learn hook" in str(entry)]
    assert len(ours) == len(dict(ours))
    commands = {hook["command"] for _, entry in ours for hook in entry["hooks"]}
    return {event: entry.get("matcher") for event, entry in ours}, commands


def choices(project):
    events, [command] = hooked(project)
    return command.endswith("--auto-rules"), "SubagentStop" in events


@pytest.fixture
def released(project):
    """Installed for both agents by the first release, with --auto-rules and --capture."""
    for path, name in {SETTINGS: "settings.json", SKILL: "claude-skill.md", CODEX_SKILL: "codex-skill.md"}.items():  # fmt: skip
        project.write(path, (RELEASED / name).read_bytes())
    ours = Project(project.root)
    project.write(ours.private_folder / f"install-{ours.tree_key}.json", (RELEASED / "footprint.json").read_bytes())  # fmt: skip
    return project


def test_each_agent_gets_its_own_events_and_the_same_command(project):
    project.learn("install"), project.learn("install", *CODEX)
    both = {"SessionStart": None, "SubagentStart": None, "UserPromptSubmit": None, "PreToolUse": "Bash"}  # fmt: skip
    claude = {"PostToolUse": "Bash|Write|Edit|MultiEdit", "PostToolUseFailure": "Bash"}
    assert hooked(project) == (both | claude, {f"{PROGRAM} hook"})
    assert hooked(project, HOOKS) == (both | {"PostToolUse": "Bash|apply_patch"}, {f"{PROGRAM} hook"})  # fmt: skip
    assert json.loads(project.read(SETTINGS))["env"] == {"LEARN_BIN": PROGRAM}
    assert list(json.loads(project.read(HOOKS))) == ["hooks"]


def test_installing_twice_changes_nothing_and_uninstalling_leaves_nothing(project):
    project.learn("install", "--dry-run")
    assert project.snapshot() == {}
    project.learn("install"), project.learn("install", "--agent", "codex", "--name", "lessons")
    installed = project.snapshot()
    assert (
        project.learn("install").out == "Nothing to change.\n" and project.snapshot() == installed
    )
    assert sorted(path for path, data in installed.items() if sys.prefix.encode() in data) == [
        SETTINGS,
        HOOKS,
    ]
    project.learn("uninstall")
    assert os.listdir(project.root) == [".planning"]  # noqa: PTH208


def test_uninstall_keeps_what_was_added_since(project):
    project.learn("install")
    project.edit(
        SETTINGS, '"SessionStart": [', '"SessionStart": [{"hooks": [{"command": "greet"}]},'
    )
    project.edit(SKILL, "show the output", "Always show the output")
    assert project.learn("install").out == "Nothing to change.\n"
    assert "has been edited" in project.learn("uninstall").err
    assert json.loads(project.read(SETTINGS)) == {"hooks": {"SessionStart": [{"hooks": [{"command": "greet"}]}]}}  # fmt: skip
    assert "Always show" in project.read(SKILL)


@pytest.mark.parametrize(
    ("path", "text", "words"),
    [(SKILL, "Theirs", []), (SETTINGS, "{", []), (SETTINGS, '{"hooks": []}', []), ("x", "", ["--name", "../x"]),
     ("x", "", ["--name", ""]), (HOOKS, "[]", CODEX), (".codex", "", CODEX)],
)  # fmt: skip
def test_install_refuses_and_writes_nothing(project, path, text, words):
    project.write(path, text)
    before = project.snapshot()
    assert project.learn("install", *words).code == 2 and project.snapshot() == before


def test_install_warns_of_a_skill_that_would_hide_ours(project):
    project.write("../user/.claude/skills/learn/SKILL.md", "Theirs")
    assert "will hide" in project.learn("install").err


def test_codex_is_told_how_to_trust_the_hooks_whenever_they_change(project):
    assert "/hooks" in project.learn("install", *CODEX).err
    assert "/hooks" not in project.learn("install", *CODEX).err
    assert "/hooks" in project.learn("install", *CODEX, "--auto-rules").err
    assert "/hooks" not in project.learn("install").err


@pytest.mark.parametrize(
    ("files", "advice"),
    [({}, ["Add it to .gitignore."]), ({".gitignore": HOOKS}, []),
     ({HOOKS: "{}"}, ["Git tracks it, so keep the `learn hook` entries out of your commits."])],
)  # fmt: skip
def test_a_path_of_this_machine_is_not_to_be_committed(project, files, advice):
    project.commit("Start", files)
    assert re.findall(f"{HOOKS} holds a path of this machine. (.*)", project.learn("install", *CODEX).err) == advice  # fmt: skip


def test_the_users_codex_hooks_keep_their_bytes_and_their_places(project):
    theirs = b'{ "description":"Ours",\r\n  "hooks": {"PreToolUse": [ {"hooks":[{"command":"a\\u00e9"}]} ], "Stop": [ ]} }'
    project.write(HOOKS, theirs)
    project.learn("install", *CODEX)
    assert '{"hooks":[{"command":"a\\u00e9"}]}' in project.read(HOOKS)
    project.learn("uninstall")
    assert project.snapshot() == {HOOKS: theirs}

    project.learn("install", *CODEX)
    later = json.loads(project.read(HOOKS))
    later["hooks"]["PreToolUse"].append({"hooks": [{"command": "b"}]})
    project.write(HOOKS, json.dumps(later))
    project.learn("install", *CODEX, "--auto-rules")
    commands = [entry["hooks"][0]["command"] for entry in json.loads(project.read(HOOKS))["hooks"]["PreToolUse"]]  # fmt: skip
    assert commands == ["aé", f"{PROGRAM} hook --auto-rules", "b"]


def test_a_hook_put_beside_ours_survives_an_upgrade(released):
    settings = json.loads(released.read(SETTINGS))
    settings["hooks"]["PostToolUse"][0]["hooks"].append({"command": "format"})
    released.write(SETTINGS, json.dumps(settings))
    released.learn("install")
    theirs, ours = json.loads(released.read(SETTINGS))["hooks"]["PostToolUse"]
    assert theirs == {"matcher": "Write|Edit|MultiEdit", "hooks": [{"command": "format"}]}
    assert ours["matcher"].startswith("Bash|")


def test_one_agent_is_uninstalled_without_the_other(project):
    project.write(HOOKS, '{"hooks": { }}')
    project.learn("install"), project.learn("install", *CODEX)
    project.learn("uninstall", "--agent", "claude")
    assert set(project.snapshot()) == {HOOKS, CODEX_SKILL} and hooked(project, HOOKS)[1]
    project.learn("uninstall", *CODEX)
    assert project.snapshot() == {HOOKS: b'{"hooks": { }}'}


def test_the_hooks_stay_while_one_of_our_skills_does(project):
    project.learn("install"), project.learn("install", "--name", "skills")
    project.learn("uninstall", "--name", "skills")
    assert set(project.snapshot()) == {SETTINGS, SKILL}


def test_a_broken_hooks_file_stops_uninstall_before_any_change(project):
    project.learn("install"), project.write(HOOKS, "{")
    before, done = project.snapshot(), project.learn("uninstall")
    assert done.code == 2 and HOOKS in done.err and project.snapshot() == before
    assert project.learn("uninstall", "--agent", "claude").code == 0


def test_a_linked_skill_of_somebody_elses_is_no_obstacle(project):
    link = project.write(".claude/skills/other/SKILL.md", "")
    link.unlink(), link.symlink_to(project.write("../shared.md", "Theirs"))
    assert project.learn("install").code == project.learn("uninstall").code == 0
    assert project.snapshot() == {".claude/skills/other/SKILL.md": b"Theirs"}


def test_a_released_install_is_upgraded_in_place_with_its_choices(released, sandbox):
    done = released.learn("install")
    assert done.out == f"Updated {SKILL}\nUpdated {SETTINGS}\n" and "--no-capture" in done.err
    assert released.learn("install", *CODEX).out == f"Updated {CODEX_SKILL}\nCreated {HOOKS}\n"
    new = sandbox("new")
    new.learn("install", "--auto-rules", "--capture"), new.learn("install", *CODEX)
    assert hooked(released) == hooked(new) and "/opt/learn" not in released.read(SETTINGS)
    assert all(released.read(path) == new.read(path) for path in (SKILL, CODEX_SKILL, HOOKS))
    assert released.learn("install").out == "Nothing to change.\n"


def test_a_choice_that_an_upgrade_kept_is_turned_off_by_name(released):
    released.learn("install", "--no-capture")
    assert choices(released) == (True, False)
    released.learn("install", "--no-auto-rules"), released.learn("install")
    assert choices(released) == (False, False)


def test_other_choices_are_made_afresh_by_the_command_and_kept_by_the_installer(project):
    project.learn("install", "--auto-rules", "--capture")
    Installer(Project(project.root), dry_run=False).install("claude")
    assert choices(project) == (True, True)
    assert "--auto-rules was not given" in project.learn("install", "--capture").err
    assert choices(project) == (False, True)


def test_an_upgrade_keeps_the_skills_name(released):
    (released.root / SKILL).parent.rename(released.root / ".claude/skills/lessons")
    released.write(SKILL, "Theirs")
    assert released.learn("install").code == 0 and released.read(SKILL) == "Theirs"
    assert "# /lessons" in released.read(".claude/skills/lessons/SKILL.md")


def test_a_released_install_is_taken_out_one_agent_at_a_time(released):
    released.learn("uninstall", "--agent", "claude"), released.learn("uninstall", *CODEX)
    assert sorted(path.name for path in released.root.iterdir()) == [".claude", ".planning"]


@pytest.mark.parametrize("upgrades", [[], [[]], [[], CODEX]])
def test_uninstall_takes_out_a_released_install_upgraded_or_not(released, upgrades):
    for words in upgrades:
        released.learn("install", *words)
    released.learn("uninstall")
    before = json.loads((RELEASED / "footprint.json").read_text())["settings"]
    assert released.snapshot() == {SETTINGS: before.encode()}
    assert sorted(path.name for path in released.root.iterdir()) == [".claude", ".planning"]


def test_a_dry_run_reports_the_changes_of_a_real_one(released, home):
    def changes(dry_run):
        installer = Installer(Project(released.root), dry_run=dry_run)
        installer.install("claude"), installer.install("codex")
        return installer.changes

    before, [footprint] = released.snapshot(), home.glob("projects/*/install-*")
    planned = changes(dry_run=True)
    assert released.snapshot() == before
    assert footprint.read_bytes() == (RELEASED / "footprint.json").read_bytes()
    assert planned == changes(dry_run=False) and len(planned) == 4


@pytest.mark.parametrize(
    ("files", "signs"),
    [([], {}), ([".claude/harness.json"], {}), ([".claude/harness.json", ".claude/settings.json"], {"claude": ".claude"}),
     (["CLAUDE.md", "AGENTS.md"], {"claude": "CLAUDE.md", "codex": "AGENTS.md"}), ([".agents/skills/x/SKILL.md"], {"codex": ".agents"}),
     (["../user/.codex/config.toml"], {"codex": "{around}/user/.codex"}), ([".codex/config.toml", "../user/.codex/x"], {"codex": ".codex"}),
     (["../elsewhere/settings.json"], {"claude": "{around}/elsewhere"})],
)  # fmt: skip
def test_the_agents_in_use_are_known_by_their_files(project, monkeypatch, tmp_path, files, signs):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "elsewhere"))
    for path in files:
        project.write(path, "")
    assert agents_in_use(Project(project.root)) == {name: sign.format(around=tmp_path) for name, sign in signs.items()}  # fmt: skip


@pytest.mark.parametrize(("words", "path", "title"), [([], SKILL, "# /learn"), (CODEX, CODEX_SKILL, "# $learn")])  # fmt: skip
def test_every_command_in_the_skill_runs(demo, words, path, title):
    demo.learn("install", *words)
    skill = frontmatter.loads(demo.read(path))
    assert skill.content.startswith(title)
    for phrase in ("extract patterns", "remember this", "forget that", "what have we learned"):
        assert phrase in skill["description"]
    blanks = {"TARGET": "reminder-emails", "RULE ID": "auto-reminder-emails-1", "LESSON ID": demo.add("Deploy on Fridays.")}  # fmt: skip
    commands = [each for each in re.findall(r"`learn ([^`\n]+)`", skill.content) if not each.startswith(("review", "install"))]  # fmt: skip
    assert len(commands) == 8
    for command in commands:
        command = re.sub("|".join(blanks), lambda blank: blanks[blank[0]], command)
        done = subprocess.run(["bash", "-c", f"{PROGRAM} {command}"], cwd=demo.root, capture_output=True, text=True)  # fmt: skip
        assert done.returncode == 0, done.stderr
    assert "Fridays" not in demo.learn("list").out
