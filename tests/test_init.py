import json
import shutil

from analyzer.agent.agents import AGENTS

INCIDENT = """\
    # Postmortem: The queue filled the disk

    ## Impact

    Uploads failed for an hour.

    ## Root cause

    Finished jobs were never deleted from the spool folder.

    ## Resolution

    Delete each job's spool file when the job ends.
    """
KNOWLEDGE = """\
    # Anti-patterns: Search

    > Campaign: search

    ## Failed Patterns

    ### 1. Reindexing at start-up
    - **Failure mode:** Each deploy took the search down.
    - **How to avoid:** Reindex in a job.
    """


def test_init_does_every_step_and_a_second_run_changes_nothing(demo, tmp_path):
    demo.write("CLAUDE.md", "# Notes\n"), demo.write("AGENTS.md", "# Notes\n")
    for copy in ("search", "search-again"):
        demo.write(
            f".planning/knowledge/{copy}-antipatterns.md", KNOWLEDGE + "\n    ### 2. " + copy
        )
    demo.harness(
        {"name": "no-eval", "pattern": r"\beval\(", "filePattern": "**/*.py", "message": "No."}
    )
    row = {"ts": "2026-01-02T00:00:00Z", "type": "pitfall", "key": "k", "insight": "Quote the paths", "confidence": 7, "source": "observed"}  # fmt: skip
    demo.write(f"../user/.ba-kit/projects/{demo.root.name}/learnings.jsonl", json.dumps(row))
    done = demo.learn("init", "--yes")
    assert done.code == 0, done.err
    for step in (
        "learn 3 campaigns",
        "import 2 knowledge files",
        "import ~/.ba-kit",
        "repair 1 rule",
    ):
        assert step in done.err
    assert len(done.out.split("\n")) <= 14 and done.out.count("Next: `learn review") == 1
    assert "2× " in done.out and "alembic upgrade" in done.out
    assert {"Quote the paths", "Reindexing at start-up. Reindex in a job."} <= set(
        demo.texts("list", "--limit", 50)
    )
    assert demo.rules[0]["filePattern"].endswith(r"\.py$") and len(demo.rules) > 1
    assert all((demo.root / agent.hooks_file).exists() for agent in AGENTS.values())
    before = demo.snapshot()
    assert demo.learn("init", "--yes").code == 0 and demo.snapshot() == before


def test_with_many_imported_failures_it_has_repeats_checked_before_guards_are_written(demo):
    demo.write("CLAUDE.md", "# Notes\n")
    names = "quota cookie locale cursor favicon webhook sitemap avatar captcha".split()
    entries = "".join(
        f"### A broken {name}\n- **Failure mode:** The {name} broke.\n" for name in names
    )
    demo.write(".planning/knowledge/old-antipatterns.md", f"## Failed Patterns\n{entries}")
    first, second = demo.learn("init", "--yes").out.strip().split("\n")[-2:]
    assert first.startswith("Next: `learn review --repeats --with claude`")
    assert second.startswith("Then: `learn review --unguarded --with claude`")


def test_it_needs_no_planning_folder_no_git_and_no_agent(project):
    shutil.rmtree(project.root / ".planning")
    project.write("docs/postmortems/disk.md", INCIDENT)
    done = project.learn("init", "--yes", "--json").json
    assert (done["totals"]["antipatterns"], done["installed"]) == (1, [])
    assert "learn install" in done["next"] and "filled the disk" in project.texts("list")[0]
    assert not (project.root / ".claude").exists()


def test_nothing_changes_without_a_yes(demo):
    before = demo.snapshot()
    unasked, planned = demo.learn("init"), demo.learn("init", "--dry-run")
    assert (unasked.code, planned.code) == (2, 0) and "--yes" in unasked.err
    assert "learn 3 campaigns" in planned.out
    assert "Nothing was changed" in demo.on_terminal("init", answers=["n"]).err
    assert demo.snapshot() == before
    assert "Read 3 write-ups" in demo.on_terminal("init", answers=["y"]).out


def test_a_step_that_fails_does_not_hold_up_the_others(demo):
    demo.write("CLAUDE.md", "# Notes\n"), demo.write(".claude/harness.json", '{"qualityRules": ')
    done = demo.learn("init", "--yes")
    assert done.code == 1 and "harness.json" in done.err
    assert demo.texts("list") and (demo.root / AGENTS["claude"].hooks_file).exists()
    assert demo.read(".claude/harness.json") == '{"qualityRules": '


def test_an_empty_project_is_told_where_to_start(project):
    done = project.learn("init")
    assert done.code == 0 and "`learn PATH`" in done.out and not project.snapshot()
