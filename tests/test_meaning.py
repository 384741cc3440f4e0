"""Findings say only what their source says, and text keeps its meaning on the way."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer.base import bundled
from analyzer.campaigns.read.knowledge_file import read_knowledge
from analyzer.text.markup import unmarked
from analyzer.text.prose import collapse, plain
from analyzer.text.wordings import load_vocabulary


def result_of(project, body):
    project.campaign("c", body)
    return project.result("c")


def decisions(project, body):
    return [each["decision"] for each in result_of(project, f"## Decisions\n{body}")["decisions"]]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("- Pass *args and **kwargs on.", ["Pass *args and **kwargs on."]),
        ("- Cap at 2**10 or 2**20 and a*b*c.", ["Cap at 2**10 or 2**20 and a*b*c."]),
        ("- Lint src/*.py and **/*.ts in __init__.py.", ["Lint src/*.py and **/*.ts in __init__.py."]),
        ("- 2FA stays on.\n- 504 errors are retried.\n- 429: back off.", ["2FA stays on.", "504 errors are retried.", "429: back off."]),
        ("- Use _one_ __big shared__ pool", ["Use one big shared pool"]),
        ("- Return List<T> and match \\d\\.", ["Return List<T> and match \\d\\."]),
        ("- Use ~~Redis~~ <del>Mongo</del> SQLite for ~5 users.", ["Use SQLite for ~5 users."]),
        ("- ~~Use Redis.~~ → Use SQLite.", ["Use SQLite."]),
        ("- ~~Use Redis.~~ (dropped)\n  - Reason: speed\n- Keep `~~x~~`.", ["Keep `~~x~~`."]),
        ("### ~~Use Redis~~\nIt is fast.\n### Use SQLite", ["Use SQLite"]),
        ("| # | Decision | Why |\n|-|-|-|\n| 1 | ~~Use Redis~~ | fast |", []),
        ("- Escape <!-- in mail.\n- Order: a --> b.", ["Escape <!-- in mail.", "Order: a --> b."]),
        ("- Use tabs. <!-- for\n  now -->", ["Use tabs."]),
    ],
)  # fmt: skip
def test_markup(project, written, meant):
    assert decisions(project, written) == meant


PIECES = ["**", "*", "`", "_", " ", " ", "a", "Fix:", ".", "\\", "~~", "(", "2", "é", "/", ","]


@given(st.lists(st.sampled_from([*PIECES, "**Fix:** ", " `a b` "]), max_size=10).map("".join))
def test_the_short_cut_reads_as_markdown_it_does(text):
    assert plain(text) == collapse(unmarked(collapse(text)))


@pytest.mark.parametrize("later", ["", "```\nls\n```", "```sh\nls\n```"])
def test_an_open_fence_is_named_and_swallows_no_section(project, later):
    result = result_of(project, f"## Notes\n```\nTraceback\n\n## Decisions\n- Use tabs.\n\n{later}")
    assert [each["decision"] for each in result["decisions"]] == ["Use tabs."]
    assert any("c.md:6: this code fence is never closed" in each for each in result["notices"])


def test_a_stray_comment_hides_nothing_and_a_real_one_is_named(project):
    rest = "\n\n## Decisions\n- Use tabs.\n\n"
    assert result_of(project, f"<!-- to do{rest}<!-- end -->")["decisions"]
    hidden = result_of(project, f"<!--{rest}-->")
    assert not hidden["decisions"] and "inside a comment" in " ".join(hidden["notices"])


def test_what_takes_no_side_is_an_observation(project):
    result = result_of(
        project, "## Lessons\n- Agents read the README last.\n- Small commits paid off."
    )
    assert [each["observation"] for each in result["patterns"]] == [True, False]
    good, _, observed = project.read(result["files"][0]).partition("## Observations")
    assert "Small commits" in good and "README" in observed and "README" not in good
    assert "nothing failed" not in project.read(result["files"][1])


def test_a_plan_is_no_pattern_beside_a_failure(project):
    phases = "## Phases\n1. [complete] A\n2. [complete] B\n"
    [plan] = result_of(project, phases)["patterns"]
    assert plan["description"] == "Every phase is marked as finished: A → B."
    assert result_of(project, phases + "## Bugs\n- The export lost a row.")["patterns"] == []


@pytest.mark.parametrize(
    ("fix", "avoidance"),
    [
        ("Added.", None),
        ("Deferred to the next campaign.", None),
        ("Added `curl`.", "Added `curl`."),
        ("Pin the image. This is the second time.", "Pin the image."),
    ],
)
def test_a_field_is_left_out_rather_than_filled(project, fix, avoidance):
    [failure] = result_of(project, f"## Bugs\n- The image lacked curl. Fix: {fix}")["antipatterns"]
    assert (failure["failure_mode"], failure["avoidance"]) == (None, avoidance)


@pytest.mark.parametrize(
    "body",
    [
        "## Bugs fixed\n- The scan now runs on every change.",
        "## Continuation State\ncheckpoint-phase-2: none (stash failed)",
        "## Notes\nThe only change was a bug fix.",
    ],
)
def test_a_fix_or_a_checkpoint_is_no_failure(project, body):
    assert result_of(project, body)["antipatterns"] == []


@pytest.mark.parametrize(
    ("entry", "avoidance"),
    [
        ("The upload test flaked - resolved by retrying failed calls", "Resolved by retrying failed calls"),
        ("**The port was taken.** Switched to a free one.", "Switched to a free one."),
        ("The install broke. The fix was to pin it.", "The fix was to pin it."),
    ],
)  # fmt: skip
def test_a_fix_without_a_label_is_the_cure(project, entry, avoidance):
    project.write("docs/retros/1.md", f"# Sprint 1\n## Issues\n- {entry}")
    [failure] = project.result()["antipatterns"]
    assert failure["avoidance"] == avoidance


def test_one_revert_told_twice_is_one_entry(project):
    body = (
        "## Decision Log\n- The move from GCC to TCC was reverted after `make dist` broke on TCC.\n"
        "## Feature Ledger\n- Reverted: the build needs GCC, not TCC (`configure` checks it).\n"
    )
    [failure] = result_of(project, body)["antipatterns"]
    assert len(failure["evidence"]) == 2


@pytest.mark.parametrize("section", ["Successful Patterns", "Failed Patterns"])
@pytest.mark.parametrize(
    "fields",
    [
        "- **Description:** One.\n- **Evidence:** Seen in run 7.\n- **Applies when:** Always.",
        "**Description:** One.\n**Evidence:** Seen in run 7.\n**Applies when:** Always.",
        "- **Evidence:**\n  - Seen in run 7.",
    ],
)
def test_a_knowledge_file_keeps_its_evidence(section, fields):
    text = f"# Patterns: c\n## {section}\n### 1. Retry\n{fields}"
    source = read_knowledge(text, "c-patterns.md", load_vocabulary({}), bundled.secrets())
    [finding] = source.findings
    assert [(e.line, e.quote) for e in finding.evidence] == [(3, "1. Retry"), (5, "Seen in run 7.")]
