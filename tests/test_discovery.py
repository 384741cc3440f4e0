"""Which files are write-ups, what they are called, and what a batch of them prints."""

import shutil
import subprocess
import sys

import pytest

from analyzer.campaigns.places import place_of

INCIDENT = "# {}\n## Root cause\nThe disk filled.\n## Fix\nRotate the logs daily.\n"
RETRO = "# Sprint\n## What went well\n- Pairing.\n## What went wrong\n- Stand-ups ran long.\n"
CAMPAIGN = "# Campaign: c\nStatus: completed\n## Decision Log\n- Use {}.\n"


def read(done):
    return {path: each["slug"] for each in done.json["campaigns"] for path in each["sources"]}


@pytest.mark.parametrize(
    ("path", "sources", "may"),
    [
        (".planning/postmortems/postmortem-template-2026-01-01.md", [], True),
        (".planning/phases/01-a/01-01-SUMMARY.md", [], True),
        ("docs/ops/Incident-Reports/2026/disk.md", [], True),
        ("docs/incidents/2026-01-05-disk/README.md", [], True),
        ("docs/solutions/ui-bugs/broken-email-template.md", [], True),
        ("LESSONS_LEARNED.md", [], True),
        ("team/notes/disk.md", ["./team/"], True),
        ("api/docs/rca/disk.md", ["**/rca/*.md"], True),
        ("teams/disk.md", ["team"], False),
        ("team/README.md", ["team"], False),
        (".planning/phases/01-a/01-01-PLAN.md", [], False),
        (".planning/research/SUMMARY.md", [], False),
        (".planning/knowledge/postmortem-patterns.md", ["."], False),
        ("docs/incidents/0000-postmortem-template.md", [], False),
        ("docs/incidents/templates/major.md", [], False),
        ("docs/incidents/graph.png", [], False),
        ("docs/architecture.md", [], False),
        ("node_modules/x/docs/postmortems/a.md", [], False),
    ],
)
def test_which_paths_may_be_write_ups(path, sources, may):
    assert bool(place_of(path, sources)) is may


def test_asking_about_a_path_and_reading_utf8_import_nothing_heavy():
    code = (
        "import sys, analyzer.campaigns.places; ours = [m for m in sys.modules if 'analyzer.' in m];"
        "from analyzer.base.encoding import decode; decode('é'.encode(), 'f');"
        "print(ours, 'chardet' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == "['analyzer.campaigns', 'analyzer.campaigns.places'] False\n"


def test_ordinary_documents_are_passed_over(project):
    project.write("docs/incidents/disk.md", INCIDENT.format("Full disk"))
    for path, text in {
        "docs/incidents/README.md": INCIDENT.format("Incidents"),
        "docs/incidents/new.md": INCIDENT.format("Postmortem: [Incident title]"),
        "docs/incidents/writing.md": INCIDENT.format("How to write a postmortem"),
        "docs/incidents/severities.md": "# Severities\n## Overview\nThere are three.",
        "docs/setup.md": INCIDENT.format("Setup"),
        "docs/lessons/01-loops.md": "# Loops\n- Use `for` to repeat.",
        "reports/coverage.md": "# Coverage 2026-01-05\n## Summary\nThree tests failed.",
        "reports/dump.md": b"\0\1" * 99,
        ".learnings/ERRORS.md": "# Errors\n\nCommand failures.\n\n---\n",
    }.items():
        project.write(path, text)
    done = project.learn("--all", "--json")
    assert (done.code, list(read(done))) == (0, ["docs/incidents/disk.md"])
    refused = project.learn("docs/incidents/README.md")
    assert refused.code == 2 and "not a write-up" in refused.err


def test_a_project_without_planning(project):
    shutil.rmtree(project.root / ".planning")
    project.write("docs/retros/2026-01-09.md", RETRO)
    project.write("docs/incidents/20260105-disk.md", INCIDENT.format("Full disk"))
    done = project.learn()
    assert (done.code, done.err) == (0, "")
    assert "Sources: retrospective docs/retros/2026-01-09.md\n" in done.out
    written = project.read(".planning/knowledge/docs-retros-2026-01-09-patterns.md")
    assert "> Source: `docs/retros/2026-01-09.md`" in written and "ampaign" not in written
    project.learn("--all")
    before = project.snapshot()
    assert project.learn("--all").code == 0 and project.snapshot() == before
    assert project.texts("search", "rotate") == ["Full disk. Rotate the logs daily."]


def test_sources_in_the_config(project):
    project.write("team/a.md", INCIDENT.format("Full disk"))
    project.write("team/b.md", RETRO)
    project.write("team/c.md", "# Onboarding\n## Next steps\n- Get a laptop.")
    assert read(project.learn("--all", "--json")) == {}
    project.write(".planning/learn.yaml", "sources: [team, gone/*.md]")
    done = project.learn("--all", "--json")
    assert sorted(read(done)) == ["team/a.md", "team/b.md"]
    assert "no file matches `gone/*.md`" in done.err
    project.write(".planning/learn.yaml", "sources: [../other]")
    refused = project.learn("--all")
    assert refused.code == 2 and "../other leads outside the project" in refused.err


def test_a_folder_is_a_target(project):
    project.write("team/2026/a.md", INCIDENT.format("Full disk"))
    project.write("team/guide.md", "# Guide\nBe kind.")
    project.write("docs/retros/1.md", RETRO)
    project.write("src/notes.md", "# Notes\nNone.")
    for target in ("team", "team/", project.root / "team/2026"):
        assert list(read(project.learn(target, "--json", "--dry-run"))) == ["team/2026/a.md"]
    assert len(read(project.learn(".", "--json", "--dry-run"))) == 2
    empty = project.learn("src")
    assert empty.code == 2 and "src holds no finished write-up" in empty.err


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        ("docs/postmortems/x.md", "docs/incidents/x.md", INCIDENT),
        ("docs/incidents/a/b-c.md", "docs/incidents/a-b/c.md", INCIDENT),
        (".planning/campaigns/2026/x.md", ".planning/campaigns/x.md", CAMPAIGN),
        ("b/x.md", "a/x.md", CAMPAIGN),
        ("b/postmortem-x.md", "a/postmortem-x.md", "# P\n## What Broke\n- The {} failed."),
        (".planning/postmortems/b/x.md", ".planning/postmortems/a/x.md", "# P\n## What Broke\n- The {} failed."),
    ],
)  # fmt: skip
def test_namesakes_are_two_sources_with_stable_slugs(project, first, second, text):
    project.write(first, text.format("walrus"))
    before = project.result(first)
    project.write(second, text.format("penguin"))
    later = project.result(second)
    assert later["slug"] != before["slug"]
    both = project.learn(first, second, "--json")
    assert read(both) == {first: before["slug"], second: later["slug"]}
    for result, word in ((before, "walrus"), (later, "penguin")):
        assert word in "".join(map(project.read, result["files"]))
        assert project.texts("search", word)


def test_the_date_comes_from_the_name_only_if_the_text_has_none(project):
    project.write("docs/incidents/2026-03-01-a.md", INCIDENT.format("A\n\n**Date:** 5 Jan 2026"))
    project.write("docs/incidents/b-20260201.md", INCIDENT.format("B"))
    project.write("docs/incidents/c.md", INCIDENT.format("C\n\n- 日期：2026年1月20日"))
    assert [slug.split("-")[2] for slug in read(project.learn("--all", "--json")).values()] == ["2026", "c", "b"]  # fmt: skip


def test_a_write_up_takes_no_telemetry_from_a_campaign(project):
    project.campaign("c", header="Status: completed\nStarted: 2026-03-01\nCompleted: 2026-03-09")
    project.write("docs/retros/1.md", RETRO)
    trip = '{"timestamp": "2026-03-05T10:00:00Z", "hook": "circuit-breaker", "metric": "trips"}\n'
    project.write(".planning/telemetry/hook-timing.jsonl", trip)
    assert project.result("c")["antipatterns"][0]["name"] == "The circuit breaker tripped"


def test_a_batch_ends_with_totals_and_says_a_notice_once(project):
    for slug in "abcde":
        project.campaign(slug, "## Decisions\n- Use tabs.\n## Musings\n" + "Much was said. " * 40)
        project.write(f".planning/knowledge/{slug}-patterns.md", "# Ours\n")
    done = project.learn("--all")
    assert done.out.split("\n\n")[-1].split("\n")[:3] == [
        "=== Total: 5 write-ups ===",
        "Read: 5 campaigns",
        "Extracted: 0 patterns | 0 anti-patterns | 5 decisions | 0 follow-ups",
    ]
    assert done.out.count("Next:") == 1 and "--force" not in done.err
    for said in ("Postmortem not found", "went unread", "5 files in .planning/knowledge"):
        assert done.err.count(said) == 1
    assert project.learn("--all", "--json").json["totals"]["decisions"] == 5
    assert "--force" in project.learn("a").err


def test_an_encoding_that_is_not_utf8_is_named(project):
    project.write("docs/incidents/a.md", INCIDENT.format("Café “down”").encode("cp1252"))
    result = project.result()
    assert result["antipatterns"][0]["name"] == "Café “down”"
    assert result["notices"] == ["docs/incidents/a.md is not UTF-8, and was read as Windows-1252."]
