import json
import re
import shutil
import sys

import pytest

from analyzer.base import bundled

# The first two are one failure in other words. The last two share their words, and no cause.
TOLD = {
    "a": ("The scheduler fired the digest an hour late", "The digest cron was written in local time, and the host keeps UTC."),
    "b": ("Invoices went out before midnight", "Whoever wrote that cron line thought in local time; the machine runs on UTC."),
    "c": ("The thumbnail worker crashed on upload", "The thumbnail worker crashed on a large upload: the decoder ran out of memory."),
    "d": ("The thumbnail worker crashed on upload again", "The thumbnail worker crashed on a large upload: the decoder lacked a codec."),
}  # fmt: skip


def learn(project, slug, month, title, story, cure="Mend it."):
    date = f"2026-{month:02}-01"
    project.campaign(slug, header=f"Status: completed\nCompleted: {date}")
    project.postmortem(slug, f"## What Broke\n### {title}\n- **What happened:** {story}\n- **Fix:** {cure}\n", date)  # fmt: skip
    [failure] = project.result(slug)["antipatterns"]
    return "L" + failure["id"][1:]


@pytest.fixture
def ids(project):
    return {slug: learn(project, slug, at, *TOLD[slug]) for at, slug in enumerate(TOLD, 1)}


def offered(project, *flags):
    return set(re.findall(r"(?m)^L-\w+", project.learn("review", "--repeats", *flags).out))


def answer(project, *sets, flags=(), **parts):
    offered(project, *(each for each in flags if each == "--again"))
    given = json.dumps({"repeats": [{"occasions": each} for each in sets], **parts})
    done = project.learn("review", "--repeats", "--answer", "-", "--json", *flags, stdin=given)
    assert done.code == 0, done.err
    return done.json["verdicts"]


def repeats(project):
    return [each["campaigns"] for each in project.learn("report", "--json").json["repeats"]]


def strikes(project):
    return {each["id"]: each["strikes"] for each in project.learnings("list")}


def test_a_review_joins_what_words_miss_and_parts_what_they_confuse(project, ids):
    assert repeats(project) == [["c", "d"]] and offered(project) == set(ids.values())
    assert "like words alone, which can mislead: 1 of 1" in project.learn("report").out
    [verdict] = answer(project, [[ids["a"]], [ids["b"]]])
    assert verdict["status"] == "applied" and repeats(project) == [["a", "b"]]
    assert strikes(project) == {ids["a"]: 2, ids["c"]: 1, ids["d"]: 1}
    assert "like words alone" not in project.learn("report").out
    assert f"the same as {ids['a']}" in project.learn("show", ids["b"]).out
    for line in project.read(".planning/knowledge/learnings.jsonl").splitlines():
        assert bundled.schema_errors(json.loads(line), "learning") == []


def test_a_run_does_not_call_a_repeat_what_a_review_has_parted(project, ids):
    def seen_before():
        return project.result("d")["antipatterns"][0]["seen_before"]

    assert seen_before() == ["c"]
    answer(project, [[ids["a"]], [ids["b"]]])
    assert seen_before() == []
    assert "seen before" not in project.read(".planning/knowledge/d-antipatterns.md")
    answer(project, [[ids["c"]], [ids["d"]]], flags=["--again"])
    assert seen_before() == ["c"]
    answer(project, [[ids["c"], ids["d"]]], flags=["--again"])
    assert seen_before() == []


def test_it_survives_reruns_and_clones_and_is_not_asked_twice(project, ids, home):
    answer(project, [[ids["a"]], [ids["b"]]])
    project.learn("--all")
    shutil.rmtree(home / "cache")
    assert repeats(project) == [["a", "b"]] and offered(project) == set()
    assert offered(project, "--again") == set(ids.values())


def test_one_occasion_told_twice_is_one_lesson_and_no_repeat(project, ids):
    answer(project, [[ids["c"], ids["d"]]])
    assert repeats(project) == [] and strikes(project)[ids["c"]] == 1
    assert ids["d"] not in strikes(project)


def test_a_later_answer_corrects_what_it_names_and_leaves_the_rest(project, ids):
    answer(project, [[ids["a"]], [ids["b"]]], [[ids["c"]], [ids["d"]]])
    answer(project, [[ids["c"]]], [[ids["d"]]], flags=["--again"])
    assert repeats(project) == [["a", "b"]] and ids["d"] in strikes(project)


@pytest.mark.parametrize("named", "ab")
def test_naming_one_telling_of_a_lesson_brings_the_others(project, ids, named):
    answer(project, [[ids["a"]], [ids["b"]]])
    new = learn(project, "e", 5, "The backup ran at noon", "Its timer assumed our zone.")
    answer(project, [[ids[named]], [new]])
    assert repeats(project) == [["a", "b", "e"]]


def test_a_retelling_does_not_take_the_day_of_a_new_occasion(project, ids):
    new = learn(project, "e", 2, "The backup ran at noon", "Its timer assumed our zone.")
    answer(project, [[ids["a"], ids["b"]], [new]])
    assert repeats(project) == [["a", "e"]]


def test_an_answer_to_another_page_parts_nothing(project, ids):
    answer(project, [["L-0000000000"], ["L-1111111111"]])
    assert repeats(project) == [["c", "d"]] and offered(project) == set(ids.values())


def test_a_correction_does_not_stand_in_for_the_other_tellings(project, ids):
    project.edit(".planning/knowledge/c-antipatterns.md", "Mend it.", "Stream the image.")
    sheet = project.learn("review", "--repeats").out
    assert sheet.count("Stream the image.") == 1 and "lacked a codec" in sheet


def test_a_branch_that_passed_over_a_set_does_not_undo_it(project, ids):
    project.commit("Learn")
    project.git("branch", "other")
    answer(project, [[ids["a"]], [ids["b"]]])
    project.commit("Compare")
    project.git("checkout", "-q", "other")
    answer(project)
    project.commit("Compare too")
    project.git("merge", "-q", "--no-edit", "main")
    assert repeats(project) == [["a", "b"]]


def test_what_a_review_has_parted_is_no_duplicate_to_prune_or_load(project):
    for at, slug in enumerate("cd", 1):
        learn(project, slug, at, TOLD["c"][0], TOLD[slug][1])
    answer(project)
    assert len(strikes(project)) == 2 and "duplicate" not in project.learn("prune", "--dry-run").out
    assert len(project.learnings("load", "thumbnail worker")) == 2


def test_in_a_large_store_a_new_failure_is_compared_with_its_kin_and_their_lessons(project):
    words = [a + b for a in "bcdfghj" for b in ("ant", "elk", "owl", "emu", "yak")]
    project.stock(*({"kind": "antipattern", "text": f"{word} {word}x {word}z"} for word in words))
    ids = {
        "a": learn(project, "a", 1, "The digest cron ran an hour late", "It assumed local time, and the host keeps UTC."),
        "b": learn(project, "b", 2, "A cron in local time sent invoices early", "The host runs on UTC."),
    }  # fmt: skip
    answer(project, [[ids["a"]], [ids["b"]]])
    new = learn(project, "e", 5, "The backup cron ran an hour late", "It assumed local time on a UTC host.")  # fmt: skip
    assert offered(project) == {ids["a"], ids["b"], new}
    answer(project, [[ids["a"]], [ids["b"]], [new]])
    assert repeats(project) == [["a", "b", "e"]]


@pytest.mark.parametrize(
    ("occasions", "cause"),
    [([["c"], ["d"], ["L-0000000000"]], "the page printed last"), ([["c", "d"], ["c"]], "named twice"), ([[]], "")],
    ids=["unknown", "twice", "misshapen"],
)  # fmt: skip
def test_a_refused_set_changes_nothing_and_comes_again(project, ids, occasions, cause):
    [verdict] = answer(project, [[ids.get(each, each) for each in one] for one in occasions])
    assert verdict["status"] == "refused" and cause in verdict["reason"]
    assert repeats(project) == [["c", "d"]] and {ids["c"], ids["d"]} <= offered(project)


def test_opposite_advice_is_never_made_one_lesson(project):
    story = "The importer and the migration both took the orders table, and it locked."
    old = learn(project, "a", 1, "Orders locked", story, "Run the importer before the migration.")
    new = learn(project, "b", 2, "Orders locked", story, "Run the importer after the migration.")
    [verdict] = answer(project, [[old], [new]])
    assert "opposite advice" in verdict["reason"] and strikes(project) == {old: 1, new: 1}


def test_a_dry_run_and_an_answer_to_another_worksheet_write_nothing(project, ids):
    before = project.snapshot()
    answer(project, [[ids["a"]], [ids["b"]]], flags=["--dry-run"])
    [verdict] = answer(project, edits=[{"op": "drop", "ids": [ids["a"]]}])
    assert "with a TARGET" in verdict["reason"] and project.snapshot() == before
    given = json.dumps({"repeats": [{"occasions": [[ids["a"]]]}]})
    assert "with --repeats" in project.learn("review", "a", "--answer", "-", stdin=given).out


def test_with_sends_a_worksheet_whose_example_fits_the_schema(project, ids, tmp_path):
    example = re.search(r"(?s)```json\n(.*?)```", project.learn("review", "--repeats").out)[1]
    assert bundled.schema_errors(json.loads(example), "answer") == []
    script = tmp_path / "model.py"
    script.write_text(f"print('''{json.dumps({'repeats': [{'occasions': [[ids['a']], [ids['b']]]}]})}''')")  # fmt: skip
    done = project.learn("review", "--repeats", "--with", f"{sys.executable} {script}")
    assert "1 set applied" in done.out and repeats(project) == [["a", "b"]]


def test_two_projects_that_were_each_reviewed_still_share_a_repeat(project, ids, sandbox):
    answer(project)
    other = sandbox("other")
    for at, slug in enumerate("ac", 6):
        learn(other, f"{slug}2", at, *TOLD[slug])
    learn(other, "b2", 8, *TOLD["b"])
    answer(other)
    both = project.learn(
        "report", "--project", project.root, "--project", other.root, "--json"
    ).json["repeats"]
    assert any([name[-2:] for name in each["campaigns"]] == ["/a", "a2"] for each in both)
