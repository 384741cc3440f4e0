"""What the hooks say, as the model gets it. Request N follows the script's Nth step."""

import json

import pytest

CURE = "Stop the worker before migrating"
POSTMORTEM = ".planning/postmortems/postmortem-reminder-emails-2026-03-11.md"
CHORE = "Carry on."


@pytest.fixture(autouse=True)
def no_hook_fails(home):
    yield
    log = home / "hook.log"
    assert not log.exists(), log.read_text()


def install(client, demo, *flags):
    assert demo.learn("install", "--agent", client.name, *flags).code == 0
    client.trust_hooks()


def tool(demo, name, script):
    demo.write(f"../bin/{name}", f"#!/usr/bin/env sh\n{script}\n").chmod(0o755)


def lesson(demo, text, solution):
    """A failure that was only observed, and so does not load at the start."""
    return demo.add(text, "--kind", "antipattern", "--source", "observed", "--problem", text, "--solution", solution)  # fmt: skip


def times_told(words, requests):
    return [request.count(words) for request in requests]


def test_a_command_is_stopped_and_then_goes_through(client, demo):
    demo.learn("--all"), install(client, demo)
    tool(demo, "alembic", "echo ran >> runs; echo Migrated to $2")
    migrate = client.shell("alembic upgrade head")
    start, stopped, through = client.work(CHORE, migrate, migrate)
    assert stopped.count(CURE) == start.count(CURE) + 1 and "Migrated to head" not in stopped
    assert "go through" in stopped and "go through" not in start
    assert through.count(CURE) == stopped.count(CURE) and "Migrated to head" in through
    assert demo.read("runs") == "ran\n"


def test_a_guard_that_only_tells_lets_the_command_run(client, demo):
    known = lesson(demo, "A reindex at noon slowed the shop.", "Wait for the night window.")
    assert demo.learn("rules", "add", "reindex --all", "--on", "command", "--for", known).code == 0
    install(client, demo), tool(demo, "reindex", "echo Indexed $1")
    requests = client.work(CHORE, client.shell("reindex --all"))
    assert times_told("night window", requests) == [0, 1] and "Indexed --all" in requests[1]


@pytest.mark.parametrize("command", ["bundle-assets", "bundle-assets 2>&1 | tail -3"])
def test_an_error_gets_its_cure(client, demo, command):
    error = "ENOSPC: System limit for number of inotify watchers reached"
    lesson(demo, f"The asset bundler died with `{error}`.", "Raise max_user_watches.")
    install(client, demo), tool(demo, "bundle-assets", f"echo 'Error: {error}' >&2; exit 1")
    requests = client.work(CHORE, client.shell("ls"), client.shell(command), client.shell(command))
    assert times_told("Raise max_user_watches", requests) == [0, 0, 1, 1]


def test_an_edit_is_told(client, demo):
    demo.learn("--all"), install(client, demo)
    sound = client.create("app/jobs/cards.py", "mailer = open_mailer()")
    start, quiet, told = client.work(CHORE, sound, client.create("app/jobs/gifts.py", "mailer = smtplib.SMTP(host)"))  # fmt: skip
    source = f"{POSTMORTEM}:9"
    assert start.count(source) == quiet.count(source) == told.count(source) - 1
    assert "smtplib" in demo.read("app/jobs/gifts.py")


def test_a_postmortem_is_learned_as_it_is_written(client, demo):
    text = demo.read(POSTMORTEM)
    (demo.root / POSTMORTEM).unlink(), install(client, demo)
    requests = client.work(CHORE, client.create(POSTMORTEM, text))
    assert times_told("=== /learn: reminder-emails ===", requests) == [0, 1]


def test_a_task_loads_its_lesson(client, demo):
    lesson(demo, "Stripe webhook retries charged a customer twice.", "Key each charge on the event id.")  # fmt: skip
    demo.learn("--all"), install(client, demo)
    assert "on the event id" not in client.work("Bake a chocolate cake.")[0]
    assert "on the event id" in client.work("Handle the retries of the Stripe webhook.")[0]


def test_the_agent_and_its_subagent_get_the_standing_lessons(client, demo, model):
    demo.add("Keep money in whole cents.", "--kind", "preference"), install(client, demo)
    assert "in whole cents" in client.work(CHORE, *client.delegate())[0]
    assert times_told("in whole cents", [each.text for each in model.subagent_requests]) == [1]


def test_a_subagents_report_is_captured_if_that_was_chosen(client, demo, model):
    install(client, demo, "--capture")
    model.report = "The work is done. " * 12 + "We chose Zod over Yup because it infers types."
    client.work(CHORE, *client.delegate())
    assert "Zod over Yup" in demo.learn("list").out and len(model.subagent_requests) == 1


def test_a_lesson_is_told_again_after_compaction(claude, demo):
    known = lesson(demo, "The till lost its printer.", "Power-cycle the spooler.")
    assert demo.learn("rules", "add", "PRN-0042", "--on", "error", "--for", known).code == 0
    install(claude, demo), tool(demo, "receipt", "echo Error PRN-0042; exit 1")
    fail = claude.shell("receipt")
    *before, _, after, again = claude.work([CHORE, "/compact", CHORE], fail, fail, "Done.", "<summary>Work.</summary>", fail)  # fmt: skip
    assert times_told("Power-cycle", [*before, after, again]) == [0, 1, 1, 0, 1]


def test_codex_runs_the_hooks_once_they_are_trusted(codex, demo):
    demo.add("Keep money in whole cents.", "--kind", "preference")
    demo.learn("install", "--agent", "codex", "--capture")
    assert len(codex.hooks()) == len(json.loads(demo.read(".codex/hooks.json"))["hooks"])
    assert "in whole cents" not in codex.work(CHORE)[0]
    codex.trust_hooks()
    assert "in whole cents" in codex.work(CHORE)[0]


def test_codex_still_trusts_the_users_hooks_after_ours_change(codex, demo):
    demo.learn("install", "--agent", "codex")
    hooks = json.loads(demo.read(".codex/hooks.json"))
    hooks["hooks"]["PreToolUse"].append({"hooks": [{"type": "command", "command": "ls"}]})
    demo.write(".codex/hooks.json", json.dumps(hooks)), codex.trust_hooks()
    demo.learn("install", "--agent", "codex", "--auto-rules")
    assert [each["command"] for each in codex.hooks() if each["trustStatus"] == "trusted"] == ["ls"]


def test_codex_in_a_linked_work_tree_needs_the_install_in_both(codex, demo):
    demo.add("Keep money in whole cents.", "--kind", "preference"), demo.commit("Learn")
    codex.root = demo.root.with_name("linked")
    demo.git("worktree", "add", "-q", codex.root)
    assert "Install there too" in demo.learn("install", "--agent", "codex", "--project", codex.root).err  # fmt: skip
    assert codex.hooks() == []
    assert "Install there too" not in demo.learn("install", "--agent", "codex").err
    codex.trust_hooks()
    assert "in whole cents" in codex.work(CHORE)[0]
