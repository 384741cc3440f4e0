import json
import re
import shutil

import pytest

LOG = "## Decision Log\n\n- Chose a queue for the sender because the load is bursty.\n"
CODE = {"sender.py": "def send_batch(): ...\n"}
FIX = "Finish the sender\n\n- Fix: `send_batch` dropped the 51st guest of a page\n\nSigned-off-by: Test <test@example.invalid>"  # fmt: skip


@pytest.fixture
def fix(project):
    """The commit that brought the write-up, which was then moved."""
    project.commit("Start the shop", {"README.md": "A shop.\n"})
    project.campaign("mail", LOG)
    hash = project.commit(FIX, CODE)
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
    hash = project.commit(FIX, CODE)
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
    project.commit("Fix the lost page", {"notes/outage.md": "# Outage\n\n## Root cause\n\nThe pager was off, so a page was lost.\n", "pager.py": "ON = True\n"})  # fmt: skip
    assert "Fix the lost page" in project.learn("review", project.root / "notes/outage.md").out


WORK = """Status: completed
Started: 2026-03-09
Completed: 2026-03-10

Guests get a reminder by SMS through a gateway. The gateway client retries, and templates hold the text.
"""
GATEWAY = """@retry.on(Busy)
def deliver(text):
    try:
        return client.post(text[:max_chars])
    except Exception:
        return None
"""


@pytest.fixture
def history(project):
    """The write-up is committed apart from its work, and no commit names it."""

    def commit(message, files, day=10):
        return project.commit(message, files, f"2026-03-{day:02}T12:00:00Z")[:12]

    commit("Start the shop", {"cart.py": "x = 1\n"}, 1)
    made = {
        "old": commit("Try an SMS gateway client for guest reminders", {"try.py": "x = 1\n"}, 2),
        "work": commit("Remind guests by SMS through the gateway", {"gateway.py": GATEWAY}, 9),
        "other": commit("Round the cart's total to cents", {"cart.py": "x = 2\n"}),
        "fix": commit("Fix: `max_chars` cut an emoji of an SMS reminder in half", {"gateway.py": GATEWAY.replace("text[:max_chars]", "clip(text)")}, 11),
    }  # fmt: skip
    project.campaign("notify", LOG, header=WORK)
    commit("Write up the SMS gateway reminders", {}, 11)
    return made


def shown(project, slug):
    return re.findall(r"(?m)^### commit (\w+)", project.learn("review", slug).out)


def test_commits_of_its_days_are_found_by_their_words_with_their_later_fixes(project, history):
    project.campaign("cart", "The cart's total is rounded to cents.", header=WORK.split("\n\n")[0])
    assert shown(project, "notify") == [history["work"], history["fix"]]


def test_a_fix_comes_with_its_code_which_an_edit_may_cite(project, history):
    sheet = project.learn("review", "notify").out
    assert "3| diff of gateway.py:\n4|   @retry.on(Busy)" in sheet and sheet.count("| diff of") == 1
    name, fix = "`except Exception` hid a cut emoji", history["fix"]
    assert add(project, name, f"{fix}:1", "notify")["status"] == "refused"
    assert (
        add(project, f"{name} in gateway.py, until {fix}", f"{fix}:7-10", "notify")["status"]
        == "applied"
    )


KEY = "\n".join(["Zm9vYmFy" * 8] * 3)


@pytest.mark.parametrize(
    ("path", "beside"),
    [
        ("mail.py", 'password = "inner2x9"'),
        ("mail.py", f"-----BEGIN RSA PRIVATE KEY-----\n{KEY}"),
        ("mail.py", KEY),
        (".env", "pin=inner"),
        ("prod.env", "pin=inner"),
        ("config/secrets.yml", "pin: inner"),
        ("ignored_since.py", "pin = 'inner'"),
    ],
)
def test_no_fix_is_shown_beside_a_secret(project, path, beside):
    project.campaign("mail-out", LOG)
    project.commit("Start", {path: f"smtp_host = 1\n{beside}\n", "port.py": "smtp_port = 1\n"})
    changed = {path: f"smtp_host = 2\n{beside}\n", "port.py": "smtp_port = 2\n"}
    project.commit("Fix mail-out\n\n- `smtp_host` was wrong\n- `smtp_port` too", changed)
    project.git("rm", "-q", "--cached", "--ignore-unmatch", "ignored_since.py")
    project.commit("Keep it out", {".gitignore": "ignored_since.py\n"})
    sheet = project.learn("review", "mail-out").out
    assert re.findall(r"\| diff of (.*):", sheet) == ["port.py"]


def test_a_rule_may_cite_a_whole_hunk(project, history):
    rule = {"pattern": r"\[:max_chars\]", "filePattern": "**/*.py", "message": "Use clip().", "cite": [f"{history['fix']}:4-10"],
            "bad": {"text": "text[:max_chars]"}, "good": {"text": "clip(text)"}}  # fmt: skip
    given = json.dumps({"rules": [rule]})
    done = project.learn("review", "notify", "--answer", "-", "--json", stdin=given)
    assert done.json["verdicts"][0]["status"] == "applied"


def test_another_write_up_at_the_end_of_the_calendar_does_no_harm(project, history):
    project.campaign("ever", header="Status: completed\nStarted: 0001-01-01\nCompleted: 9999-12-31")
    assert history["work"] in shown(project, "notify")


def test_a_commit_that_only_keeps_the_lessons_is_no_source(project):
    project.campaign("mail-out", LOG)
    work = project.commit("mail-out: queue the sender", CODE)
    project.learn("mail-out")
    project.commit("Learn from mail-out")
    assert shown(project, "mail-out") == [work[:12]]
