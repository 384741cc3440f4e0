"""The report's page, in real browsers."""

import socket

import pytest
from conftest import outside_tool
from playwright.sync_api import sync_playwright
from test_report import SOCKET, STASH, notes, struck

PHONE = {"width": 320, "height": 640}


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def written(project):
    assert project.learn("report", "--html", "out/report.html").code == 0
    return (project.root / "out/report.html").as_uri()


@pytest.fixture
def visit(browser):
    """Every page that a test opens must also raise no error, and fetch nothing."""
    context = browser.new_context(has_touch=True)
    fetched, errors = [], []
    context.on("request", lambda each: each.is_navigation_request() or fetched.append(each.url))
    context.on("weberror", errors.append)

    def open_report(project):
        page = context.new_page()
        page.goto(written(project))
        return page

    yield open_report
    context.close()
    assert (fetched, errors) == ([], [])


@pytest.fixture
def busy(demo):
    """The demo with two more repeats, one of them seen in an undated file."""
    for slug, date in (("lockers", "2026-01-05"), ("towels", "2026-03-20")):
        struck(demo, slug, date, ("Stash ate a file", STASH, "1 min"))
    struck(demo, "sauna", "2026-03-21", ("Probe hung", SOCKET, "1 min"))
    notes(demo, "jottings", "", ("Probe hung", SOCKET, "Set a timeout."))
    demo.learn("reminder-emails")
    return demo


def tiles(page):
    return page.locator("nav b").all_inner_texts()


def test_the_first_screen_says_what_to_fix(visit, busy):
    page = visit(busy)
    commands = page.locator("#actions kbd")
    assert commands.count() == 5 and "learn rules doctor --fix" in commands.all_inner_texts()
    box = commands.last.bounding_box()
    assert box["y"] + box["height"] < page.viewport_size["height"]
    assert "7 campaigns and 1 other source" in page.inner_text("header")
    page.click("#actions a >> nth=0")
    assert "Cure: Advice of towels." in page.inner_text(":target")


def test_under_a_filter_the_tiles_the_chart_and_the_lists_agree(visit, busy):
    page = visit(busy)
    before, unfiltered = tiles(page), page.inner_text("main")
    page.fill("#filter", "STASH swallowed")
    assert tiles(page) == ["1", "0", "0", "0", "0 of 0"] != before
    assert page.inner_text("nav a >> nth=0").endswith("repeated failure")
    shown = ("figure details", "#repeats article", "#actions li")
    assert [page.locator(f"{each}:visible").count() for each in shown] == [1, 1, 1]
    marked = {each.lower() for each in page.locator("mark").all_text_contents()}
    assert marked == {"stash", "swallowed"} and page.locator("article mark").first.is_visible()
    page.fill("#filter", "postmortem-invoice-export-2026")
    assert page.locator("#repeat-1 .sightings mark").is_visible()
    assert int(tiles(page)[3]) == page.locator("#follow-ups .entry:visible").count() > 0
    page.fill("#filter", "([\\")
    assert page.locator(".entry:visible").count() == 0
    page.fill("#filter", "")
    assert (page.inner_text("main"), page.locator("mark").count()) == (unfiltered, 0)


def test_the_filter_holds_after_a_link_and_back(visit, busy):
    page = visit(busy)
    page.fill("#filter", "stash")
    page.click("#actions a:visible")
    page.click("article:visible .source summary >> nth=0")
    page.click("text=The whole file >> visible=true")
    page.wait_for_url("**/*.md#L*")
    for _ in ("the file", "the anchor"):
        page.go_back()
        assert page.input_value("#filter") == "stash"
        assert page.locator("article:visible").count() == 1


def test_the_filter_holds_in_firefox(busy, tmp_path):
    from marionette_driver import By, Wait
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = outside_tool("firefox-esr", "firefox")
    # Without the cache of pages, Back must build the filter anew. Firefox would save a `.md` file.
    prefs = {"browser.sessionhistory.max_total_viewers": 0}
    elsewhere = busy.write("elsewhere.html", "<title>Elsewhere</title>").as_uri()
    firefox = Marionette(bin=program, port=port, headless=True, prefs=prefs, gecko_log=str(tmp_path / "log"))  # fmt: skip

    def visible(selector):
        return [e for e in firefox.find_elements(By.CSS_SELECTOR, selector) if e.is_displayed()]

    try:
        firefox.start_session()
        firefox.navigate(written(busy))
        visible("#filter")[0].send_keys("stash")
        visible("#actions a")[0].click()
        Wait(firefox).until(lambda _: visible("article:target"))
        firefox.navigate(elsewhere)
        for _ in ("the other page", "the anchor"):
            firefox.go_back()
            assert visible("#filter")[0].get_property("value") == "stash"
            assert len(visible("article")) == len(visible("figure details")) == 1
    finally:
        firefox.cleanup()


def test_evidence_opens_in_the_page_at_its_line_and_links_to_the_forge(visit, project):
    struck(project, "a", "2026-01-01", ("Stash ate a file", STASH, "1 min"))
    key = "AKIA" + "Q7W3E9R5T1Y8U2I6"
    entry = f"### Stash ate a file\n- **What happened:** {STASH}\n- **Fix:** Commit.\n- **Note:** key {key}\n### Next entry"  # fmt: skip
    project.postmortem("b", "## Summary\n" + "Words.\n" * 231 + f"## What Broke\n{entry}")
    commit = project.commit("First")
    project.git("remote", "add", "origin", "https://me:hunter2@github.com/acme/shop.git")
    source = visit(project).locator("#repeat-1 > .source")
    path = ".planning/postmortems/postmortem-b-2026-03-11.md"
    source.get_by_text(f"{path}:239").click()
    assert source.locator(".cited").inner_text() == "### Stash ate a file"
    assert [each.get_attribute("data-line") for each in source.locator(".lines div").all()] == list(map(str, range(236, 243)))  # fmt: skip
    forge, file = (each.get_attribute("href") for each in source.locator("a").all())
    assert forge == f"https://github.com/acme/shop/blob/{commit}/{path}?plain=1#L239"
    assert (project.root / "out" / file.partition("#")[0]).is_file()
    assert not any(secret in project.read("out/report.html") for secret in (key, "hunter2"))


def test_the_chart_has_every_repeat_and_gives_its_dates_to_touch_and_keyboard(visit, busy):
    for number in range(14):
        words = " ".join(f"w{number}x{each}" for each in "abcdef")
        for month in (5, 6):
            struck(busy, f"c{number}-{month}", f"2026-0{month}-{number + 1:02}", (words, f"{words} broke.", "0 min"))  # fmt: skip
    page = visit(busy)
    rows = page.locator("figure details")
    assert rows.count() == page.locator("article").count() == 17
    assert (page.locator(".dot").count(), page.locator(".dot.undated").count()) == (34, 1)
    probe = rows.filter(has_text="Probe hung")
    probe.locator(".undated").tap()
    assert "undated · jottings\n2026-03-21 · sauna" in probe.inner_text()
    page.focus("nav a >> nth=-1")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert "2026-02-04 · invoice-export" in rows.first.inner_text()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert "alembic upgrade" in page.inner_text("article:target")


def test_a_dead_rule_says_what_it_checks_every_cause_and_the_remedy(visit, project):
    project.campaign("a")
    project.write("app/a.py", "import os\nprint(1)\nprint(2)\n")
    project.harness({"name": "no-print", "pattern": r"^print\(", "filePattern": "app/**/*.py", "message": "Use the logger."})  # fmt: skip
    rule = visit(project).locator("#rules .entry")
    rule.locator("summary").click()
    for words in (r"app/**/*.py for ^print\(", "Use the logger.", "never runs it", "is a glob", "the anchors", "matches 2 places in today's code", "learn rules doctor --fix no-print"):  # fmt: skip
        assert words in rule.inner_text()


def test_follow_ups_are_by_campaign_and_the_newest_first(visit, demo):
    demo.write(".planning/knowledge/tidy-2026-03-30-patterns.md", "# Patterns: Tidy\n## Follow-ups\n- [ ] Sweep the logs.")  # fmt: skip
    page = visit(demo)
    groups = page.locator("#follow-ups .group > summary")
    assert groups.all_inner_texts() == ["2026-03-30 · tidy-2026-03-30 1 open", "2026-03-11 · reminder-emails 2 open", "2026-02-04 · invoice-export 3 open"]  # fmt: skip
    page.fill("#filter", "tidy")
    assert page.locator("#follow-ups .entry:visible > p").all_inner_texts() == ["Sweep the logs."]


def test_an_empty_project(visit, project):
    page = visit(project)
    assert page.locator("section").count() == 1
    assert ".planning/postmortems/" in page.inner_text("main") and "learn init" in page.inner_text("main")  # fmt: skip


def test_a_truncated_harness(visit, demo):
    demo.write(".claude/harness.json", demo.read(".claude/harness.json")[:90])
    page = visit(demo)
    assert "harness.json" in page.get_by_role("alert").inner_text()
    assert tiles(page)[-1] == "?" and "0 dead" not in page.inner_text("body")


def test_the_page_escapes_text_fits_a_phone_and_has_a_dark_side(visit, busy):
    hostile = '<img src=x onerror="document.title=1"> `</script><b>` ' + "x" * 90
    busy.campaign("odd", f"## Review Queue\n- [ ] {hostile}")
    page = visit(busy)
    page.set_viewport_size(PHONE)
    page.fill("#filter", "<img")
    assert page.locator("img").count() == 0 and "<img src=x" in page.inner_text("#follow-ups")
    page.fill("#filter", "")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.locator("#coverage").scroll_into_view_if_needed()
    assert 0 <= page.locator("#filter").bounding_box()["y"] < 20
    red = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    assert page.evaluate(red) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(red) < 50
