import json

from analyzer.text.dates import first_date

MARCH = "Status: completed\nStarted: 2026-03-09\nCompleted: 2026-03-11"
TRIP = {"hook": "circuit-breaker", "metric": "trips"}


def log(project, name, *events):
    rows = (json.dumps({"timestamp": "2026-03-10T08:00:00Z", **event}) for event in events)
    project.write(f".planning/telemetry/{name}.jsonl", "\n".join(rows))


def names(project, slug="c"):
    return [each["name"] for each in project.result(slug)["antipatterns"]]


def test_audit_entries_match_by_slug_or_period(project):
    project.campaign("auth", header=MARCH)
    later = {"timestamp": "2026-05-01T00:00:00Z"}
    named, longer = {"target": "campaigns/auth.md"}, {"target": "campaigns/auth-v2.md"}
    log(project, "audit", {}, {"timestamp": "2026-03-11T23:59:00Z"}, later | named, later | longer)
    assert project.result("auth")["audit_entries"] == 3


def test_the_tail_says_when_it_is_too_short(project):
    project.campaign("c", header=MARCH)
    log(project, "audit", {}, *[{"timestamp": "2026-05-01T00:00:00Z", "target": "x" * 900}] * 200)
    result = project.result("c")
    assert result["audit_entries"] == 0
    assert any("do not reach back" in notice for notice in result["notices"])
    for width in ("201", "all"):
        result = project.result("c", "--audit-lines", width)
        assert result["audit_entries"] == 1
        assert not any("reach back" in notice for notice in result["notices"])


def test_broken_lines_are_counted_and_passed_over(project):
    project.campaign("c", header=MARCH)
    lines = '[1]\n{"timestamp": "2026-03-10T08:00:00+02:00"}\n{"timestamp": {}}\n{"torn'
    project.write(".planning/telemetry/audit.jsonl", lines)
    result = project.result("c")
    assert result["audit_entries"] == 1
    assert any("2 of the lines read" in notice for notice in result["notices"])


def test_trips_and_repeated_blocks_are_findings(project):
    project.campaign("c", header=MARCH)
    block = {"hook": "protect-files", "action": "blocked", "detail": "Read /home/someone/.env"}
    log(project, "hook-timing", TRIP, TRIP | {"metric": "count"})
    log(project, "hook-errors", block, block, block | {"detail": "Once only"})
    log(project, "audit", {"event": "subagent-abnormal-stop", "status": "unknown"})
    assert names(project) == [
        "The circuit breaker tripped",
        "Repeatedly blocked by protect-files: Read [redacted]/.env",
    ]
    evidence = project.result("c")["antipatterns"][0]["evidence"]
    assert [sorted(each) for each in evidence] == [["path", "quote", "timestamp"]]


def test_telemetry_that_could_be_another_campaigns_is_no_finding(project):
    project.campaign("c", header=MARCH)
    project.campaign("other", header="Status: active\nStarted: 2026-03-01")
    log(project, "hook-timing", TRIP)
    assert names(project) == []
    assert "could belong to another campaign" in project.learn("c").err


def test_a_reverted_commit_is_a_failure_and_an_outcome(project):
    project.campaign("c", "## Decisions\n- Cache the price list in Redis.", header=MARCH)
    project.commit("Start", date="2026-01-01T00:00:00Z")
    project.commit("Cache price list in Redis", {"cache.py": "x = 1\n"})
    project.git("revert", "--no-edit", "HEAD")
    result = project.result("c")
    [failure] = result["antipatterns"]
    assert failure["name"] == "Reverted: Cache price list in Redis"
    assert failure["evidence"][0]["commit"] == project.git("rev-parse", "HEAD")
    assert result["decisions"][0]["outcome"] == "reverted"
    project.git("revert", "--no-edit", "HEAD")
    assert names(project) == []


def test_a_commit_has_one_owner(project):
    project.commit("Start", date="2026-01-01T00:00:00Z")
    cited = project.commit("Names beta-work but is cited elsewhere", {"beta/a.py": "1"})
    project.commit("Part of beta-work", {"alpha/a.py": "1"})
    project.commit("In alpha's scope", {"alpha/b.py": "1"})
    project.commit("In both scopes", {"alpha/c.py": "1", "beta/c.py": "1"})
    project.commit("Too late", {"alpha/d.py": "1"}, date="2026-06-01T00:00:00Z")
    project.campaign("alpha-work", f"## Claimed Scope\n- alpha/\n## Notes\nDone in {cited}.", MARCH)
    project.campaign("beta-work", "## Claimed Scope\n- `beta/**/*.{py,pyi}`", MARCH)
    assert [project.result(slug)["commits"] for slug in ("alpha-work", "beta-work")] == [2, 1]


def test_an_empty_repository_and_inherited_git_variables_do_no_harm(project, monkeypatch):
    project.campaign("c", header=MARCH)
    project.git("init", "-q")
    assert not any("history" in notice for notice in project.result("c")["notices"])
    project.commit("During")
    monkeypatch.setenv("GIT_DIR", "/nowhere")
    assert project.result("c")["commits"] == 1


def test_only_a_months_name_makes_a_date():
    assert first_date("12 decisions 2026, or 3 markers 2026") is None
    for month in ("Sept.", "September", "septembre", "septiembre"):
        assert f"{first_date(f'12 {month} 2026').first:%F}" == "2026-09-12"


def test_a_very_frequent_setback_is_kept_once(project, monkeypatch):
    monkeypatch.setattr("analyzer.campaigns.telemetry._MOST_EVENTS", 6000)
    kept = ".planning/knowledge/telemetry.jsonl"
    project.campaign("c", header=MARCH)
    log(project, "hook-errors", *[{"hook": "guard", "action": "blocked"}] * 5200)
    project.learn()
    assert json.loads(project.read(kept))["times"] == 5000
    project.edit(kept, "5000", "5200")
    done = project.learn("--json")
    [failure] = done.json["campaigns"][0]["antipatterns"]
    assert "Logged 5000 times" in failure["failure_mode"] and "skipped" not in done.err
    assert project.read(kept).count("\n") == 1
