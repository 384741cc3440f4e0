import json
import re
import shlex
from urllib.parse import unquote

import pytest

from analyzer.report.forge import line_url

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


def actions(project, *words):
    return project.learn("report", "--json", *words).json["actions"]


def carry_out(project, action):
    for command in action["command"].split(" && "):
        done = project.learn(*shlex.split(command)[1:])
        assert done.code == 0, done.err
    return done


def twice(project, title="Stash ate a file", story=STASH):
    for slug, date in (("a", "2026-01-01"), ("b", "2026-02-01")):
        struck(project, slug, date, (title, story, "1 min"))


def notes(project, name, header, *failures):
    """A knowledge file that another tool wrote."""
    entries = (f"### {title}\n- **What was done:** {story}\n- **How to avoid:** {cure}\n" for title, story, cure in failures)  # fmt: skip
    project.write(f".planning/knowledge/{name}-antipatterns.md", f"# Anti-patterns: {name}\n{header}\n\n## Failed Patterns\n{''.join(entries)}")  # fmt: skip


def test_the_demos_report_and_it_writes_nothing(demo):
    demo.learn()
    before = demo.snapshot()
    report = demo.learn("report", "--json").json
    [repeat] = report["repeats"]
    assert (repeat["campaigns"], repeat["minutes"]) == (["invoice-export", "reminder-emails"], 40)
    assert repeat["advice"].startswith("Stop the worker before") and repeat["told"] == 0
    assert repeat["guard"] == {"rule": "G-57128114", "state": "live"}
    assert [each["date"] for each in repeat["evidence"]] == ["2026-02-04", "2026-03-11"]
    assert [each["title"] for each in report["confirmed_patterns"]] == ["Rehearse migrations on a copy of production"]  # fmt: skip
    dates = [each["evidence"][0]["date"] for each in report["follow_ups"]]
    assert len(dates) == 5 and dates == sorted(dates)
    assert [rule["state"] for rule in report["rules"]] == ["dead", "live"]
    assert {"campaign": "waitlist", "lacks": ["postmortem", "knowledge files"]} in report[
        "coverage"
    ]
    assert "Guarded by G-57128114" in demo.learn("report").out and demo.snapshot() == before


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


def every_format(project):
    project.learn("report", "--html", "r.html")
    return [project.learn("report").out, project.learn("report", "--format", "markdown").out, project.read("r.html")]  # fmt: skip


def test_a_cure_that_a_later_file_of_its_campaign_disproves_is_superseded(project):
    title = "Parallel workers overwrote each other's test database"
    story = "Two workers shared the schema `shop_test`, and one truncated the other's tables."
    struck(project, "a", "2026-01-01", (title, story, "1 min"))
    project.campaign("b", header="Status: completed\nCompleted: 2026-02-03")
    header = "> Extracted: 2026-02-0{}\n> Campaign: `.planning/campaigns/b.md`"
    notes(project, "b-start", header.format(1), (title, story, "Keep them apart. Give each `dbtool prefix --tables w{n}` first."))  # fmt: skip
    assert "dbtool prefix" in repeats(project)[0]["advice"]
    later = ("`dbtool prefix --tables <worker>` leaves the sequences shared", "Workers still shared the schema `shop_test`, and one reset the other's sequences.", "Run `dbtool clone` for each worker.")  # fmt: skip
    elsewhere = ("`dbtool clone` filled the laptop's disk", "A demo copy of production took 90 GB.", "Sample it.")  # fmt: skip
    notes(project, "b-end", header.format(2), later, elsewhere)
    report = project.learn("report", "--json").json
    [repeat] = report["repeats"]
    assert repeat["advice"] == "Run `dbtool clone` for each worker."
    assert [each["command"] for each in repeat["superseded"]] == ["dbtool prefix --tables"]
    assert [title, later[0]] in [[side["text"] for side in pair] for pair in report["conflicts"]]
    assert all(
        re.search(r"Superseded:.{1,20}dbtool prefix", each) for each in every_format(project)
    )


def test_one_sitting_written_up_twice_is_no_repeat(project):
    struck(project, "a", "2026-01-01", ("Stash ate a file", STASH, "1 min"))
    notes(project, "notes", "> Extracted: 2026-01-01", ("The stash swallowed a file", STASH, "Commit."))  # fmt: skip
    assert repeats(project) == []


def test_one_failure_with_two_symptoms_is_one_repeat_here_and_in_the_store(project):
    told = [
        ("`vitest` not found in the runner image", "Ran `vitest` in the runner image, and the shell found no executable. The image has no dev packages."),
        ("No `vitest` executable in the runner image", "The shell found no `vitest` executable: the runner image is built without dev packages."),
        ("Hand-installed packages vanish with a rebuild", "Installed `vitest` and other dev packages by hand in the runner. Each rebuild of the image wiped them."),
        ("A rebuild wiped the hand-installed packages", "After the rebuild of the runner image, the `vitest` dev packages installed by hand had vanished."),
    ]  # fmt: skip
    for month, (title, story) in enumerate(told, 1):
        struck(project, f"c{month}", f"2026-0{month}-01", (title, story, "1 min"))
    assert [len(each["campaigns"]) for each in repeats(project)] == [4]
    project.learn("--all")
    [lesson], [repeat] = project.learnings("list"), repeats(project)
    assert (lesson["id"], lesson["strikes"]) == (repeat["lesson"], 4)


def test_titles_that_agree_link_stories_that_share_little(project):
    struck(project, "a", "2026-01-01", ("Expired signing certificate blocked the release", "Notarisation refused Friday's installer; Apple's portal gave code 4012, and marketing had announced noon. Nobody owned renewal, and the keychain on both laptops needed replacing.", "1 min"))  # fmt: skip
    struck(project, "b", "2026-02-01", ("Signing certificate expired on Android", "Gradle produced a bundle that Play rejected overnight, so testers in Lisbon kept an outdated beta. Finding its keystore password took several emails and a vault ticket.", "1 min"))  # fmt: skip
    assert [each["campaigns"] for each in repeats(project)] == [["a", "b"]]


def test_campaigns_and_other_sources_are_counted_apart(project):
    struck(project, "a", "2026-01-01", ("Stash ate a file", STASH, "1 min"))
    assert all(re.search(r"1 campaign\b", each) for each in every_format(project))
    notes(project, "fix-2026-02-01", "> Campaign: n/a", ("Stash ate a file", STASH, "Commit."))
    notes(project, "other", "> Campaign: n/a", ("Probe hung", SOCKET, "Set a timeout."))
    assert all("1 campaign and 2 other sources" in each for each in every_format(project))
    assert [(e["campaign"], e["date"]) for e in repeats(project)[0]["evidence"]] == [("a", "2026-01-01"), ("fix-2026-02-01", "2026-02-01")]  # fmt: skip


def test_each_actions_command_does_its_job(project):
    twice(project)
    project.campaign("c", "## Decisions\n- Squash feature commits on merge.", "Status: completed\nCompleted: 2026-03-01")  # fmt: skip
    project.campaign("d", "## Decisions\n- Never squash feature commits on merge.", "Status: completed\nCompleted: 2026-04-01")  # fmt: skip
    notes(project, "theirs", "> Extracted: 2026-01-05", ("Probe hung", SOCKET, "Set a timeout."))
    project.write("app.py", "")
    project.harness({"name": "no-eval", "pattern": r"eval\(", "filePattern": "**/*.py", "message": "m"})  # fmt: skip
    first = actions(project)
    assert [each["kind"] for each in first] == ["repeat", "rules", "conflict", "learn", "import"]
    for text in every_format(project):
        assert text.index("Fix this week") < text.index("learn rules doctor --fix") < text.rindex("Repeats")  # fmt: skip
    assert "Stash ate a file" in carry_out(project, first[0]).out
    for each in actions(project)[1:3]:
        carry_out(project, each)
    assert [(each["kind"], each["command"]) for each in actions(project)] == [("repeat", "learn review --unguarded"), ("review", "learn review --all --with claude")]  # fmt: skip
    project.learn("review", "--unguarded", "--answer", "-", stdin='{"guards": []}')
    command = shlex.split(actions(project)[0]["command"].replace("PATTERN", "'git stash'"))
    assert project.learn(*command[1:]).code == 0
    assert [each["kind"] for each in actions(project)] == ["review"]


def test_what_guards_a_repeat_whether_it_struck_since_and_how_often_the_agent_was_told(demo):
    demo.learn("--all")
    assert repeats(demo)[0]["struck_since_guard"] == []
    for session in ("s1", "s2"):
        event = {"hook_event_name": "PreToolUse", "session_id": session, "cwd": str(demo.root), "tool_name": "Bash", "tool_input": {"command": "alembic upgrade head"}}  # fmt: skip
        assert "worker" in demo.learn("hook", stdin=json.dumps(event)).out
    demo.learn("load", "alembic upgrade lock")
    story = "`alembic upgrade head` waited for a lock that the worker held on the table."
    struck(demo, "later", "2026-04-01", ("`alembic upgrade` hung on the worker's lock", story, "5 min"))  # fmt: skip
    [repeat] = repeats(demo)
    assert (repeat["struck_since_guard"], repeat["told"], repeat["looked_up"]) == (["later"], 2, 1)
    assert actions(demo)[0]["title"].startswith("Tighten the guard")
    assert "G-57128114" in carry_out(demo, actions(demo)[0]).out
    for text in every_format(demo):
        assert "struck again after the guard was made on 2026-03-12: later" in text
        assert "told 2 times on this machine" in text


def test_only_rules_that_a_repair_revives_are_promised(project):
    project.write("app.py", ""), project.write("Dockerfile", "")
    project.harness(*({"name": files, "pattern": "eval", "filePattern": f"**/{files}", "message": "m"} for files in ("*.py", "Dockerfile")))  # fmt: skip
    [action] = actions(project)
    assert action["title"] == "Repair 1 dead rule"
    project.learn(*shlex.split(action["command"])[1:])
    assert actions(project) == [] and "1 live, 1 dead" in project.learn("report").out


def test_a_rule_is_as_old_as_its_commit(project):
    twice(project, "Probe hung", SOCKET)
    project.write("net.py", "")
    project.harness({"name": "no-socket", "pattern": r"create_connection\(", "filePattern": r"\.py$", "message": "m"})  # fmt: skip
    assert repeats(project)[0]["struck_since_guard"] is None
    project.commit("Add a rule", date="2026-01-15T12:00:00Z")
    assert repeats(project)[0]["struck_since_guard"] == ["b"]


def test_a_guard_is_silent_until_its_lesson_is_learned(demo):
    assert "silent until" in actions(demo)[0]["reason"] and actions(demo)[0]["command"] == "learn --all"  # fmt: skip
    carry_out(demo, actions(demo)[0])
    assert repeats(demo)[0]["guard"]["state"] == "live"


def test_a_waiting_guard_is_to_be_accepted(demo):
    demo.edit(".planning/knowledge/guards.jsonl", '"active"', '"pending"')
    demo.learn("--all")
    assert actions(demo)[0]["command"] == "learn rules accept G-57128114"
    carry_out(demo, actions(demo)[0])
    assert repeats(demo)[0]["guard"]["state"] == "live"


def test_a_persons_correction_wins_and_what_they_forgot_is_gone(project):
    twice(project)
    project.learn("--all")
    project.edit(".planning/knowledge/a-antipatterns.md", "Advice of a.", "Commit the plan first.")
    assert repeats(project)[0]["advice"] == "Commit the plan first."
    project.learn("forget", repeats(project)[0]["lesson"])
    assert repeats(project) == []


def test_a_review_counts(project):
    twice(project)
    finding = project.result("b")["antipatterns"][0]["id"]
    answer = json.dumps({"edits": [{"op": "drop", "ids": [finding]}]})
    assert project.learn("review", "b", "--answer", "-", stdin=answer).code == 0
    report = project.learn("report", "--json").json
    assert report["repeats"] == [] and report["backlog"][0]["unreviewed"] == []


def test_a_decision_that_its_own_campaign_took_back_is_no_conflict(project):
    project.campaign("a", "## Decisions\n| Decision | Outcome |\n|---|---|\n| Cache prices in Redis | reverted |")  # fmt: skip
    project.postmortem("a", "## Decisions\n- Cache prices in Redis")
    assert project.learn("report", "--json").json["conflicts"] == []


FOLLOW_UPS = """
## Follow-ups
- [ ] Page the export.
- Make sure that the backup is verified.
- Cache strategy validated. It served 9 of 10 reads.

| Tier | Hits | Rows |
|---|---|---|
| `warm` | 785 | 352,465 |

### Closed and removed
- The old importer's flag.

## Completed phases
### Next steps
- Index the ledger.
"""


def test_finished_work_is_no_follow_up(project):
    project.campaign("a", FOLLOW_UPS)
    found = project.learn("report", "--json").json["follow_ups"]
    assert [each["text"] for each in found] == ["Page the export.", "Make sure that the backup is verified.", "Index the ledger."]  # fmt: skip


def test_quotes_show_no_bars_or_boxes(project):
    project.postmortem("a", f"## What Broke\n| Problem | Fix |\n|---|---|\n| {STASH} | Try `a \\| b`. |", "2026-01-01")  # fmt: skip
    project.postmortem("b", f"## What Broke\n- [x] 404 files: {STASH}", "2026-02-01")
    quotes = re.findall("“(.*)”", project.learn("report").out)
    assert quotes == [f"{STASH} · Try `a \\| b`.", f"404 files: {STASH}"]


def test_markdown_fits_a_comment_and_all_leaves_nothing_out(project):
    for number in range(40):
        words = " ".join(f"w{number // 2}x{each}" for each in "abcdef")
        struck(project, f"c{number}", f"2026-0{1 + number % 2}-{1 + number // 2:02}", (words, f"{words} broke.", "1 min"))  # fmt: skip
        project.write(f".planning/postmortems/postmortem-x{number}.md", f"# P\n## Follow-ups\n- Mend part {number}.")  # fmt: skip
    brief, whole = (project.learn("report", "--format", "markdown", *more).out for more in ([], ["--all"]))  # fmt: skip
    assert brief.count("\n") < 130 and brief.count("\n### ") == 5 and "And 15 more." in brief
    assert whole.count("\n### ") == 20 and whole.count("Mend part") == 40
    assert "and 10 more; --all" in project.learn("report").out
    assert project.learn("report", "--all").out.count("Cure: ") == 20


def test_the_cure_is_never_cut(project):
    cure = (
        "Commit the plan first. " + "Then check that the tree is clean once more. " * 12 + "Done."
    )
    twice(project)
    project.edit(".planning/postmortems/postmortem-b-2026-02-01.md", "Advice of b.", cure)
    assert all(cure in each for each in every_format(project))


def test_an_empty_project_is_told_where_we_looked_and_what_to_run(project):
    for text in every_format(project):
        assert ".planning/campaigns/" in text and "learn init" in text
        assert not re.search("Repeats|Coverage|None|Rule health", text)


def test_a_truncated_harness_is_a_warning_and_no_count(demo):
    demo.write(".claude/harness.json", demo.read(".claude/harness.json")[:90])
    report = demo.learn("report", "--json").json
    assert "harness.json" in report["warnings"][0] and report["repeats"][0]["guard"]
    assert all("Rules: unknown" in text for text in every_format(demo))
    assert "**Warning:** .claude/harness.json" in every_format(demo)[1]


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("git@github.com:acme/shop.git", "https://github.com/acme/shop/blob/c0/a%20b.md?plain=1#L7"),
        ("https://me:token@github.com/acme/shop/", "https://github.com/acme/shop/blob/c0/a%20b.md?plain=1#L7"),
        ("ssh://git@gitlab.example.com:2222/a/b/c.git", "https://gitlab.example.com/a/b/c/-/blob/c0/a%20b.md?plain=1#L7"),
        ("git@bitbucket.org:acme/shop.git", "https://bitbucket.org/acme/shop/src/c0/a%20b.md#lines-7"),
        ("https://codeberg.org/acme/shop.git", "https://codeberg.org/acme/shop/src/commit/c0/a%20b.md?display=source#L7"),
        ("https://code.example.com/acme/shop.git", None),
        ("/srv/git/github.com/shop", None),
    ],
)  # fmt: skip
def test_a_line_on_a_forge(remote, url):
    assert line_url(remote, "c0", "a b.md", 7) == url


def test_a_comment_links_committed_files_to_the_forge_from_a_folder_of_the_repository(sandbox):
    top, project = sandbox("top"), sandbox("top/shop")
    struck(project, "a", "2026-01-01", ("Stash ate a file", STASH, "1 min"))
    commit = top.commit("First")
    top.git("remote", "add", "upstream", "git@github.com:acme/all.git")
    struck(project, "b", "2026-02-01", ("Stash ate a file", STASH, "1 min"))
    text = project.learn("report", "--format", "markdown").out
    assert f"[a](https://github.com/acme/all/blob/{commit}/shop/.planning/postmortems/" in text
    assert "[b](.planning/postmortems/" in text


def test_a_teams_template_keeps_the_values_of_the_first_release(demo):
    template = """\
    {{ projects, episodes, confirmed, conflicts, gaps, notices, health, place, dated, ticks }}
    {% for r in charted %}{{ r.title | inline | cell }} {{ r | reach }} {{ r | guard }} {{ r.minutes }}
    {{ r.advice | shorten(9) }} {{ r.guard.rule }} {{ r.guard.state }} {{ r.title | pieces | list }}
    {% for s in r.sightings %}{{ href(s) }} {{ s | quoted }} {{ s.story }} {{ s.episode.day }}{% endfor %}{% endfor %}
    {% for r in rules %}{{ r.name }}: {{ r.state }}, {{ r.hits }}, {{ r.problem }}{% endfor %}
    {{ follow_ups[0].episode.name }} {{ repeats | length }}
    """
    demo.write(".planning/learn-templates/report.md.j2", template)
    text = demo.learn("report", "--format", "markdown").out
    assert "no-print-in-jobs: dead, 0, filePattern is a glob" in text and text.endswith("invoice-export 1\n")  # fmt: skip


def test_another_projects_files_are_imported_from_that_project(project, sandbox):
    other = sandbox("other")
    notes(other, "theirs", "> Extracted: 2026-01-05", ("Probe hung", SOCKET, "Set a timeout."))
    both = ("--project", project.root, "--project", other.root)
    [action] = actions(project, *both)
    assert action["command"] == "learn import ../other/.planning/knowledge --project ../other"
    carry_out(project, action)
    assert other.texts("list") == ["Probe hung. Set a timeout."] and actions(project, *both) == []


def test_a_file_that_only_copies_another_does_not_wait_to_be_imported(project):
    for name in ("first", "copy"):
        notes(project, name, "> Campaign: probe", ("Probe hung", SOCKET, "Set a timeout."))
    [action] = actions(project)
    assert action["title"] == "Import 2 knowledge files"
    carry_out(project, action)
    assert actions(project) == []
