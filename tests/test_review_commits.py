import json
import re
import shutil

import pytest

LOG = "## Decision Log\n\n- Chose a queue because the load is bursty.\n"
FIX = "Finish the sender\n\n- Fix: `send_batch` dropped the 51st guest of a page\n\nSigned-off-by: Test <test@example.invalid>"  # fmt: skip


@pytest.fixture
def fix(project):
    """The commit that brought the write-up, which was then moved."""
    project.commit("Start the shop", {"README.md": "A shop.\n"})
    project.campaign("mail", LOG)
    hash = project.commit(FIX)
    (project.root / ".planning/campaigns/completed").mkdir()
    project.git("mv", ".planning/campaigns/mail.md", ".planning/campaigns/completed/")
    project.commit("Tidy the folder")
    return hash


def add(project, name, cite, slug="mail"):
    edit = {"op": "add", "kind": "antipattern", "fields": {"name": name}, "cite": [cite]}
    given = json.dumps({"edits": [edit]})
    return project.learn("review", slug, "--answer", "-", "--json", stdin=given).json["verdicts"][0]


def test_the_worksheet_has_the_commits_that_wrote_the_write_up_or_name_it(project, fix):
    project.campaign("mail-retry", LOG)
    project.commit("Write the plan")
    project.commit("mail-retry: back off, with password=hunter2x9")
    sheet = project.learn("review", "mail").out
    assert re.findall(r"(?m)^### commit (\w+)", sheet) == [fix[:12]]
    assert "3| - Fix: `send_batch`" in sheet and "Signed-off-by" not in sheet
    sheet = project.learn("review", "mail-retry").out
    assert "back off" in sheet and "hunter2x9" not in sheet


def test_an_edit_may_rest_on_a_commit_and_is_checked_against_it(project, fix):
    assert "“52”" in add(project, "`send_batch` dropped 52 guests", f"{fix[:7]}:3")["reason"]
    first = project.git("rev-list", "--max-parents=0", "HEAD")
    assert "not one of" in add(project, "The shop started", f"commit {first[:12]}:1")["reason"]
    assert add(project, "`send_batch` dropped a guest", f"commit {fix}:3")["status"] == "applied"
    assert f"commit `{fix[:8]}`: “Fix:" in project.read(".planning/knowledge/mail-antipatterns.md")


def test_such_an_edit_holds_without_the_history_and_later_commits_ask_no_new_review(project, fix):
    add(project, "`send_batch` dropped a guest", f"commit {fix[:12]}:3")
    project.commit("Learn from mail")
    assert project.learn("report", "--json").json["backlog"][0]["unreviewed"] == []
    shutil.rmtree(project.root / ".git")
    [failure] = project.result("mail")["antipatterns"]
    assert failure["evidence"][0]["commit"] == fix[:12] and not failure["stale"]


def test_one_commit_that_two_write_ups_cite_is_no_repeat(project):
    for slug, date in (("mail", "2026-01-01"), ("sms", "2026-02-01")):
        project.campaign(slug, LOG, header=f"Status: completed\nCompleted: {date}")
    hash = project.commit(FIX)
    for slug in ("mail", "sms"):
        add(project, "`send_batch` dropped the last guest of a page", f"{hash[:12]}:3", slug)
    assert project.learn("report", "--json").json["repeats"] == []
    assert [each["strikes"] for each in project.learnings("list", "--kind", "antipattern")] == [1]


def test_of_many_commits_the_fixes_stay_and_none_is_cut_by_a_page(project):
    project.campaign("big-move", LOG + "".join(f"\nStep {n} went as the plan said.\n" for n in range(200)))  # fmt: skip
    for n in range(30):
        project.commit(f"big-move: part {n}\n\n" + "It moves one more table across.\n" * 20)
    project.commit("big-move: fix the lost index")
    pages = project.learn("review", "big-move", "--json").json["pages"]
    sheets = "".join(project.learn("review", "big-move", "--page", n + 1).out for n in range(pages))
    shown = re.findall(r"(?m)^### commit (\w+)", sheets)
    assert "fix the lost index" in sheets and 5 < len(shown) == len(set(shown)) < 30


def test_only_closing_trailers_are_left_out(project, fix):
    project.campaign("request-id", LOG)
    project.commit("request-id: fix the header\n\nOrder-by: was ignored.\n\nCc: A Person\nChange-Id: I12")  # fmt: skip
    sheet = project.learn("review", "request-id").out
    assert "1| request-id: fix the header\n3| Order-by: was ignored.\n\n" in sheet


def test_a_shallow_clone_does_not_blame_its_first_commit(project, fix, sandbox):
    project.commit("Fix the colour of the login page", {"a.css": "a {}\n"})
    clone = sandbox("clone")
    shutil.rmtree(clone.root)
    project.git("clone", "-q", "--depth", "1", project.root.as_uri(), clone.root)
    sheet = clone.learn("review", "mail").out
    assert "Chose a queue" in sheet and "login page" not in sheet


def test_a_write_up_that_is_named_by_its_path_has_its_commits_too(project, fix):
    project.commit("Fix the lost page", {"notes/outage.md": "# Outage\n\n## Root cause\n\nThe pager was off.\n"})  # fmt: skip
    assert "Fix the lost page" in project.learn("review", project.root / "notes/outage.md").out
