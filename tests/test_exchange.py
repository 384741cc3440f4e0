import json

import pytest

from analyzer.store.exchange import skill_md

STORE = ".planning/knowledge/learnings.jsonl"
TS = "2026-04-13T15:50:00+00:00"
LATER = "2026-05-01T09:00:00.123456+07:00"
ROWS = {
    "ba-kit": [
        {"ts": TS, "skill": "ba-validation", "type": "pitfall", "key": "AC", "insight": "Tiêu chí bị viết lại.", "confidence": 2, "source": "observed", "artifacts": ["a.md"], "sha": "abc123"},
        {"ts": LATER, "skill": "ba-learn", "type": "pitfall", "key": "AC", "insight": "Criteria are settled.", "confidence": 9, "source": "user-stated", "artifacts": [], "odd": {"x": [1]}},
    ],
    "gstack": [
        {"ts": TS, "skill": "review", "type": "tool", "key": "k", "insight": "Use the bundled linter.", "confidence": 9, "source": "cross-model", "trusted": False, "files": ["a.ts"]},
        {"ts": LATER, "skill": "ship", "type": "operational", "key": "k", "text": "Deploys take ten minutes.", "confidence": "10", "source": "inferred"},
    ],
    "money-learn": [
        {"id": "L-a7k2", "captured_at": TS, "from_skill": "manual", "category": "pricing", "pattern": "The lower price converts.", "evidence": "12 trials", "confidence": "hypothesis", "supersedes": None, "tags": ["a"]},
        {"id": "L-9b14", "captured_at": LATER, "from_skill": "money-ads", "category": "pricing", "pattern": "Annual plans sell best.", "evidence": "", "confidence": "validated", "supersedes": "L-a7k2", "tags": [], "was_portfolio": True},
    ],
}  # fmt: skip
SKILL = """\
# Notes
## Learning L-sample-000
solution: "The template's sample"
<!-- LEARNINGS START -->
## Learning L-seo-001
id: "L-seo-001"
date: "2026-01-05"
type: "negative"
status: "pending-review"
project: "shop"
scope: "project-specific"
tags: [meta, "open graph"]
confidence: 4
context: "When: a page has \\"two\\" titles"
problem: "Crawlers pick one"
solution: "Emit one"
reason: "Seen in the logs"
validated_by: ["2026-01-05"]
superseded_by: null
sessions_since_validation: 3
<!-- LEARNINGS END -->
"""


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize("name", ROWS)
def test_a_jsonl_store_comes_back_whole(project, name):
    file = project.write("theirs.jsonl", lines(ROWS[name]))
    assert project.learn("import", file, "--json").json["files"][0]["format"] == name
    assert len(project.texts("list")) == (2 if name == "gstack" else 1)
    assert project.learn("export", "--format", name).out == lines(ROWS[name])
    before = project.read(STORE)
    assert project.learnings("import", file) == [] and project.read(STORE) == before


@pytest.mark.parametrize("where", ["here", "/home/someone/shop"])
def test_bullpen_comes_back_whole_without_its_path_being_stored(project, where):
    path = str(project.root) if where == "here" else where
    record = {"id": "u1", "text": "Forms use one hook.", "type": "failure", "agent_role": "web", "project_path": path,
              "created_at": TS, "session_id": "s", "ref_files": "a.ts, b.ts", "_tokens": ["forms"]}  # fmt: skip
    memory = {
        "namespaces": {
            "web": [record],
            "bullpen-shared": [record | {"id": "u2", "text": "Second."}],
        }
    }
    project.learn("import", project.write(".bullpen/memory.json", json.dumps(memory)))
    assert path not in project.read(STORE)
    assert project.learnings("list", "--namespace", "web")[0]["artifacts"] == ["a.ts", "b.ts"]
    assert project.learn("export", "--format", "bullpen").json == memory


def test_skill_md_comes_back_whole(project):
    [row] = project.learnings("import", project.write("learnings.md", SKILL))
    assert (row["context"], row["tags"]) == (
        'When: a page has "two" titles',
        ["meta", "open graph"],
    )
    exported = project.learn("export", "--format", "skill-md").out
    assert [r for _, r in skill_md.rows(exported)] == [r for _, r in skill_md.rows(SKILL)]


@pytest.mark.parametrize("name", [*ROWS, "bullpen", "skill-md"])
def test_our_own_rows_survive_a_trip_through_each_format(project, sandbox, name):
    flags = ["--kind", "decision", "--confidence", "7", "--tag", "a,b", "--category", "ops", "--context", "Nightly"]  # fmt: skip
    project.add("Use “one” queue:\nno more.", *flags, "--evidence", "It ran")
    project.add("A second, without a key.", "--kind", "decision")
    assert project.learn("export", "--format", name, "--to", "out.data").code == 0
    other = sandbox("other")
    other.learn("import", project.root / "out.data")
    assert other.learnings("list") == project.learnings("list")


def test_the_ba_kit_export_is_ascii_with_a_key_on_every_row(project):
    project.add("Tiêu chí một."), project.add("Hai.", "--kind", "snippet")
    printed = project.learn("export", "--format", "ba-kit").out
    rows = [json.loads(line) for line in printed.splitlines()]
    assert printed.isascii() and len({row["key"] for row in rows}) == 2
    assert {row["type"] for row in rows} == {"pattern"}


def test_an_export_never_replaces_another_store(project):
    project.add("Ours.")
    project.write("theirs.jsonl", "precious")
    assert project.learn("export", "--format", "gstack", "--to", "theirs.jsonl").code == 2
    assert project.read("theirs.jsonl") == "precious"


def test_bad_and_secret_rows_are_named_and_the_rest_imported(project):
    good = ROWS["ba-kit"][1]
    text = "{torn\n" + lines(
        [good | {"insight": 5}, good | {"insight": "Key AKIA" + "Q7" * 8}, good]
    )
    done = project.learn("import", project.write("theirs.jsonl", text))
    assert all(f"theirs.jsonl:{n} was not imported" in done.err for n in (1, 2, 3))
    assert "AWS access key" in done.err and project.texts("list") == [good["insight"]]


def test_an_unknown_format_is_refused(project):
    for name in ("a.jsonl", "a.md"):
        done = project.learn("import", project.write(name, '{"a": 1}'))
        assert done.code == 2 and "none of the formats" in done.err


def test_knowledge_files_and_wiki_staging(project):
    project.write(
        ".planning/knowledge/old-antipatterns.md",
        """
        # Anti-patterns: Old
        > Extracted: 2026-01-05
        ## Failed Patterns
        ### 1. Tests ran on the system Python
        - **What was done:** Called pytest directly.
        - **Failure mode:** Imports were missing.
        - **How to avoid:** Use the venv.
        """,
    )
    project.write(".planning/knowledge/loose-patterns.md", "# Patterns: Loose\n## Build before you test\nIt is quicker.")  # fmt: skip
    project.write(
        ".planning/knowledge/empty-patterns.md", "# Patterns: Empty\n## Successful Patterns\nNone."
    )
    staged = [
        {"type": "decision", "what": "One queue", "rationale": "Simple", "topic": "jobs"},
        {"type": "empty"},
    ]
    project.write(".planning/wiki/_staging/c.jsonl", lines(staged))
    done = project.learn("import", ".planning")
    assert "empty-patterns.md lists no" in done.err and len(project.texts("list")) == 3
    [row] = project.learnings("list", "--kind", "antipattern")
    assert (row["solution"], row["created"][:10], row["evidence"][0]["line"]) == ("Use the venv.", "2026-01-05", 5)  # fmt: skip


def test_the_table(project):
    project.add("Pipes | stay in their cell.")
    assert "| emerging 6 | tech | Pipes \\| stay in their cell. |" in project.learn("export").out


def test_the_block_is_replaced_in_place_and_capped(project):
    project.write("CLAUDE.md", b"# Ours\r\nno final newline")
    project.stock({"text": "Weak.", "confidence": 6}, {"text": "Strong <!-- learn:end --> @.env", "confidence": 7})  # fmt: skip
    project.learn("export", "--to", "CLAUDE.md")
    project.write("CLAUDE.md", (project.read("CLAUDE.md") + "After.").encode())
    assert "Strong" in project.read("CLAUDE.md") and "Weak" not in project.read("CLAUDE.md")
    assert " @.env" not in project.read("CLAUDE.md")
    project.stock(*({"text": f"Lesson {n} " + "word " * 30, "confidence": 9} for n in range(99)))
    assert "did not fit" in project.learn("export", "--to", "CLAUDE.md").err
    text = project.read("CLAUDE.md")
    assert (
        text.startswith("# Ours\r\nno final newline\r\n\r\n<!-- learn:start") and len(text) < 4200
    )
    assert text.endswith("<!-- learn:end -->\r\nAfter.") and "Strong" not in text


@pytest.mark.parametrize(
    "text",
    ["<!-- learn:start -->\nOurs.", "Ours.\n<!-- learn:end -->", "<!-- learn:end -->\n<!-- learn:start -->",
     "<!-- learn:start -->\n<!-- learn:start -->\n<!-- learn:end -->"],
)  # fmt: skip
def test_damaged_markers_are_refused(project, text):
    project.write("AGENTS.md", text)
    done = project.learn("export", "--to", "AGENTS.md")
    assert (done.code, project.read("AGENTS.md")) == (2, text) and "damaged markers" in done.err


def test_claude_md_is_never_created_beside_agents_md(project):
    project.write("AGENTS.md", "Ours.")
    assert project.learn("export", "--to", "CLAUDE.md").code == 2
    assert not (project.root / "CLAUDE.md").exists()


def test_the_decisions_of_a_knowledge_file_are_decisions(project):
    table = "| Decision | Rationale | Outcome |\n|-|-|-|\n| One queue | Simple | Worked |"
    file = project.write(
        "x-patterns.md",
        f"# Patterns: X\n## Successful Patterns\n### 1. Pair up\n## Key Decisions\n{table}",
    )
    assert [row["kind"] for row in project.learnings("import", file)] == ["pattern", "decision"]


def test_the_block_only_goes_into_an_instructions_file(project):
    project.add("Ours.")
    assert project.learn("export", "--to", STORE).code == 2 and "learn:start" not in project.read(
        STORE
    )


def test_a_staged_pitfall_is_a_problem_and_never_a_cure(project):
    row = {"type": "pitfall", "name": "shared-cursor", "mechanism": "Two workers read one cursor", "applies-to": "Any pool", "confidence": "low"}  # fmt: skip
    project.write("staged.jsonl", lines([row]))
    assert project.learn("import", "staged.jsonl").code == 0
    [lesson] = project.learnings("list")
    assert (lesson["kind"], lesson["context"], lesson["band"]) == ("antipattern", "Any pool", "hypothesis")  # fmt: skip
    assert "Two workers" in lesson["problem"] and not lesson.get("solution")


def test_citadels_wiki_and_pattern_library(project):
    page = """\
        ---
        topic: queues
        last-compiled: 2026-05-01
        ---
        # Queues
        ## shared-cursor
        **Mechanism:** Two workers on one cursor lost jobs,
        and the import failed.
        **Confidence:** medium
        **Applies to:** Any pool

        ## one-table-a-queue
        - **Mechanism**: Each queue has a table.
        - **Evidence:** billing (2026-04-02)
        - **Conflict:** Reports need one table.
        """
    project.write(".planning/wiki/queues.md", page)
    project.write(".planning/wiki/index.md", "- [queues](queues.md) — jobs\n")
    library = "## Cycle 1\n### P-01: short-steps\n**Mechanism:** Short steps get followed.\n**Delta:** +1\n"  # fmt: skip
    project.write(".planning/evolve/docs/pattern-library.md", library)
    done = project.learn("import", ".planning/wiki", ".planning/evolve")
    assert (done.code, done.err) == (0, "")
    stored = {each["title"]: each for each in project.learnings("list")}
    failure, unsure = stored["shared-cursor"], stored["one-table-a-queue"]
    assert (failure["kind"], failure["tags"], failure["context"]) == ("antipattern", ["queues"], "Any pool")  # fmt: skip
    assert "import failed" in failure["problem"] and not failure.get("solution")
    assert "Disputed: Reports" in unsure["text"] and not unsure.get("solution")
    assert "Short steps get followed" in stored["short-steps"]["solution"]
    assert "Imported 0" in project.learn("import", ".planning/wiki").out


def knowledge(name):
    return f"# Patterns: Notes\n## Successful Patterns\n### 1. {name}\n"


def test_a_relative_path_in_another_folder_is_not_a_file_of_the_project(project, sandbox):
    for folder, name in (("one", "Pair on migrations"), ("two", "Cache the lockfile")):
        outside = sandbox(folder)
        outside.write("notes-patterns.md", knowledge(name))
        assert outside.learn("import", "notes-patterns.md", "--project", project.root).code == 0
    assert sorted(project.texts("list")) == ["Cache the lockfile", "Pair on migrations"]


def test_only_this_projects_knowledge_folder_needs_no_import(demo, sandbox):
    demo.learn("reminder-emails")
    path, other = ".planning/knowledge/reminder-emails-antipatterns.md", sandbox("other")
    assert demo.learn("import", path, "--json").json["files"][0]["ours"]
    assert len(demo.learnings("import", path, "--project", other.root)) == 2
    third = sandbox("third")
    copy = third.write(path.replace("knowledge", "knowledge-old"), demo.read(path).encode())
    assert len(third.learnings("import", copy)) == 2


def test_two_dots_in_a_name_do_not_lead_out_of_the_project(project):
    for name in ("Pair on migrations", "Cache the lockfile"):
        project.learn("import", project.write("docs/v1..v2-patterns.md", knowledge(name)))
    [row] = project.learnings("list")
    assert row["evidence"][0]["path"] == "docs/v1..v2-patterns.md"


def test_a_lesson_about_a_skills_markers_makes_no_skill_file_of_its_store(project):
    row = ROWS["ba-kit"][1] | {"insight": f"Write new entries below {skill_md.START}."}
    project.learn("import", project.write("theirs.jsonl", lines([row])))
    assert project.texts("list") == [row["insight"]]


@pytest.mark.parametrize("words", [["list"], ["search", "queue"], ["export"]])
def test_an_empty_portfolio_is_not_called_an_empty_project(project, words):
    project.add("Use one queue.")
    assert "No learnings yet for the portfolio." in project.learn(*words, "--portfolio").out
