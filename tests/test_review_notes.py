import json

import pytest

NOTE = ".planning/research/gateways.md"
FOUND = "The sandbox gateway accepts 900 messages a minute, and the live one 60.\n"


@pytest.fixture
def linked(project):
    project.write(NOTE, f"# Gateways\n\n{FOUND}")
    project.campaign("notify", "See [the trial](../research/gateways.md), README.md and docs/keys.md.\n\n## Decision Log\n\n- Chose a queue because the load is bursty.\n")  # fmt: skip
    project.write("docs/keys.md", "Kept out of git.\n")
    project.commit("Plan", {".gitignore": "docs/keys.md\n", "README.md": "About the shop.\n"})
    return project


def test_the_worksheet_has_the_notes_of_this_work_that_git_sees(linked):
    sheet = linked.learn("review", "notify").out
    assert f"### {NOTE}" in sheet and f"3| {FOUND}" in sheet
    assert "About the shop" not in sheet and "Kept out of git" not in sheet


def test_an_edit_that_cites_a_note_follows_its_lines_and_is_flagged_when_they_change(linked):
    def failure():
        [found] = linked.result("notify")["antipatterns"]
        return found["evidence"][0]["line"], found["stale"]

    edit = {"op": "add", "kind": "antipattern", "cite": ["gateways.md:3"], "fields": {"name": "The live gateway takes only 60 messages a minute"}}  # fmt: skip
    linked.learn("review", "notify", "--answer", "-", stdin=json.dumps({"edits": [edit]}))
    assert failure() == (3, False)
    linked.write(NOTE, f"# Gateways\n\nTried in March.\n\n{FOUND}")
    assert failure() == (5, False)
    linked.write(NOTE, "# Gateways\n\nBoth accept as many.\n")
    assert failure() == (3, True)
    (linked.root / NOTE).unlink()
    assert failure() == (3, True)


def test_a_plan_that_was_rewritten_after_the_write_up_is_left_out(linked):
    linked.commit("Plan the next work", {NOTE: "# Gateways\n\nNext, voice calls.\n"})
    assert "voice calls" not in linked.learn("review", "notify").out


def test_a_link_to_an_ignored_file_is_neither_shown_nor_quoted(linked):
    (linked.root / NOTE).unlink()
    (linked.root / NOTE).symlink_to("../../docs/keys.md")
    assert "Kept out of git" not in linked.learn("review", "notify").out
    (linked.root / "docs/open.md").symlink_to("keys.md")
    evidence = [{"path": "docs/open.md", "line": 1, "quote": "Kept out of git."}]
    given = json.dumps({"antipatterns": [{"name": "It was kept out", "evidence": evidence}]})
    assert "is ignored by git" in linked.learn("notify", "--propose", "-", stdin=given).err


def test_too_many_citations_are_refused_with_the_limit(linked):
    edit = {
        "op": "add",
        "kind": "antipattern",
        "cite": [f"{NOTE}:3"] * 9,
        "fields": {"name": "Slow"},
    }
    done = linked.learn("review", "notify", "--answer", "-", stdin=json.dumps({"edits": [edit]}))
    assert "is too long: 8 at most" in done.out


def test_a_short_name_that_two_sources_have_is_refused_with_both(project):
    project.write("docs/notify.md", FOUND)
    project.campaign("notify", "See docs/notify.md.")
    edit = {"op": "add", "kind": "antipattern", "cite": ["notify.md:1"], "fields": {"name": "Slow"}}
    done = project.learn("review", "notify", "--answer", "-", stdin=json.dumps({"edits": [edit]}))
    assert "could be .planning/campaigns/notify.md or docs/notify.md" in done.out
