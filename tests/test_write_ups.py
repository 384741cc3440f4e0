"""Each format, as its template lays it out and as people vary it."""

import pytest
from conftest import starts_on
from hypothesis import given
from hypothesis import strategies as st

from analyzer.campaigns.read.markdown import parse_markdown
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.read.readers import READERS
from analyzer.text.wordings import load_vocabulary

KINDS = ("patterns", "antipatterns", "decisions", "follow_ups")
STORY = ("name", "what_was_done", "failure_mode", "avoidance")


def read(project, path, text):
    """Found by itself, with every quote on its line."""
    project.write(path, text)
    result = project.result("--all", "--dry-run")
    lines = project.read(path).split("\n")
    for evidence in (e for kind in KINDS for each in result[kind] for e in each["evidence"]):
        assert evidence["quote"].split()[0] in lines[evidence["line"] - 1]
    return result


def names(result):
    listed = {
        k: [f.get("name") or f.get("decision") or f["text"] for f in result[k]] for k in KINDS
    }
    return {kind: [each.rstrip(".。") for each in found] for kind, found in listed.items() if found}


def story(failure):
    return [(failure[key] or "").rstrip(".。") for key in STORY]


INCIDENT = "docs/postmortems/2026-02-03-cache.md"
CAUSE, EFFECT, CURE = "All keys expired at midnight", "Checkout was down for an hour", "Add jitter to each expiry"  # fmt: skip


def test_an_sre_postmortem(project):
    result = read(project, INCIDENT, f"""\
        # Cache stampede Postmortem (incident #12)

        ### Date
        2026-02-03
        ### Summary
        The shop fell over.
        ### Impact
        {EFFECT}.
        ### Root Causes
        {CAUSE}.
        ### Trigger
        A sale began.
        ### Resolution
        {CURE}.
        ## Action Items
        | Action Item | Type | Owner | Bug |
        |---|---|---|---|
        | Page on replica lag growth | prevent | ops | 71 **TODO** |
        | Update the playbook | mitigate | ops | n/a **DONE** |
        ## Lessons Learned
        ### What went well
        - The [rollback][r] took a minute.
        ### What went wrong
        - Nobody saw the replica lag grow.
        ### Where we got lucky
        - It was night in our main market.
        ## Timeline
        ### 00:01
        - The database crashed, and the failover failed.
        ## Follow-up timeline
        - A customer reported a bug.

        [r]: https://example.com/rollback
    """)  # fmt: skip
    assert names(result) == {
        "patterns": ["The rollback took a minute", "It was night in our main market"],
        "antipatterns": ["Cache stampede", "Nobody saw the replica lag grow"],
        "follow_ups": ["Page on replica lag growth"],
    }
    main, unseen = result["antipatterns"]
    assert story(main) == ["Cache stampede", CAUSE, EFFECT, f"{CURE}. Update the playbook"]
    assert unseen["avoidance"] == "Page on replica lag growth"
    assert [each["observation"] for each in result["patterns"]] == [False, True]
    assert (result["format"], result["notices"]) == ("incident", [])


@pytest.mark.parametrize(
    "shape",
    [
        "# Postmortem: {t}\n## 1. Root Cause Analysis\n{c}\n## 2. Customer Impact\n{e}\n## 3. The Fix\n{f}",
        "# 2026-02-03 — {t}\n**Root cause:** {c}\n**Impact:** {e}\n**Fix:** {f}",
        "# INC-204: {t}\n- Root cause: {c}\n- Impact: {e}\n- Resolution: {f}",
        "# {t} (2026-02-03)\n| | |\n|-|-|\n| **Root cause** | {c} |\n| Impact | {e} |\n| Fix | {f} |",
        "# Incident Report: {t}\n\n**Root Cause**\n\n{c}\n\n**Impact**\n{e}\n\n**Resolution:**\n\n- {f}",
        "---\ntitle: {t}\n---\n# Impact\n{e}\n# Root cause\n{c}\n# Recovery\n{f}",
        "# {t}\n## Root cause\nWe first suspected the network.\n\n{c}\n## Impact\n{e}\n## Mitigation\n{f}",
        "# {t}\n## Analysis\n### Why it happened\n{c}\n### Symptoms\n{e}\n## Prevention\n{f}",
        "# {t}\n## Ursache\n{c}\n## Auswirkungen\n{e}\n## Lösung\n{f}\n## Zeitlicher Ablauf\n- Kaputt.",
        "# {t}\n## Cause racine\n{c}\n## Conséquences\n{e}\n## Résolution\n{f}\n## Actions\nAucune.",
        "# {t}\n## Causa raiz\n{c}\n## Impacto\n{e}\n## Solución\n{f}\n## Cronología\n- Falló.",
        "# {t}\n## Causa principale\n{c}\n## Impatto\n{e}\n## Risoluzione\n{f}",
        "# 故障复盘：{t}\n## 一、根因分析\n{c}\n## 二、影响范围\n{e}\n## 三、解决方案\n{f}\n## 行动项\n暂无。",
        "# {t}\n**根因：**{c}\n\n**影响：**{e}\n\n**修复：**{f}",
    ],
)
def test_one_incident_is_one_antipattern_however_it_is_laid_out(project, shape):
    text = shape.format(t="Cache stampede", c=CAUSE + ".", e=EFFECT + ".", f=CURE + ".")
    result = read(project, INCIDENT, text)
    assert [story(each) for each in result["antipatterns"]] == [["Cache stampede", CAUSE, EFFECT, CURE]]  # fmt: skip
    assert list(names(result)) == ["antipatterns"]


def test_a_free_form_incident_is_named_and_says_what_went_unread(project):
    prose = "The morning went on much as any other does in the office. " * 12
    result = read(project, INCIDENT, f"# Postmortem 2026-02-03\n{EFFECT}.\n## Our day\n{prose}")
    assert names(result) == {"antipatterns": [EFFECT]}
    assert f"`learn review {result['slug']}`" in result["notices"][0]


def test_separate_faults_each_take_their_own_cure_but_steps_do_not(project):
    text = "# Outage\n## Root cause\n1. The certificate expired.\n2. The disk filled.\n## Fix\n"
    apart = read(
        project, INCIDENT, text + "1. Renew the certificate early.\n2. Watch the disk space."
    )
    assert [(f["name"], f["avoidance"]) for f in apart["antipatterns"]] == [
        ("The certificate expired", "Renew the certificate early."),
        ("The disk filled", "Watch the disk space."),
    ]
    one = read(project, INCIDENT, text + "1. Stop the service.\n2. Run the repair script.")
    assert [e["line"] for f in one["antipatterns"] for e in f["evidence"]] == [3, 4, 6]


def test_a_log_of_incidents_gives_one_for_each(project):
    entry = "## 2026-01-0{0}: {1} outage\n### Root cause\nThe {1} filled.\n### Fix\nRotate the {1} daily.\n"
    result = read(project, "INCIDENTS.md", "# Incidents\n" + entry.format(1, "log") + entry.format(2, "queue"))  # fmt: skip
    assert [story(f)[::3] for f in result["antipatterns"]] == [
        ["log outage", "Rotate the log daily"],
        ["queue outage", "Rotate the queue daily"],
    ]


def test_bold_lines_reverse_the_kind_and_nested_lists_hold_items(project):
    result = read(project, INCIDENT, """\
        # Leak
        ## Root cause
        A flag was off.
        ## Our defences
        **Held**
        - The read-only token.

        **Failed**
        - The path filter.
        ## Action items
        - Backend:
          - [ ] Turn the flag on.
          - [ ] [Describe the next action]
        - **Docs**
          - Explain the filter.
            - Owner: support
    """)  # fmt: skip
    assert names(result) == {
        "patterns": ["The read-only token"],
        "antipatterns": ["Leak", "The path filter"],
        "follow_ups": ["Turn the flag on", "Explain the filter"],
    }


def test_a_gsd_summary(project):
    result = read(project, ".planning/phases/02-auth/02-01-SUMMARY.md", """\
        ---
        phase: 02-auth
        provides: a: b: not YAML
        tech_stack:
          patterns: ["One guard for each route", middleware]
        key_decisions:
          - "Sign session cookies with jose for edge runtimes"
          - decision: "Expire sessions after a day"
            rationale: "Shared laptops are common"
        patterns-established:
          - `withUser` wraps every handler
        # Metrics
        completed: 2026-02-03
        ---
        # Phase 2 Plan 1: Login Summary
        ## Accomplishments
        - Fixed a crash.
        ## Decisions Made
        - Sign session cookies with jose, because edge runtimes lack `crypto`
        ## Deviations from Plan
        ### Auto-fixed Issues

        **1. [Rule 1 - Bug] Email lookup was case-sensitive**
        - **Found during:** Task 2
        - **Issue:** Mixed-case addresses could not log in
        - **Fix:** Lower-case the address first
        - **Committed in:** abc1234

        **2. [Rule 3 - Blocking] Missing dependency**
        - **Issue:** The import did not resolve
        - **Fix:** Declare jose in package.json

        ---

        **Total deviations:** 2 auto-fixed
        **Impact on plan:** No scope creep.
        ## Issues Encountered
        None beyond the deviations above.

        All went as planned.
        ## Next Phase Readiness
        **Blockers:** None
        **Concerns:**
        - Limits are untested.
        ### Status
        - Login is ready, with no blockers.
        - Concern: the mail key must be rotated.
    """)  # fmt: skip
    assert names(result) == {
        "patterns": ["`withUser` wraps every handler", "One guard for each route"],
        "antipatterns": ["Email lookup was case-sensitive", "Missing dependency"],
        "decisions": ["Sign session cookies with jose", "Expire sessions after a day"],
        "follow_ups": ["Limits are untested", "Concern: the mail key must be rotated"],
    }
    assert story(result["antipatterns"][0])[1:] == ["", "Mixed-case addresses could not log in", "Lower-case the address first"]  # fmt: skip
    assert [[e["line"] for e in d["evidence"]] for d in result["decisions"]] == [[19, 7], [8]]
    assert result["decisions"][1]["rationale"] == "Shared laptops are common"


def test_gsd_learnings_and_retrospective(project):
    result = read(project, ".planning/RETROSPECTIVE.md", """\
        # Project Retrospective
        ## Milestone: v1
        ### What Was Built
        - A parser.
        ### What Was Inefficient
        - Plans were rewritten twice.
        ### Key Lessons
        1. Most requests come from phones.
        ## Milestone: v2
        ### Patterns
        #### Golden files
        Compare the output with a stored copy.

        **When to use:** A format is stable.
        **Source:** 02-01-PLAN.md
        ### Surprises
        _No surprises documented._
    """)  # fmt: skip
    assert names(result) == {
        "patterns": ["Most requests come from phones", "Golden files"],
        "antipatterns": ["Plans were rewritten twice"],
    }
    assert [(p["observation"], p["applicability"]) for p in result["patterns"]] == [(True, None), (False, "A format is stable.")]  # fmt: skip


@pytest.mark.parametrize(
    "resolution",
    [
        f"root_cause: {CAUSE}\nfix: {CURE}\nverification: ran it\nfiles_changed: [a.py]",
        f"root_cause: |\n  {CAUSE}\n\nfix: >\n  {CURE}\nfiles_changed:\n  - a.py",
        f"- **Root cause:** {CAUSE}\n- **Fix:** {CURE}\n- **Status:** applied",
        f"### Root cause\n{CAUSE}\n### Fix\n{CURE}",
    ],
)
def test_a_resolved_debug_session(project, resolution):
    text = (
        '---\nstatus: resolved\ntrigger: "Cache stampede"\n---\n## Current Focus\nnext_action: add logs\n'
        f"## Symptoms\nexpected: It stays up\nactual: {EFFECT}\n## Eliminated\n- hypothesis: DNS failed\n"
        f"## Resolution\n{resolution}\n"
    )
    project.write(".planning/debug/open.md", text.replace("resolved", "investigating"))
    result = read(project, ".planning/debug/resolved/cache.md", text)
    assert [story(f) for f in result["antipatterns"]] == [["Cache stampede", CAUSE, EFFECT, CURE]]
    assert list(names(result)) == ["antipatterns"]


def test_the_debug_knowledge_base(project):
    text = f"# GSD Debug Knowledge Base\n## cache — Cache stampede\n- **Date:** 2026-02-03\n- **Error patterns:** {EFFECT}\n- **Root cause:** {CAUSE}\n- **Fix:** {CURE}\n- **Files changed:** a.py"
    result = read(project, ".planning/debug/knowledge-base.md", text)
    assert [story(f) for f in result["antipatterns"]] == [["Cache stampede", CAUSE, EFFECT, CURE]]


SOLUTION = f"""\
---
title: Cache stampede
problem_type: §
root_cause: async_timing
symptoms:
  - "{EFFECT}"
applies_when:
  - Many keys are written at once
---
## Root Cause
{CAUSE}.
## What Didn't Work
**Attempted Solution 1:** A larger pool
- **Why it failed:** The database was the limit.

**Direct solution:** Found at once.
## Solution
{CURE}.

**Code changes:**
```python
ttl += jitter()
save(ttl)
```
## Prevention
- Load-test a cold cache.
## Related Issues
- The login bug.
"""


def test_a_solved_bug(project):
    result = read(project, "docs/solutions/x/cache.md", SOLUTION.replace("§", "performance_issue"))
    cure = f"{CURE}. Load-test a cold cache"
    assert [story(each) for each in result["antipatterns"]] == [
        ["Cache stampede", CAUSE, EFFECT, cure],
        ["A larger pool", "", "The database was the limit", cure],
    ]
    assert list(names(result)) == ["antipatterns"]


def test_guidance_is_no_failure_though_it_keeps_a_bugs_headings(project):
    result = read(project, "docs/solutions/x/cache.md", SOLUTION.replace("§", "best_practice"))
    assert names(result) == {
        "patterns": ["Cache stampede", "Load-test a cold cache"],
        "antipatterns": ["A larger pool"],
    }
    assert result["patterns"][0]["applicability"] == "Many keys are written at once"
    chosen = read(project, "docs/solutions/x/cache.md", SOLUTION.replace("§", "tooling_decision"))
    assert names(chosen)["decisions"] == [f"Cache stampede: {CURE}"]


def test_a_bmad_retrospective(project):
    result = read(project, "_bmad-output/implementation-artifacts/epic-2-retro-2026-02-03.md", """\
        # Epic 2 Retrospective
        ## Team Participants
        - Bob (Scrum Master)
        ## Part 1: What Went Well 🎉
        Bob (Scrum Master): "Let us begin with the wins."

        **Small stories paid off.**
        Each fitted in a day:
        - Story 1
        - Story 2
        ## Challenges & Growth Areas
        ### Challenge 1: Fixtures drifted
        **Problem:** Three suites had their own copies.

        **Impact:** A day was lost.

        **Lesson:** Generate fixtures from the schema.

        **Action:** Delete the copies.
        ## Previous Retro Follow-Through
        ### Action Items
        - Add a linter.
        ## Action Items
        ### Process Improvements
        1. **Review before merging**
           - Owner: Bob
           - Deadline: Epic 3
        ### Technical Debt
        No new technical debt was incurred.
        ### Team Agreements
        - Pair on migrations.
        ## Before we go on
        - [ ] Renew the sandbox key.
    """)  # fmt: skip
    assert names(result) == {
        "patterns": ["Small stories paid off"],
        "antipatterns": ["Fixtures drifted"],
        "decisions": ["Pair on migrations"],
        "follow_ups": ["Delete the copies", "Review before merging", "Renew the sandbox key"],
    }
    assert result["antipatterns"][0]["avoidance"] == "Generate fixtures from the schema."
    assert result["notices"] == []


@pytest.mark.parametrize(
    "shape",
    [
        "---\nepic: 2\nverdict: accepted\n---\n# Epic 2\n## Findings\n- {good} worked well.\n- {bad}\n## Action items\n- {todo}\n## Acceptance verdict\nIt failed once.",
        "# Sprint 4\n## Continue\n- {good} worked well.\n## Stop\n- {bad}\n## Start\n- {todo}",
        "# Sprint 4\n| Went well | To improve | Actions |\n|-|-|-|\n| {good} worked well. | {bad} | {todo} |",
        "# Sprint 4\n- What went well\n  - {good} worked well.\n- What went wrong\n  - {bad}\n- Next steps\n  - {todo}",
        "# Sprint 4\nWhat went well:\n- {good} worked well.\n\nWhat could be improved:\n- {bad}\n\nAction items:\n- {todo}",
        "# Sprint 4\n## Was lief gut?\n- {good} worked well.\n## Was lief nicht gut?\n- {bad}\n## Maßnahmen\n- {todo}",
        "# Sprint 4\n## Ce qui a bien fonctionné\n- {good} worked well.\n## Ce qui a moins bien fonctionné\n- {bad}\n## Plan d'action\n- {todo}",
        "# Sprint 4\n## ¿Qué salió bien?\n- {good} worked well.\n## ¿Qué no salió bien?\n- {bad}\n## Próximos pasos\n- {todo}",
        "# Sprint 4\n## Cosa ha funzionato\n- {good} worked well.\n## Cosa non ha funzionato\n- {bad}\n## Prossimi passi\n- {todo}",
        "# Sprint 4\n## 做得好的地方\n- {good} worked well.\n## 做得不好的地方\n- {bad}\n## 改进措施\n- {todo}",
    ],
)
def test_sprint_retrospectives(project, shape):
    text = shape.format(good="Pairing", bad="Stand-ups ran long.", todo="Set a timer.")
    assert names(read(project, "docs/retros/sprint-4.md", text)) == {
        "patterns": ["Pairing worked well"],
        "antipatterns": ["Stand-ups ran long"],
        "follow_ups": ["Set a timer"],
    }


@pytest.mark.parametrize(
    "entry",
    [
        "## 2026-02-0{n}: {title}\n**Mistake:** {done}\n**Rule:** {cure}\n",
        "### Lesson {n}: {title}\n- **What happened**: {done}\n- **Prevention**: {cure}\n",
        "## Database\n### {title}\n#### What went wrong\n{done}\n#### Rule\n{cure}\n",
        "## [2026-02-0{n}] {title}\n### Problem\n{done}\n### Solution\n{cure}\n",
        "## {title}\n**What went wrong:**\n- {done}\n\n**How to prevent:**\n- {cure}\n",
        "## {title}\n**Pattern:** {done}\n\n**Rule:** {cure}\n",
        "- **{title}.** {done} Fix: {cure}\n",
        "\n**{title}**\n- Problem: {done}\n- Fix: {cure}\n",
        "\n| Date | Title | Mistake | Rule |\n|-|-|-|-|\n| 2026-02-0{n} | {title} | {done} | {cure} |\n",
    ],
)
def test_a_lessons_file(project, entry):
    told = [
        {"n": 1, "title": "Edited a generated file", "done": "I changed the client by hand.", "cure": "Change the schema instead."},
        {"n": 2, "title": "Dropped a live column", "done": "Old pods still read it.", "cure": "Deploy the readers first."},
    ]  # fmt: skip
    text = "# Lessons\n\nReview these when a session starts.\n\n" + "".join(entry.format(**each) for each in told)  # fmt: skip
    result = read(project, "tasks/lessons.md", text)
    assert names(result) == {"antipatterns": [each["title"] for each in told]}
    for failure, each in zip(result["antipatterns"], told, strict=True):
        assert each["done"] in (failure["what_was_done"], failure["failure_mode"])
        assert failure["avoidance"] == each["cure"]


def test_lessons_that_are_plain_rules_or_say_their_kind(project):
    result = read(project, "tasks/lessons.md", """\
        # Lessons Learned
        ## Testing
        - Always run the linter first.
        - The suite has two runners.
        ## Gotcha: `cd` does not last
        Each command has a new shell.
        ## Pattern: Release checklist
        ```
        1. Tag it
        2. Push it
        ```
    """)  # fmt: skip
    assert [(p["name"], p["observation"], p["description"]) for p in result["patterns"]] == [
        ("Always run the linter first", False, None),
        ("The suite has two runners", True, None),
        ("Release checklist", False, "Tag it; Push it"),
    ]
    assert names(result)["antipatterns"] == ["`cd` does not last"]


def test_a_learnings_log(project):
    entry = "## [{}] {}\n\n**Logged**: 2026-02-03T10:00:00Z\n**Status**: {}\n\n{}\n### Metadata\n- Source: error\n\n---\n"
    result = read(project, ".learnings/ERRORS.md", "".join([
        entry.format("ERR-20260203-A1B", "npm", "pending", "### Summary\nInstall failed\n### Error\n```\nresolving\nError: no lockfile\n```\n### Context\n- Ran `npm ci`.\n### Suggested Fix\nUse pnpm here."),
        entry.format("LRN-20260203-001", "best_practice", "pending", "### Summary\nPin the runner\n### Suggested Action\nName the image's version."),
        entry.format("ERR-20260203-A1C", "npm", "pending", "### Summary\n```\nnpm ci\n```"),
        entry.format("FEAT-20260203-001", "csv", "pending", "### Requested Capability\nExport to CSV"),
        entry.format("FEAT-20260203-002", "pdf", "resolved", "### Requested Capability\nExport to PDF"),
    ]))  # fmt: skip
    assert names(result) == {
        "patterns": ["Pin the runner"],
        "antipatterns": ["Install failed"],
        "follow_ups": ["Export to CSV"],
    }
    assert story(result["antipatterns"][0])[1:] == ["Ran `npm ci`", "`Error: no lockfile`", "Use pnpm here"]  # fmt: skip


def test_a_team_names_the_parts_of_its_own_incidents(project):
    project.write(".planning/learn.yaml", "sections:\n  cause: [Oorzaak]\n  cure: [Oplossing]\n")
    text = f"# Storing\n## Oorzaak\n{CAUSE}\n## Oplossing\n{CURE}"
    assert story(read(project, INCIDENT, text)["antipatterns"][0]) == ["Storing", CAUSE, "", CURE]


HEADINGS = ["Root cause", "Impact", "Fix", "Summary", "Prevention", "Lessons", "What went wrong", "What went well", "Action items", "Decisions", "Deviations", "Findings", "Timeline", "Gotcha: x", "Problem 2: y", "[ERR-20260101-001] a", "Resolution", "Next Phase Readiness", "", "~~a~~"]  # fmt: skip
WORDS = ["It failed.", "Fix:", "**Rule:**", "**Action:**", "root_cause:", "**Held**", "None", "|", "`a`", "~~b~~", "<!--", "-->", "```", "[x]", "[ ]", ":", ".", "根因：", "Owner: a", "2026-01-01", "**", "use the cache"]  # fmt: skip
LINE = st.one_of(
    st.tuples(st.sampled_from(["# ", "## ", "### ", "#### "]), st.sampled_from(HEADINGS)).map(
        "".join
    ),
    st.sampled_from(HEADINGS).map("\n**{}**".format),
    st.tuples(
        st.sampled_from(
            ["", "", "\n", "- ", "  - ", "1. ", "> ", "| ", "| Action | Bug |\n|-|-|\n| "]
        ),
        st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join),
    ).map("".join),
)
FRONT = st.sampled_from(["", "---\nkey-decisions: [a b, {c: d e}, [f g]]\nsymptoms: |\n  a b\n---\n", "---\nproblem_type: convention\npatterns:\n  - `a` b\n  -\n---\n"])  # fmt: skip


@given(st.sampled_from(READERS[1:]), FRONT, st.lists(LINE, max_size=14))
def test_each_reader_takes_any_markdown_and_quotes_it_truly(reader, front, lines):
    text, vocabulary = front + "\n".join(lines), load_vocabulary({})
    page = Page(parse_markdown(text, "a.md"), vocabulary, "listed")
    reader.claims(page)
    for finding in reader.read(page).findings:
        assert getattr(finding, "name", True), finding
        for each in finding.evidence:
            assert starts_on(each.line, each.quote, text)
