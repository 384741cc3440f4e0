import os

import pytest


def slugs(done):
    return [each["slug"] for each in done.json["campaigns"]]


def test_nothing_completed_is_not_an_error(project):
    project.campaign("busy", header="Status: active")
    done = project.learn()
    assert done.code == 0
    assert done.out == "No completed campaigns found. Run /learn after a campaign completes.\n"
    assert project.learn("--json").json["campaigns"] == []


@pytest.mark.parametrize(
    ("text", "finished"),
    [
        ("# C\n\nStatus: completed", True),
        ("# C\n\n**Status:** COMPLETE (all phases)", True),
        ("# C\n\n> **Status**: completed", True),
        ("# C\n\n- Status: Complete", True),
        ("# C\n\n## Status\n\ncomplete", True),
        ("# C\n\n## Status: COMPLETED", True),
        ("# C\n\nStatus: ✅ completed\n---\n", True),
        ("Status: completed\n\n## Phases", True),
        ("---\nstatus: completed\n---\n# C\nStatus: active", True),
        ("---\nStatus: completed\ndirection: a: b: c\ncontent: x\n---\n# C", True),
        ("---\nstatus: active\n---\n# C\nStatus: completed", False),
        ("# C\n\nStatus: calibration complete; two trials remain open", False),
        ("# C\n\n## Phases\n\n### Phase 1: A\n**Status:** completed", False),
        ("# C\n\nStatus: completed phase 1 of 4", False),
        ("# C\n\nStatus — completed", True),
        ("# C\n\n<!-- Status: completed -->", False),
        ("# C\n\n```\nStatus: completed\n```", False),
    ],
)
def test_status_dialects(project, text, finished):
    project.write(".planning/campaigns/c.md", text)
    assert slugs(project.learn("--json")) == ["c"] * finished


def test_the_completed_folder_beats_the_status(project):
    project.campaign("c", header="Status: active", folder="completed/")
    assert slugs(project.learn("--json")) == ["c"]


def test_latest_goes_by_recorded_date_first(project):
    project.campaign("newer", header="Status: completed (2026-03-02T10:00Z)")
    project.campaign("older", "## Completion Record\n- Completed At: 2026-03-01T23:59:59.1234567Z")
    assert slugs(project.learn("--json")) == ["newer"]


def test_then_by_last_commit_and_then_by_mtime(project):
    files = {slug: project.campaign(slug) for slug in ("a", "b", "c")}
    for slug, time in (("a", 1), ("b", 1), ("c", 2)):
        os.utime(files[slug], (time, time))
    assert slugs(project.learn("--json", "--dry-run")) == ["c"]
    project.commit("all", date="2026-01-01T00:00:00Z")
    project.campaign("b", "More.")
    project.commit("b", date="2026-01-02T00:00:00Z")
    os.utime(files["b"], (1, 1))
    assert slugs(project.learn("--json")) == ["b"]


def test_exact_slug_then_unique_part_and_several_are_refused(project):
    for slug in ("auth", "auth-v2", "auth-tokens"):
        project.campaign(slug)
    assert project.result("auth")["slug"] == "auth"
    assert project.result("TOKEN")["slug"] == "auth-tokens"
    done = project.learn("auth-")
    assert (done.code, done.out) == (2, "")
    assert "auth-v2" in done.err and "auth-tokens" in done.err


def test_unknown_slug_offers_near_names(project):
    project.campaign("payments")
    done = project.learn("paymants")
    assert done.code == 2
    assert done.err == "No campaign found matching 'paymants'. Did you mean payments?\n"


def test_paths_name_their_campaign(project):
    campaign, postmortem = project.campaign("c"), project.postmortem("c", "")
    for target in (campaign, postmortem, ".planning/campaigns/c.md"):
        result = project.result(target)
        assert result["campaign"] == ".planning/campaigns/c.md"
        assert result["postmortems"] == [".planning/postmortems/postmortem-c-2026-03-11.md"]


def test_a_postmortem_alone_is_enough(project):
    path = project.postmortem(
        "hotfix", "## What Broke\n- The cache leaked.", campaign="ad-hoc session"
    )
    result = project.result(path)
    assert (result["slug"], result["campaign"]) == ("hotfix-2026-03-11", None)
    assert len(result["antipatterns"]) == 1


def test_postmortems_link_by_header_before_name(project):
    project.campaign("auth", folder="completed/")
    project.campaign("auth-v2")
    project.campaign("sweep-2026-01-05")
    project.postmortem("auth-v2", "", campaign="`.planning/campaigns/auth.md`")
    project.postmortem("auth", "", date="2026-03-12")
    project.postmortem("auth", "", date="2026-03-13", campaign="ad-hoc session")
    project.write(".planning/postmortems/postmortem-sweep-2026-01-09.md", "# Postmortem: Sweep")
    assert len(project.result("auth")["postmortems"]) == 2
    assert project.result("auth-v2")["postmortems"] == []
    assert len(project.result("sweep-2026-01-05")["postmortems"]) == 1


def test_an_unfinished_campaign_runs_with_notices(project):
    project.campaign("c", header="Status: active")
    done = project.learn("c")
    assert done.code == 0
    assert "not finished (status: active)" in done.err
    assert "Postmortem not found — proceeding without it" in done.err
    assert "No audit telemetry found for this campaign" in done.err


def test_all_goes_on_past_an_unreadable_file(project):
    project.campaign("good")
    project.campaign("busy", header="Status: active")
    project.postmortem("alone", "", campaign="none")
    project.write(".planning/campaigns/completed/bad.md", b"\x89PNG\0\0\0\x81")
    done = project.learn("--all", "--json")
    assert (done.code, sorted(slugs(done))) == (1, ["alone-2026-03-11", "good"])
    assert "bad.md is not text" in done.err
    assert project.learn("bad").code == 2


def test_many_files_read_alike_in_parallel(project, home):
    for number in range(45):
        project.campaign(f"c{number}", f"## Decisions\n- Use shard {number} because it is free.")
    parallel = project.learn("--all", "--json", "--dry-run", "--jobs", "2").json
    for cached in home.glob("cache/sources-*"):
        cached.unlink()
    assert project.learn("--all", "--json", "--dry-run", "--jobs", "1").json == parallel
    assert len(parallel["campaigns"]) == 45


def test_the_project_is_found_from_below_and_flags_may_lead(demo, sandbox):
    elsewhere = sandbox("elsewhere")
    done = elsewhere.learn("--project", demo.root, "--json", "run", "waitlist")
    assert slugs(done) == ["waitlist"]
    demo.root = demo.root / "app/jobs"
    assert demo.result()["slug"] == "reminder-emails"


def test_a_path_wins_over_a_namesake(project):
    named = project.campaign("c", "## Decisions\n- Use tabs.")
    project.campaign("c", "## Decisions\n- Use spaces.", folder="completed/")
    assert project.result(named, "--dry-run")["decisions"][0]["decision"] == "Use tabs."
    assert "campaigns/c.md was not read" in project.learn("--all").err


def test_a_batch_shows_progress_only_on_a_terminal(demo, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    assert "Reading" in demo.on_terminal("--all", "--dry-run", answers=[]).err
    assert "Reading" not in demo.learn("--all", "--dry-run").err


def test_a_target_outside_the_planning_folder(project):
    project.write(
        "notes/postmortem-outage.md", "# Outage\n## What Broke\n- The queue filled up overnight."
    )
    result = project.result("notes/postmortem-outage.md")
    assert (result["slug"], result["postmortems"]) == ("outage", ["notes/postmortem-outage.md"])
    assert "../../notes/postmortem-outage.md?plain=1#L3" in project.read(result["files"][1])
    project.write("notes/postmortem-blob.md", b"\0\1" * 50 + b"\0" * 99)
    assert "is not text" in project.learn("notes/postmortem-blob.md").err
