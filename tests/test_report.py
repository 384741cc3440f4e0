import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import sync_playwright

STASH = "Ran `git stash --include-untracked` for a checkpoint. The stash swallowed the new campaign file."
SOCKET = (
    "`socket.create_connection(host)` in `net.py` had no timeout. The probe hung on a dead host."
)


def struck(project, slug, date, *incidents):
    project.campaign(slug, header=f"Status: completed\nCompleted: {date}")
    entries = (f"### {title}\n- **What happened:** {story}\n- **Cost:** {cost}\n- **Fix:** Advice of {slug}.\n" for title, story, cost in incidents)  # fmt: skip
    project.postmortem(slug, "## What Broke\n" + "".join(entries), date)


def repeats(project, *words):
    return project.learn("report", "--json", *words).json["repeats"]


def test_the_demos_report_and_it_writes_nothing(demo):
    before = demo.snapshot()
    report = demo.learn("report", "--json").json
    [repeat] = report["repeats"]
    assert (repeat["campaigns"], repeat["minutes"]) == (["invoice-export", "reminder-emails"], 40)
    assert repeat["advice"].startswith("Stop the worker before") and repeat["guard"] is None
    assert [each["date"] for each in repeat["evidence"]] == ["2026-02-04", "2026-03-11"]
    assert [each["title"] for each in report["confirmed_patterns"]] == ["Rehearse migrations on a copy of production"]  # fmt: skip
    dates = [each["evidence"][0]["date"] for each in report["follow_ups"]]
    assert len(dates) == 5 and dates == sorted(dates)
    assert [(rule["name"], rule["state"]) for rule in report["rules"]] == [
        ("no-print-in-jobs", "dead")
    ]
    assert {"campaign": "waitlist", "lacks": ["postmortem", "knowledge files"]} in report[
        "coverage"
    ]
    assert "No rule guards it." in demo.learn("report").out and demo.snapshot() == before


def test_markdown_links_lead_to_the_quotes(demo):
    text = demo.learn("report", "--format", "markdown").out
    path, line = re.search(r"\]\((\S+)\?plain=1#L(\d+)\)", text).groups()
    assert "alembic upgrade" in demo.read(unquote(path)).split("\n")[int(line) - 1]


def test_code_links_what_titles_do_not_and_common_words_link_nothing(project):
    vague = "The test in this phase failed with an error."
    struck(project, "a", "2026-01-01", ("Checkpoint trouble", STASH, "1 min"), ("Phase 1 test failed", vague, "1 min"))  # fmt: skip
    struck(project, "b", "2026-02-01", ("Plan vanished", STASH, "1 min"), ("Phase 2 test failed", vague, "1 min"))  # fmt: skip
    assert [[e["quote"] for e in each["evidence"]] for each in repeats(project)] == [["Checkpoint trouble", "Plan vanished"]]  # fmt: skip


def test_ranking_is_by_campaigns_and_then_cost(project):
    cheap, dear = ("Stash ate a file", STASH, "1 min"), ("Probe hung", SOCKET, "3 hours")
    struck(project, "a", "2026-01-01", cheap, dear)
    struck(project, "b", "2026-02-01", cheap, dear)
    assert [each["title"] for each in repeats(project)] == ["Probe hung", "Stash ate a file"]
    struck(project, "c", "2026-03-01", cheap)
    assert repeats(project)[0]["advice"] == "Advice of c."


def test_a_knowledge_file_or_a_renamed_copy_is_not_a_second_campaign(project):
    struck(project, "a", "2026-01-01", ("Stash ate a file", STASH, "1 min"))
    struck(project, "a-copy", "2026-01-01", ("Stash ate a file", STASH, "1 min"))
    project.learn("a")
    theirs = "# Anti-patterns: A\n> Extracted: 2026-01-02\n{}\n## Failed Patterns\n### 1. Stash swallowed it\n- **What was done:** " + STASH  # fmt: skip
    project.write(".planning/knowledge/other-antipatterns.md", theirs.format("> Campaign: `.planning/campaigns/a.md`"))  # fmt: skip
    assert repeats(project) == []
    project.write(".planning/knowledge/other-antipatterns.md", theirs.format("> Campaign: none"))
    assert repeats(project)[0]["campaigns"] == ["a", "other"]


@pytest.mark.parametrize(("files", "state"), [(r"\.py$", "live"), ("**/*.py", "dead")])
def test_whether_a_rule_guards_it(project, files, state):
    project.write("net.py", "")
    project.harness({"name": "no-socket", "pattern": r"create_connection\(", "filePattern": files, "message": "m"})  # fmt: skip
    for slug, date in (("a", "2026-01-01"), ("b", "2026-02-01")):
        struck(project, slug, date, ("Probe hung", SOCKET, "1 min"))
    assert repeats(project)[0]["guard"] == {"rule": "no-socket", "state": state}


def test_several_projects(project, sandbox):
    other = sandbox("other")
    struck(project, "a", "2026-01-01", ("Stash ate a file", STASH, "1 min"))
    struck(other, "a", "2026-02-01", ("Stash ate a file", STASH, "1 min"))
    both = ("--project", project.root, "--project", other.root)
    assert repeats(project, *both)[0]["campaigns"] == ["project/a", "other/a"]


def test_advice_that_conflicts(project):
    project.campaign(
        "a", "## Decisions\n- Squash feature commits on merge.\n- Use tabs, not spaces."
    )
    project.campaign(
        "b", "## Decisions\n- Never squash feature commits on merge.\n- Use tabs not spaces."
    )
    [pair] = project.learn("report", "--json").json["conflicts"]
    assert [each["evidence"][0]["campaign"] for each in pair] == ["a", "b"]


def test_only_earlier_campaigns_are_seen_before(project):
    struck(project, "zebra", "2026-01-01", ("Stash ate a file", STASH, "1 min"))
    project.learn("--all")
    first = project.read(".planning/knowledge/zebra-antipatterns.md")
    struck(project, "apple", "2026-02-01", ("The plan vanished in a stash", STASH, "1 min"))
    assert project.learn("--all").out.count("seen before in zebra") == 1
    assert "seen before in zebra" in project.read(".planning/knowledge/apple-antipatterns.md")
    assert project.read(".planning/knowledge/zebra-antipatterns.md") == first
    assert [row["confidence"] for row in project.learnings("list")] == [8]


@pytest.fixture
def page(demo, chromium):
    hostile = '<img src=x onerror="document.title=1"> `</script><b>` ' + "x" * 90
    demo.campaign("odd", f"## Review Queue\n- [ ] {hostile}")
    demo.learn("report", "--html", "out/report.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url := (demo.root / "out/report.html").as_uri())
        yield page
        assert (requests, errors) == ([url], [])
        browser.close()


def test_the_page_works_by_keyboard(page, demo):
    assert page.locator(".dot").count() == 2
    quote = page.locator("#repeat-1 blockquote").first
    assert not quote.is_visible()
    while page.evaluate("document.activeElement.id") != "filter":
        page.keyboard.press("Tab")
    page.keyboard.type("ALEMBIC worker")
    assert page.locator(".entry:visible").count() == 1
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert quote.is_visible()
    href = page.locator("#repeat-1 a").first.get_attribute("href")
    assert (demo.root / "out" / href.partition("#")[0]).is_file()


def test_the_page_escapes_text_fits_a_phone_and_has_a_dark_side(page):
    assert page.locator("img").count() == 0 and "<img src=x" in page.inner_text("#follow-ups")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    red = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    assert page.evaluate(red) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(red) < 50


def test_the_page_replaces_only_an_earlier_report(demo):
    assert [demo.learn("report", "--html", "r.html").code for _ in range(2)] == [0, 0]
    demo.write("README.md", "Ours.")
    assert (
        demo.learn("report", "--html", "README.md").code == 2 and demo.read("README.md") == "Ours."
    )


def test_a_postmortem_that_gains_a_campaign_is_still_one_incident(project):
    project.write(
        ".planning/postmortems/postmortem-x-2026-01-01.md", f"# P\n## What Broke\n- {STASH}"
    )
    project.learn("--all")
    project.campaign("x", header="Status: completed\nCompleted: 2026-01-01")
    project.learn("--all")
    assert repeats(project) == []
