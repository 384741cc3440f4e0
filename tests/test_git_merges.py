"""What we store survives branches, merges, work trees and moves."""

import json
import random
import shutil

import pytest

KNOWLEDGE = ".planning/knowledge"
STORE = f"{KNOWLEDGE}/learnings.jsonl"
FAILURES = f"{KNOWLEDGE}/reminder-emails-antipatterns.md"
POSTMORTEM = ".planning/postmortems/postmortem-reminder-emails-2026-03-11.md"
CAMPAIGN = ".planning/campaigns/completed/reminder-emails.md"
SUMMARY = "The change is on the branch. " * 8 + "We chose Zod over Yup because it infers types."
TEXTS = [
    "Cron runs in UTC.",
    "Queue names are plural.",
    "Fonts are vendored.",
    "Logs rotate daily.",
]
CHANGES = {
    "first": (POSTMORTEM, "2 hours", "3 hours"),
    "second": (POSTMORTEM, "15 minutes", "20 minutes"),
    "by hand": (FAILURES, "it sets the timeout", "it sets a short timeout"),
    "decision": (CAMPAIGN, "no studio has asked", "nobody has asked"),
    "new decision": (CAMPAIGN, "- 2026-03-10: Direction check: aligned.", "- Use plain text mail."),
    "ticked": (CAMPAIGN, "- [ ] Confirm", "- [x] Confirm"),
}


def state(project):
    rows = project.learnings("list", "--include-superseded", "--limit", "99")
    return {row["id"]: row for row in rows}


@pytest.mark.parametrize(
    "pair",
    [
        ("first", "second"),
        ("by hand", "second"),
        ("decision", "ticked"),
        ("new decision", "ticked"),
    ],
)
def test_branches_that_change_different_findings_merge_cleanly(demo, pair):
    demo.learn()
    demo.commit("Start")
    for branch, change in zip(("side", "other"), pair, strict=True):
        demo.git("checkout", "-q", "-b", branch, "main")
        demo.edit(*CHANGES[change])
        demo.learn(), demo.add(f"A note from {branch}.")
        demo.commit(branch)
    demo.git("merge", "-q", "side", "-m", "Merge")
    demo.learn()
    assert demo.git("status", "--porcelain") == ""
    assert {row["status"] for row in state(demo).values()} == {"active"}


def test_a_conflict_settled_by_keeping_both_sides_loses_and_doubles_nothing(demo):
    demo.learn()
    whole = demo.read(FAILURES)
    second, record = (
        whole[whole.index("### 2.") : whole.index("## Rule")],
        whole[whole.index("\nT") :],
    )
    demo.edit(FAILURES, second, second * 2), demo.edit(FAILURES, record, record.removesuffix("-->\n") + record)  # fmt: skip
    demo.edit(POSTMORTEM, "15 minutes", "99 minutes")
    demo.learn()
    assert demo.read(FAILURES).count("### ") == 2 and "99 minutes" in demo.read(FAILURES)


@pytest.mark.parametrize("path", [CAMPAIGN, FAILURES, ".claude/harness.json", ".planning/learn.yaml", STORE])  # fmt: skip
def test_conflict_markers_are_named_and_never_learned(demo, path):
    demo.learn()
    before = demo.texts("list")
    text = demo.read(path) if (demo.root / path).exists() else ""
    conflict = (
        "<<<<<<< HEAD\n=======\n- Use THEIRS.\n>>>>>>> side\n"
        if path != STORE
        else "<<<<<<< HEAD\n"
    )
    at = text.rfind("\n## ") + 1
    demo.write(path, (text[:at] + conflict + text[at:]).encode())
    said = demo.learn("reminder-emails").err
    assert f"{path}:" in said and "merge conflict marker" in said
    assert demo.texts("list") == before and "THEIRS" not in demo.read(STORE)


def test_a_write_up_may_quote_conflict_markers(project):
    project.campaign(
        "c", "## What Broke\n- A bad merge broke the build.\n```\n<<<<<<< HEAD\n>>>>>>> b\n```"
    )
    assert len(project.result()["antipatterns"]) == 1


@pytest.mark.parametrize("seed", range(12))
def test_random_histories_merge_to_one_state_in_either_order(project, seed):
    dice, slugs = random.Random(seed), iter(range(99))

    def campaign():
        number = next(slugs)
        project.postmortem(
            f"c{number}", f"## What Worked\n- {dice.choice(TEXTS)}", f"2026-01-{number + 1:02}"
        )
        project.learn(f"c{number}")

    def act(steps):
        for _ in range(steps):
            known = sorted(state(project))
            verb = (
                dice.choice(["add", "run", "run", "forget", "restore", "confirm", "supersede"])
                if known
                else "add"
            )
            if verb == "run":
                campaign()
            elif verb == "add":
                project.learn("add", dice.choice(TEXTS))
            elif verb == "supersede":
                project.learn("add", dice.choice(TEXTS), "--supersedes", dice.choice(known))
            else:
                project.learn(verb, dice.choice(known))

    act(4)
    project.commit("Start")
    base, sides = state(project), {}
    for branch in ("a", "b"):
        project.git("checkout", "-q", "-b", branch, "main")
        start = len(project.read(STORE))
        act(6)
        project.commit(branch)
        sides[branch] = (
            state(project),
            list(map(json.loads, project.read(STORE)[start:].splitlines())),
        )
    merged = []
    for into, other in ("ab", "ba"):
        project.git("checkout", "-q", "--detach", into)
        project.git("merge", "-q", other, "-m", "Merge")
        merged.append(state(project))
    lines = project.read(STORE).splitlines(keepends=True) * 2
    project.write(STORE, "".join(dice.sample(lines, len(lines))).encode())
    assert merged[0] == merged[1] == state(project)

    after = merged[0]
    assert after.keys() == sides["a"][0].keys() | sides["b"][0].keys() >= base.keys()
    closed = {
        e["id"]
        for _, events in sides.values()
        for e in events
        if e["event"] in ("forgotten", "superseded")
    }
    for side, events in sides.values():
        for id, row in side.items():
            if row["status"] != "active" and id in {
                e["id"] for e in events if e["event"] in ("forgotten", "superseded")
            }:
                assert after[id]["status"] != "active", "it was revived"
            elif row["status"] == "active" and not closed & {
                i for i in after if after[i]["text"][:9] == row["text"][:9]
            }:
                assert after[id]["status"] == "active", "it was lost"
                assert after[id]["confidence"] >= row["confidence"] and set(
                    after[id]["campaigns"]
                ) >= set(row["campaigns"])


def test_a_branch_that_never_saw_a_forgetting_cannot_undo_it(project):
    id = project.add("Cron runs in UTC.")
    project.commit("Start")
    project.git("checkout", "-q", "-b", "side")
    project.learn("forget", id), project.commit("Forget")
    project.git("checkout", "-q", "main")
    project.learn("forget", id), project.learn("restore", id), project.commit("Dither")
    project.git("merge", "-q", "side", "-m", "Merge")
    assert project.texts("list") == []


def test_what_only_another_work_tree_has_is_written_here_too(demo, sandbox):
    demo.commit("Start")
    demo.git("worktree", "add", "-q", "../linked")
    for tree in (sandbox("linked"), demo):
        tree.add("Cron runs in UTC."), tree.learn()
    demo.git("worktree", "remove", "--force", "../linked")
    assert len(demo.texts("list")) == 8


def test_a_teammates_telemetry_rewrites_nothing(project, sandbox):
    def blocked(checkout, times, detail):
        event = {
            "timestamp": "2026-03-10T10:00:00Z",
            "hook": "protect-files",
            "action": "blocked",
            "detail": detail,
        }
        checkout.write(".planning/telemetry/hook-errors.jsonl", (json.dumps(event) + "\n") * times)

    project.campaign("c", header="Status: completed\nStarted: 2026-03-09\nCompleted: 2026-03-11")
    blocked(project, 2, "Read .env")
    project.learn()
    project.commit("Learn", {".gitignore": ".planning/telemetry/\n"})
    project.git("clone", "-q", ".", "../teammate")
    teammate = sandbox("teammate")
    for times, detail in ((0, ""), (5, "Read .env"), (3, "Edit ci.yml")):
        blocked(teammate, times, detail)
        assert (
            len(teammate.result()["antipatterns"]) == 1
            and teammate.git("status", "--porcelain") == ""
        )
    assert len(teammate.result("--audit-lines", "all")["antipatterns"]) == 2
    blocked(project, 4, "Read .env")
    assert "4 times" in project.result()["antipatterns"][0]["failure_mode"]


def test_private_data_follows_the_repository(project, sandbox):
    project.learn("capture", "--namespace", "web", stdin=SUMMARY)
    project.commit("Start", {"a.py": ""})
    assert len(project.texts("list")) == 1
    project.git("clone", "-q", ".", "../clone")
    shutil.move(project.root, project.root.with_name("moved"))
    assert len(sandbox("moved").texts("list")) == len(sandbox("clone").texts("list")) == 1
    stranger = sandbox("project")
    stranger.commit("Another start")
    assert stranger.texts("list") == []
