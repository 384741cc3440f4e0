import re
import shutil
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from analyzer.text.escaping import cell, inline

PATTERNS = ".planning/knowledge/reminder-emails-patterns.md"
FAILURES = ".planning/knowledge/reminder-emails-antipatterns.md"
POSTMORTEM = ".planning/postmortems/postmortem-reminder-emails-2026-03-11.md"
CAMPAIGN = ".planning/campaigns/completed/reminder-emails.md"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def add_failure(demo):
    entry = "### 3. Bounces went unread\n- **What happened:** Nobody read the bounce box.\n\n"
    demo.edit(POSTMORTEM, "## What Safety", entry + "## What Safety")


def test_the_summary(demo):
    assert demo.learn().out.split("\n")[:6] == [
        "=== /learn: reminder-emails ===",
        f"Sources: campaign {CAMPAIGN} | postmortem {POSTMORTEM} | 3 audit entries matched",
        "Extracted: 2 patterns | 2 anti-patterns | 3 decisions | 1 rule candidates (1 added, 0 skipped)",
        f"Files: {PATTERNS}, reminder-emails-antipatterns.md",
        "Rules added to harness.json: 1",
        r"  auto-reminder-emails-1: \bsmtplib\.SMTP\(",
    ]


def test_sections_header_and_links(demo):
    demo.learn()
    text = demo.read(PATTERNS)
    assert re.findall("^## (.*)", text, re.M) == [
        "Successful Patterns",
        "Key Decisions",
        "Follow-ups",
    ]
    assert f"> Campaign: `{CAMPAIGN}`" in text and "| Decision | Rationale | Outcome |" in text
    links = re.findall(r"\]\((\S+?)\?plain=1#L(\d+)\)", text)
    assert len(links) == 7
    for path, line in links:
        assert demo.read(f".planning/knowledge/{unquote(path)}").split("\n")[int(line) - 1].strip()


def test_an_empty_campaign_still_gets_both_files(project):
    project.campaign("c")
    for path in project.result("c")["files"]:
        assert "campaign may have been too brief" in project.read(path)
        assert "> Postmortem: none" in project.read(path)


def test_dry_run_writes_nothing_and_tells_the_same(demo):
    before = demo.snapshot()
    planned = demo.result("--dry-run")
    assert demo.snapshot() == before
    assert demo.result() == planned


def test_a_rerun_changes_no_byte_on_another_day_or_machine(demo, home):
    demo.learn("--all")
    for path in (PATTERNS, FAILURES):  # As if written long ago.
        today = re.search(r"Extracted: (\S+)", demo.read(path))[1]
        demo.edit(path, today, "2020-02-02")
    before = demo.snapshot()
    shutil.rmtree(home)
    demo.learn("--all")
    assert demo.snapshot() == before


@pytest.mark.parametrize(
    "change",
    [
        lambda demo: (demo.root / FAILURES).unlink(),
        lambda demo: (demo.root / ".planning/knowledge/learnings.jsonl").unlink(),
        lambda demo: demo.edit(POSTMORTEM, "15 minutes", "45 minutes"),
        lambda demo: demo.write(".planning/learn-templates/patterns.md.j2", "# Ours\n"),
        lambda demo: demo.write(FAILURES, "Somebody's own notes.\n"),
    ],
    ids=["page deleted", "store deleted", "source edited", "template added", "page replaced"],
)
def test_a_rerun_after_a_change_does_what_it_would_on_a_new_machine(demo, home, change):
    demo.learn("--all")
    demo.learn("--all")
    change(demo)
    demo.learn("--all")
    here = demo.snapshot(), demo.learn("--all", "--json").json
    shutil.rmtree(home)
    told = demo.learn("--all", "--json").json
    assert (demo.snapshot(), told) == here


def test_edits_and_deletions_stay_while_new_findings_arrive(demo, home):
    demo.learn()
    text = demo.read(FAILURES)
    second = text[text.index("### 2.") : text.index("## Rule")]
    demo.edit(FAILURES, second, "## Our notes\n\nAsk operations first.\n\n")
    demo.edit(FAILURES, "sent nothing", "sent nothing at all")
    shutil.rmtree(home)
    add_failure(demo)
    demo.learn()
    text = demo.read(FAILURES)
    assert re.findall("^##+ (.*)", text, re.M) == [
        "Failed Patterns",
        "1. The reminder job froze on a silent mail server",
        "2. Bounces went unread",
        "Our notes",
        "Rule Candidates",
    ]
    assert "sent nothing at all" in text and "Ask operations first." in text
    demo.learn()
    assert demo.read(FAILURES) == text


def test_rows_and_bullets_are_kept_one_by_one(demo):
    demo.learn()
    [row] = [line for line in demo.read(PATTERNS).split("\n") if "Deferred SMS" in line]
    demo.edit(PATTERNS, row, "| Ours | typed in | kept |")
    demo.edit(PATTERNS, "Make the deploy script", "DONE: make the deploy script")
    demo.edit(CAMPAIGN, "- 2026-03-11: Deferred", "- Use plain text mail.\n- 2026-03-11: Deferred")
    demo.learn()
    text = demo.read(PATTERNS)
    assert "Deferred SMS" not in text and text.count("the deploy script") == 1
    assert "| Ours | typed in | kept |\n| Use plain text mail." in text


def test_untouched_findings_follow_their_source(demo):
    demo.learn()
    demo.edit(POSTMORTEM, "15 minutes", "45 minutes")
    demo.edit(POSTMORTEM, "A fake clock pays off", "A frozen clock pays off")
    demo.edit(POSTMORTEM, "1. Make the deploy script stop the worker before it migrates.", "")
    demo.edit(CAMPAIGN, "- [ ] Confirm", "- [x] Confirm")
    demo.learn()
    assert "45 minutes" in demo.read(FAILURES) and "15 minutes" not in demo.read(FAILURES)
    text = demo.read(PATTERNS)
    assert "### 2. A frozen clock" in text and "fake clock" not in text and "Follow-ups" not in text


def test_an_empty_file_grows_into_what_a_first_run_would_write(project):
    path = ".planning/knowledge/c-patterns.md"
    project.campaign("c")
    project.learn()
    project.campaign("c", "## Wins\n- Pairing.\n## Decisions\n- Use tabs.\n## Todo\n- Tidy up.")
    project.learn()
    grown = project.read(path)
    (project.root / path).unlink()
    project.learn()
    assert grown.split("<!--")[0] == project.read(path).split("<!--")[0]


def test_findings_stay_when_their_source_is_not_in_this_clone(demo):
    demo.learn()
    (demo.root / POSTMORTEM).unlink()
    demo.learn()
    assert "froze on a silent mail server" in demo.read(FAILURES)
    assert "too brief" not in demo.read(PATTERNS)


def test_no_rules_leaves_the_rule_section_and_the_harness(demo):
    demo.learn("--no-rules")
    assert len(demo.rules) == 1
    demo.learn()
    before = demo.snapshot()
    demo.learn("--no-rules")
    assert demo.snapshot() == before


def test_line_ends_of_a_windows_checkout_are_kept(demo):
    demo.learn()
    demo.edit(FAILURES, "\n", "\r\n")
    add_failure(demo)
    demo.learn()
    text = demo.read(FAILURES)
    assert text.count("### ") == 3 and text.count("\n") == text.count("\r\n")


def test_a_foreign_file_is_left_alone_unless_forced(demo):
    demo.write(PATTERNS, "# Ours\n")
    result = demo.result()
    assert demo.read(PATTERNS) == "# Ours\n" and result["files"] == [FAILURES]
    assert any("--force" in notice for notice in result["notices"])
    demo.write(PATTERNS + ".bak", "older")
    demo.learn("--force")
    assert (demo.read(PATTERNS + ".bak"), demo.read(PATTERNS + ".bak2")) == ("older", "# Ours\n")
    assert "Successful Patterns" in demo.read(PATTERNS)


def test_a_newer_format_is_refused_even_when_forced(demo):
    demo.learn()
    demo.edit(PATTERNS, "learn:v2", "learn:v3")
    before = demo.read(PATTERNS)
    done = demo.learn("--force")
    assert (done.code, demo.read(PATTERNS)) == (2, before)
    assert "format version 3" in done.err


def test_source_text_cannot_forge_structure(project):
    hostile = r"a \| b <!-- c <script> ![x](//e/x.png) [y]: z"
    project.campaign("c", f"## Decisions\n- Use {hostile}\n## Todo\n- \\# Owned {hostile}")
    project.learn()
    html = MARKDOWN.render(project.read(".planning/knowledge/c-patterns.md"))
    assert (html.count("<td>"), html.count("<h1>"), html.count("<!-- ")) == (3, 1, 1)
    assert "<script" not in html and "<img" not in html


@given(st.text(st.sampled_from(list("ab _*`~|\\<>[]()!#-+=&;:1.\n")), max_size=25))
def test_escaped_text_makes_no_markup_but_code(text):
    page = f"- {inline(text)} x\n\n| a | b |\n|-|-|\n| {cell(inline(text))} x | end |\n"
    html = MARKDOWN.render(page)
    tags = {"ul", "li", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(re.findall(r"<([^/\s>]+)", html)) <= tags
    assert html.count("<li>") == 1 and "<td>end</td>" in html


def test_a_team_template_is_used_and_still_merges(demo):
    template = (
        "# {{ slug }}\n\n{% for p in patterns %}\n- {{ p.name }}{{ p.id | mark }}\n{% endfor %}\n"
    )
    demo.write(".planning/learn-templates/patterns.md.j2", template)
    demo.learn()
    demo.edit(PATTERNS, re.search("- Rehearse.*\n", demo.read(PATTERNS))[0], "")
    demo.learn()
    assert demo.read(PATTERNS).startswith("# reminder-emails\n\n- A fake clock")


@pytest.mark.parametrize(
    "template",
    ["{{ slug.__class__.__mro__ }}", "{% include '/etc/passwd' %}", "{% if %}", "{{ 9**9**9 }}"],
)
def test_a_team_template_runs_in_the_sandbox(demo, template):
    demo.write(".planning/learn-templates/patterns.md.j2", template)
    done = demo.learn()
    assert done.code == 2 and "patterns.md.j2" in done.err


def test_rewording_a_title_brings_back_no_deleted_finding_and_doubles_no_edited_one(demo):
    demo.learn()
    text = demo.read(FAILURES)
    demo.edit(FAILURES, text[text.index("### 2.") : text.index("## Rule")], "")
    demo.edit(FAILURES, "sent nothing", "sent nothing at all")
    demo.edit(POSTMORTEM, "job froze on", "job got stuck on")
    demo.edit(POSTMORTEM, "hung on a lock held", "waited on a lock held")
    demo.learn()
    assert demo.read(FAILURES).count("### ") == 1
