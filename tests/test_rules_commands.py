import itertools
import json

import pytest

from analyzer.rules import citadel_gate
from analyzer.rules.rewrite import repair_pattern

HARNESS = ".claude/harness.json"


def rule(name, pattern="boom", files=r"\.py$", message="m"):
    return {"name": name, "pattern": pattern, "filePattern": files, "message": message}


def states(project):
    rules = project.learn("rules", "list", "--json").json["rules"]
    return {each["name"] or each["pattern"]: each["state"] for each in rules}


def add(project, *words):
    return project.learn("rules", "add", *words, "--files", "app/**/*.py", "--message", "No.")


def test_list_shows_state_evidence_examples_and_hits(demo):
    demo.learn()
    demo.write("app/late.py", "smtplib.SMTP(x)\n")
    printed = demo.learn("rules", "list").out
    for expected in (
        "no-print-in-jobs  merged",
        "auto-reminder-emails-1  merged",
        "postmortem-reminder-emails-2026-03-11.md:9",
        "fires on smtplib.SMTP(host)",
        "app/late.py:1",
    ):
        assert expected in printed


def test_add_takes_literal_code_and_a_glob(project, hook_fires):
    assert add(project, "a || b || c**2", "--literal").code == 0
    [entry] = project.rules
    assert entry["name"] == "manual-1"
    cases = [(entry, "app/x/y.py", "a || b || c**2"), (entry, "app/y.py", "a"), (entry, "y.py", "a || b || c**2")]  # fmt: skip
    assert hook_fires(*cases) == [True, False, False]
    assert "duplicate" in add(project, "a || b || c**2", "--literal").out


def test_add_finds_its_example_in_git(project):
    project.commit("Start", {"app/a.py": "retry(times=9)\n"})
    project.commit("Calm down", {"app/a.py": "retry(policy)\n"})
    [added] = add(project, r"retry\(times=\d+", "--json").json["rules"]
    assert (added["bad"]["text"], added["good"]["text"]) == ("retry(times=9)", "retry(policy)")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["(?i)x"], "not JavaScript"),
        (["(x+)+y"], "too slow"),
        (["boom", "--bad", "bang"], "does not fire"),
        (["boom", "--good", "kaboom"], "good example too"),
    ],
)
def test_add_refuses_what_fails_the_proof(project, words, cause):
    done = add(project, *words)
    assert (done.code, project.rules) == (2, []) and cause in done.err


def test_a_rule_with_hits_waits_for_accept(project):
    project.write("app/a.py", "boom()\n")
    [suggested] = add(project, "boom", "--name", "no-boom", "--json").json["rules"]
    assert (suggested["state"], project.rules) == ("suggested", [])
    project.learn("rules", "accept", suggested["id"], "--dry-run")
    assert project.rules == []
    assert "app/a.py:1" in project.learn("rules", "accept", suggested["id"]).out
    assert states(project) == {"no-boom": "merged"}


def test_an_accepted_rule_is_stable_on_reruns(project):
    project.incident("`datetime.utcnow()` in `a.py` gave an odd label.")
    project.learn()
    project.learn("rules", "accept", "c")
    project.learn()
    before = project.snapshot()
    assert project.result()["rules"][0]["status"] == "duplicate"
    assert project.snapshot() == before and states(project) == {"auto-c-1": "merged"}


@pytest.mark.parametrize("word", ["auto-reminder-emails-1", "reminder-emails"])
def test_what_is_removed_stays_out_until_accepted_again(demo, word):
    before = demo.read(HARNESS)
    demo.learn()
    assert demo.learn("rules", "remove", word).code == 0
    demo.learn()
    assert demo.read(HARNESS) == before
    assert states(demo)["auto-reminder-emails-1"] == "removed"
    demo.learn("rules", "accept", "auto-reminder-emails-1")
    assert len(demo.rules) == 2


def test_a_foreign_rule_can_be_removed_and_unknown_names_are_refused(demo):
    assert demo.learn("rules", "remove", "nope").code == 2
    demo.learn("rules", "remove", "no-print-in-jobs")
    assert demo.rules == [] and states(demo) == {"no-print-in-jobs": "removed"}


@pytest.mark.parametrize(
    ("entry", "live", "problem"),
    [
        (rule("r", files="**/*.py"), False, "glob"),
        (rule("r", files="src/*.py"), False, "glob"),
        (rule("r", "(?P<n>x)"), False, "not JavaScript"),
        (rule("r", "a|b|c|d|e"), False, "four or more"),
        (rule("r", "[+*]x"), False, "in a row"),
        (rule("r", message=""), False, "no message"),
        (rule("r", files="Dockerfile$"), False, "does not check this file type"),
        (rule("r", files=r"\.go$"), False, "covers no file"),
        (rule("r", "^import x$"), True, "whole file"),
        (rule("r", r"\Aimport"), True, "plain text"),
        (rule("r", "(a+)+$"), True, "slow"),
        (7, False, "no pattern"),
    ],
)
def test_doctor_names_each_fault(project, entry, live, problem):
    project.harness(entry)
    project.commit("Start", {"src/a.py": "x = 1\n", "Dockerfile": "FROM x\n"})
    done = project.learn("rules", "doctor", "--json")
    [diagnosis] = done.json["rules"]
    assert (done.code, diagnosis["live"]) == (1, live)
    assert problem in " ".join(diagnosis["problems"])


def test_doctor_on_health_duplicates_hits_and_a_voided_config(project):
    project.write("a.py", "boom\n")
    project.harness(rule("one"))
    done = project.learn("rules", "doctor", "--json")
    assert (done.code, done.json["rules"][0]["hits"]) == (0, 1)
    project.harness(rule("one"), rule("two"))
    assert "duplicate of one" in project.learn("rules", "doctor").out
    project.edit(HARNESS, '"qualityRules"', '"schemaVersion": 2, "qualityRules"')
    assert "0 of 2 rules live" in project.learn("rules", "doctor").out
    project.harness(rule("one"))
    project.write(".citadel/effective-config.json", '{"sourceDigest": "sha256:0"}')
    assert "receipt is stale" in project.learn("rules", "doctor").out


def test_fix_changes_only_what_it_repairs_and_spares_a_nagging_rule(project, hook_fires):
    project.write("src/a.ts", "x\nnoisy\n")
    project.harness(rule("quiet", "^bad$", "src/**/*.{ts,tsx}"), rule("nag", "noisy", "**/*.ts"))
    before = project.read(HARNESS)
    assert "+" in project.learn("rules", "doctor", "--fix", "--dry-run").out
    assert project.read(HARNESS) == before
    printed = project.learn("rules", "doctor", "--fix").out
    lines = zip(before.split("\n"), project.read(HARNESS).split("\n"), strict=True)
    assert sum(old != new for old, new in lines) == 2
    assert '-        "pattern": "^bad$",' in printed and "src/a.ts:2: noisy" in printed
    assert hook_fires((project.rules[0], "src/x/y.tsx", "a\nbad\nb")) == [True]
    project.learn("rules", "doctor", "--fix", "nag")
    assert hook_fires((project.rules[1], "src/a.ts", "noisy")) == [True]


@pytest.mark.parametrize(
    "pattern",
    [
        r"a|b|ab|c\(|ba",
        r"x(?:a|b|c|\(|xx)",
        r"(x)(aa|b|c|ab|x)c",
        r"(a|b|c)x(a|b|x|c)\(",
        r"\|a\|\|b\|",
    ],
)
def test_too_many_pipes_are_rewritten_without_changing_the_meaning(node, pattern):
    repaired = repair_pattern(pattern)
    assert citadel_gate.skip_reason(repaired) is None
    texts = ["".join(each) for n in range(6) for each in itertools.product("abcx(", repeat=n)]
    matching = "([p, texts]) => texts.filter(text => RegExp(p).test(text))"
    expected = node(matching, [pattern, [*texts, "|a||b|"]])
    assert expected and node(matching, [repaired, [*texts, "|a||b|"]]) == expected


def test_an_anchor_that_means_the_file_is_left_alone(project):
    project.write("a.py", "# Licence\nx = 1\n")
    project.harness(
        rule("header", "^(?!# Licence)"), rule("eof", r"[^\n]$"), rule("not", "y", "!tests/**")
    )
    assert project.learn("check").code == 0
    assert json.loads(project.learn("rules", "doctor", "--fix", "--json").out)["repaired"] == []


def test_a_rule_whose_example_was_redacted_can_be_accepted(project):
    add(project, r'password = "\w+"', "--bad", 'password = "hunter22"')
    project.learn("rules", "remove", "manual-1")
    [accepted] = project.learn("rules", "accept", "manual-1", "--json").json["rules"]
    assert (accepted["state"], accepted["bad"]["text"]) == ("merged", 'password = "[redacted]"')
    assert not any(b"hunter22" in data for data in project.snapshot().values())


def test_literal_code_keeps_its_slashes(project, hook_fires):
    add(project, "/api/v1/", "--literal")
    cases = [(project.rules[0], "app/a.py", text) for text in ("get('/api/v1/x')", "myapi/v10")]
    assert hook_fires(*cases) == [True, False]


def test_a_named_rule_whose_pattern_is_rewritten_can_be_added_twice(project):
    added = [add(project, "^boom", "--name", "no-boom", "--json") for _ in range(2)]
    assert [each.json["rules"][0]["state"] for each in added] == ["merged", "duplicate"]
    assert add(project, "^bang", "--name", "no-boom").code == 2


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        (["--bad", "rest(1)"], "does not fire on the bad example `rest(1)`"),
        (["--good", "nap(2)"], "fires on the good example `nap(2)`"),
        (["--bad", "nap(2)", "--good", "rest(2)"], None),
    ],
)
def test_every_example_of_a_rule_is_proven(project, first, cause):
    words = ["rules", "add", r"nap\(", "--files", "*.py", "--message", "No."]
    done = project.learn(*words, *first, "--bad", "nap(1)", "--good", "wait(1)")
    assert (done.code, len(project.rules)) == ((2, 0) if cause else (0, 1))
    assert cause in done.err if cause else "fires on nap(1)" in done.out
