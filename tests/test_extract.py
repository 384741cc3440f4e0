import re

import pytest


def found(project, kind, body, **campaign):
    project.campaign("c", body, **campaign)
    return project.result("c")[kind]


@pytest.mark.parametrize(
    "log",
    [
        "- 2026-03-09: Use SQLite. Reason: it needs no server",
        "- 2026-03-09T10:00Z: Use SQLite\n  Reason: it needs no server",
        "- Use SQLite — it needs no server",
        "- Use SQLite -- it needs no server",
        "- Use SQLite; it needs no server",
        "- Use SQLite because it\n  needs no server",
        "- Use SQLite (it needs no server)",
        "1. **Use SQLite** — it needs no server",
        "**2026-03-09** — **Use SQLite.** it needs no server",
        "- **2026-03-09: Use SQLite.** Reason: it needs no server",
        "| Decision | Reason |\n|---|---|\n| Use SQLite | it needs no server |",
        "| # | Date | Decision | Why |\n|-|-|-|-|\n| 1 | 2026-03-09 | Use SQLite | it needs no server |",
        "| Use SQLite | it needs no server |",
        "### Use SQLite\n\n**Rationale:** it needs no server",
        "### 2026-03-09\n\n- Use SQLite\n  - Reason: it needs no server",
    ],
)
def test_decision_dialects(project, log):
    [decision] = found(project, "decisions", f"## Decision Log\n\n{log}\n")
    assert decision["decision"].rstrip(".") == "Use SQLite"
    assert decision["rationale"].rstrip(".") == "it needs no server"


@pytest.mark.parametrize(
    "heading",
    ["Decisions", "Design decisions", "3. ARCHITECTURE DECISIONS", "🧭 Deviations from spec"],
)
def test_decision_headings(project, heading):
    [decision] = found(project, "decisions", f"## {heading}\n\n- Keep one queue.\n")
    assert (decision["origin"], decision["rationale"]) == ("extracted", None)


def test_what_is_no_decision(project):
    body = """
        ## Decision Log
        <!--
        - 2026-01-01: Sample. Reason: the template's.
        -->
        (empty)
        - 2026-03-09: Direction check: aligned.
        - 2026-03-09: Phase 2 validator passed.
        ```sh
        # Decisions
        - not one
        ```
    """
    assert found(project, "decisions", body) == []


def test_pipes_in_cells(project):
    body = "## Decisions\n| Decision | Reason |\n|-|-|\n| Use `a | b` | x \\| y is clearer |"
    [decision] = found(project, "decisions", body)
    assert (decision["decision"], decision["rationale"]) == ("Use `a | b`", "x | y is clearer")


def test_outcomes_follow_the_phases_and_are_never_guessed(project):
    body = """
        ## Phases
        1. [complete] Schema
        2. [failed] Import
        3. [pending] Cleanup
        ## Decision Log
        - Phase 1 uses one table.
        - Phase 2 uses a bulk insert.
        - Phase 3 keeps the old names.
        - Deferred sharding.
        - Use tabs.
    """
    outcomes = [each["outcome"] for each in found(project, "decisions", body)]
    assert outcomes == ["completed", "rework", None, "deferred", None]


@pytest.mark.parametrize(
    "phases",
    [
        "## Phases\n| # | Status | Phase |\n|-|-|-|\n| 1 | done (commit 2678e49) | Schema |\n"
        "| 2 | deferred | Import |",
        "## Phases\n| Phase | Title | Status |\n|-|-|-|\n| 1 | Schema | already existed |\n"
        "| 2 | Import | skipped |",
        "## Phases\n1. [complete] Schema\n2. [skipped] Import",
        "## Phases\n### Phase 1: Schema\n**Status:** completed\n### Phase 2 — Import (deferred)",
        "## Phase End Conditions\n| Phase | Title | Status |\n|-|-|-|\n| 1 | Schema | complete |\n"
        "| 2 | Import | deferred |",
    ],
)
def test_without_a_log_decisions_are_inferred_from_phases(project, phases):
    decisions = found(project, "decisions", phases)
    assert [(d["decision"], d["outcome"], d["origin"]) for d in decisions] == [
        ("Schema", "completed", "derived"),
        ("Import", "deferred", "derived"),
    ]
    assert "inferred from phase descriptions" in project.learn("c").out
    assert "inferred from phase descriptions" in project.read(".planning/knowledge/c-patterns.md")


@pytest.mark.parametrize(
    ("phases", "patterns"),
    [
        ("1. [complete] A\n2. [complete] B\n3. [complete] C\n## Notes\nNo rework, 0 reverts.", 1),
        ("1. [complete] A", 0),
        ("1. [complete] A\n2. [pending] B", 0),
        ("1. [complete] A\n2. [complete] B\n## Notes\nThe cache change was reverted.", 0),
    ],
)
def test_a_clean_plan_is_one_derived_pattern(project, phases, patterns):
    origins = [each["origin"] for each in found(project, "patterns", f"## Phases\n{phases}")]
    assert origins == ["derived"] * patterns


def test_what_broke_fills_every_field(demo):
    failure = demo.result()["antipatterns"][1]
    assert failure["name"] == "`alembic upgrade` hung on a lock held by the worker"
    assert failure["what_was_done"] == "Deployed Phase 1 while the worker was running."
    assert failure["failure_mode"].endswith("hung waiting for a table lock. Cost: 15 minutes.")
    assert failure["avoidance"].startswith("Stop the worker before migrating")
    assert [each["line"] for each in failure["evidence"]] == [15, 17]


def test_one_incident_in_several_sections_is_one_finding(demo):
    failures = demo.result()["antipatterns"]
    assert len(failures) == 2
    quotes = " ".join(each["quote"] for each in failures[0]["evidence"])
    assert "Queue-age alert |" in quotes and "complete (after rework)" in quotes


def test_two_listed_incidents_stay_two_however_alike(project):
    body = "## Bugs fixed\n- The CSV export dropped the header row.\n- The CSV export dropped the last row."
    assert len(found(project, "antipatterns", body)) == 2


def test_a_mixed_patterns_list_is_sorted_item_by_item(project):
    project.campaign("c")
    project.postmortem(
        "c",
        """
        ## Patterns
        - **Small commits paid off when the build broke.** We found the cause in a minute.
        - **Fixture drift is recurring friction.** Three phases lost time to it.
        - **Contract tests first.** No rework followed.
        """,
    )
    result = project.result("c")
    assert [each["name"] for each in result["antipatterns"]] == [
        "Fixture drift is recurring friction"
    ]
    assert [each["applicability"] for each in result["patterns"]] == ["the build broke", None]


@pytest.mark.parametrize(
    ("section", "line", "is_failure"),
    [
        ("Decision Log", "Switched to polling. Reason: the socket hung under load.", True),
        (
            "Feature Ledger",
            "Export: the first version crashed on empty input. Added a guard.",
            True,
        ),
        ("Circuit Breakers", "Tripped in phase 2: three failed builds in a row.", True),
        ("Circuit Breakers", "Three failed builds in a row", False),
        ("Circuit Breakers", "Never tripped.", False),
        ("Decision Log", "Use a pool, which avoids a crash under load.", False),
        ("Decision Log", "Retry once if the upload failed.", False),
        ("Feature Ledger", "Shipped with no bugs, 0 reverts and no rework cycles.", False),
        ("Feature Ledger", "Each phase is revertable. Regression tests pass.", False),
        ("Feature Ledger", "Added the `failed` state.", False),
        ("What Broke", "Nothing broke in this campaign.", False),
        ("Numbers", "Rework cycles: 1 (the parser lost its last token)", True),
        ("Numbers", "Rework cycles: 0 (none needed)", False),
    ],
)
def test_failures_told_in_passing(project, section, line, is_failure):
    assert len(found(project, "antipatterns", f"## {section}\n\n- {line}")) == is_failure


def test_a_log_entry_gives_its_remedy_as_the_avoidance(project):
    body = "## Decision Log\n- Switched to polling. Reason: the socket hung under load."
    [failure] = found(project, "antipatterns", body)
    assert failure["name"] == "The socket hung under load"
    assert (failure["avoidance"], failure["what_was_done"]) == ("Switched to polling.", None)


def test_a_long_passage_is_quoted_where_it_tells_the_failure(project):
    body = f"## Notes\n- {'The module gained one more helper. ' * 20}The linker crashed on arm."
    [failure] = found(project, "antipatterns", body)
    assert re.fullmatch(
        r"The module .*… The linker crashed on arm\.", failure["evidence"][0]["quote"]
    )


def test_follow_ups(project):
    body = """
        ## Review Queue
        - [x] Approve the copy.
        - [ ] Check the footer.
        ## Continuation State
        Campaign complete.
        The load test was not run.
        - next: none
        ## Open Threads
        - Split the router.
    """
    texts = [each["text"] for each in found(project, "follow_ups", body)]
    assert texts == ["Check the footer.", "The load test was not run.", "Split the router."]


def test_names_are_cut_between_clauses_or_words(project):
    words = "The exporter " + "internationalisation " * 12
    clause = (
        "The importer dropped rows of the ledger, because " + "the long explanation goes on " * 6
    )
    names = [
        each["name"] for each in found(project, "antipatterns", f"## Bugs\n- {words}\n- {clause}")
    ]
    assert names[0].endswith("internationalisation…") and len(names[0]) <= 101
    assert names[1] == "The importer dropped rows of the ledger"


def test_ids_hold_when_lines_move(demo):
    before = demo.result()
    demo.edit(before["postmortems"][0], "## What Broke", "## Summary\n\nText.\n\n## What Broke")
    after = demo.result()
    assert [f["id"] for f in after["antipatterns"]] == [f["id"] for f in before["antipatterns"]]
    assert after["antipatterns"][0]["evidence"][0]["line"] == 13


def test_every_quote_starts_on_its_line(demo):
    results = demo.learn("--all", "--json").json["campaigns"]
    kinds = ("patterns", "antipatterns", "decisions", "follow_ups")
    evidence = [e for result in results for k in kinds for f in result[k] for e in f["evidence"]]
    assert len(evidence) > 20
    for each in evidence:
        line = demo.read(each["path"]).split("\n")[each["line"] - 1]
        assert each["quote"][:20] in line


@pytest.mark.parametrize(
    "secret",
    [
        "AKIA" + "Q7" * 8,
        "ghp_" + "a1" * 18,
        "sk-" + "Zx9" * 10,
        "/home/someone",
        "C:\\Users\\someone",
        "postgres://app:hunter2go@db",
        "DB_PASS=Tr0ub4dor3",
        "mysql -u root -pTr0ub4dor3",
        "curl -u admin:Tr0ub4dor3",
        "API_KEY=" + "f00d" * 6,
    ],
)
def test_secrets_and_home_paths_are_redacted_everywhere(project, secret):
    project.incident(f"The deploy printed `{secret}` twice.", title=f"Leaked {secret} in a log")
    printed = project.learn("--json").out
    written = b"".join(data for path, data in project.snapshot().items() if "knowledge" in path)
    assert "[redacted]" in printed
    assert secret[-8:].removesuffix("@db") not in printed + written.decode()


def test_a_team_maps_its_own_headings(project):
    project.campaign("c", "## Festlegungen\n- SQLite verwenden, weil es keinen Server braucht.")
    assert "c.md:5: section not recognised: Festlegungen" in project.learn("--unknown-sections").err
    project.write(".planning/learn.yaml", "sections:\n  decisions: [Festlegungen]\n")
    [decision] = project.result()["decisions"]
    assert decision["rationale"] == "es keinen Server braucht."


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("sections: [a", "is not valid YAML"),
        ("sections:\n  decision: [A]", "has no `decision`"),
        ("sections:\n  decisions: A", "sections.decisions"),
        ("a: &x [1]\nb: *x", "alias"),
    ],
)
def test_a_bad_config_names_its_fault(project, config, cause):
    project.write(".planning/learn.yaml", config)
    done = project.learn()
    assert done.code == 2
    assert ".planning/learn.yaml" in done.err and cause in done.err


def test_a_title_may_read_like_a_phase(project):
    project.write(
        ".planning/campaigns/c.md",
        "# Phase 2: Payments\nStatus: completed\n## Decisions\n- Use cents.",
    )
    assert [each["decision"] for each in project.result()["decisions"]] == ["Use cents."]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("## Decisions\n- Tokens are verified at the gateway.", "decisions"),
        ("## Decisions\n- Pass the tenant id to every query.", "decisions"),
        ("## What Broke\nNothing broke in production, but staging lost its uploads.", "antipatterns"),
        ("## What Worked\n- No incidents reached customers because the switch was tested.", "patterns"),
        ("**What broke**\n\n- The consumer lost messages.", "antipatterns"),
        ("<details>\n<summary>What went wrong</summary>\n\n- The reindex locked it.\n\n</details>", "antipatterns"),
        ("<h2>What worked</h2>\n\n- Pairing.", "patterns"),
        ("## Lessons Learned\n- Do not trust the staging cache.", "antipatterns"),
        ("## Circuit Breakers\n- Triggered when tests fail twice.", None),
        ("## Next steps\n- ~~Rewrite in Go~~", None),
    ],
)  # fmt: skip
def test_each_is_one_finding_of_its_kind(project, body, kind):
    project.campaign("c", body)
    result = project.result()
    kinds = [k for k in ("patterns", "antipatterns", "decisions", "follow_ups") for _ in result[k]]
    assert kinds == [kind] * bool(kind)


def test_a_table_of_failures_gives_its_cause(project):
    body = "## What Broke\n| What | Why | Fix |\n|-|-|-|\n| Login loop | The cookie lacked Secure | Set it |"
    [failure] = found(project, "antipatterns", body)
    assert [failure[k] for k in ("name", "failure_mode", "avoidance")] == ["Login loop", "The cookie lacked Secure", "Set it"]  # fmt: skip


@pytest.mark.parametrize(
    ("afterword", "avoidance"),
    [
        (
            "None needed here, but the guide should name the port.",
            "The guide should name the port.",
        ),
        ("Nothing yet but the guide should name the port.", "The guide should name the port."),
        ("None needed here.", None),
    ],
)
def test_that_nothing_was_built_is_no_avoidance(project, afterword, avoidance):
    body = (
        "## What Broke\n\n### The probe hit a closed port\n\n"
        f"- **What happened:** The probe failed.\n- **Infrastructure created:** {afterword}\n"
    )
    [failure] = found(project, "antipatterns", body)
    assert failure["avoidance"] == avoidance


def test_a_decision_takes_the_outcome_of_its_own_decimal_phase(project):
    project.campaign("c", """
        ## Phases
        | # | Status | Name |
        |---|---|---|
        | 2 | complete | Build |
        | 2.1 | reverted | Cache |
        ## Decision Log
        - Chose Redis in phase 2.1 because it is shared.
    """)  # fmt: skip
    assert [each["outcome"] for each in project.result()["decisions"]] == ["reverted"]
