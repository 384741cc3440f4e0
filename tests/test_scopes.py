"""One pattern has one rule, and no rule is lost between two branches."""

import json
import subprocess

import pytest

from analyzer.jsregex.globs import as_file_pattern
from analyzer.jsregex.scopes import includes

HARNESS = ".claude/harness.json"


def add(project, files, code="boom("):
    return project.learn("rules", "add", code, "--literal", "--files", files, "--message", code)


def state(project, slug, *scopes):
    rows = "".join(f"| `boom\\(` | `{files}` | No. |\n" for files in scopes)
    project.campaign(
        slug, f"## Quality Rules\n\n| Regex | Files | Message |\n|---|---|---|\n{rows}"
    )


@pytest.mark.parametrize(
    ("wide", "narrow", "verdict"),
    [
        ("app/**", "app/jobs/*.py", True),
        ("**/*.py", "app/**/*.py", True),
        ("*.{ts,tsx}", r"\.tsx$", True),
        ("app/**", "lib/**", False),
        ("app/*.py", "app/**/*.py", False),
        ("app/**/*.py", "app/**", False),
        ("app/**/*.py", "*.py", False),
        ("*.ts", "*.{ts,tsx}", False),
        ("^app/", "(?:app)/", False),
    ],
)
def test_whether_a_scope_includes_another(wide, narrow, verdict):
    assert includes(as_file_pattern(wide), as_file_pattern(narrow)) == verdict


def test_a_second_scope_widens_the_one_rule(project, hook_fires):
    project.write("lib/old.py", "boom()\n")
    add(project, "app/**")
    assert "lib/old.py:1" in add(project, "lib/**").out
    [rule] = project.rules
    cases = [(rule, f"{folder}/a.py", "boom()") for folder in ("app", "lib", "tools")]
    assert hook_fires(*cases) == [True, True, False]
    before = project.snapshot()
    assert "duplicate" in add(project, "lib/deep/*.py").out and project.snapshot() == before
    project.learn("rules", "remove", "manual-1"), project.learn("rules", "accept", "manual-1")
    assert project.rules == [rule]


def test_a_twin_with_other_words_does_not_stand_for_files_that_it_misses(project):
    add(project, "app/*.py", "boom"), add(project, "app/**/*.py", "boom(")
    project.write("app/deep/a.py", "boom()\n")
    assert project.learn("check").code == 1


@pytest.mark.parametrize("runs", [[["a", "b"]], [["a"], ["b"]]])
def test_write_ups_widen_a_learned_rule_but_not_against_its_owner(project, hook_fires, runs):
    state(project, "a", "app/**/*.py", "jobs/**/*.py"), state(project, "b", "lib/**/*.py")
    for slugs in runs:
        project.learn(*slugs)
    [rule] = project.rules
    cases = [(rule, f"{folder}/a.py", "boom()") for folder in ("app", "jobs", "lib", "tools")]
    assert hook_fires(*cases) == [True, True, True, False]
    project.learn("--all")
    before = project.snapshot()
    project.learn("--all")
    assert project.snapshot() == before
    project.harness(rule | {"filePattern": "^app/"})
    project.learn("--all")
    assert project.rules[0]["filePattern"] == "^app/"


def test_a_write_up_does_not_widen_a_rule_that_a_person_wrote(project):
    project.harness({"name": "mine", "pattern": r"boom\(", "filePattern": "^app/", "message": "m"})
    state(project, "a", "lib/**/*.py")
    assert "mine has this pattern for other files" in project.learn().err
    assert project.rules[0]["filePattern"] == "^app/"


def test_two_branches_name_their_rules_apart_and_a_bad_merge_is_mended(project):
    project.harness(), project.commit("Start"), project.git("checkout", "-qb", "side")
    add(project, "*.py", "nap("), project.commit("Side"), project.git("checkout", "-q", "main")
    add(project, "*.py", "boom("), project.commit("Main")
    with pytest.raises(subprocess.CalledProcessError):
        project.git("merge", "side")
    kept = (line for line in project.read(HARNESS).split("\n") if line[:1] not in tuple("<=>"))
    both = "\n".join(kept).replace('"boom("\n', '"boom(",\n')
    project.write(HARNESS, both.encode())
    assert len(project.rules) == 1
    for words, code in ((["check"], 1), (["rules", "doctor"], 1), (["rules", "list"], 0)):
        done = project.learn(*words)
        assert done.code == code and '"name" twice' in done.out + done.err
    assert project.learn("rules", "remove", project.rules[0]["name"]).code == 2
    assert "pending" in add(project, "*.py", "third(").out and project.read(HARNESS) == both
    project.learn("rules", "doctor", "--fix")
    assert sorted(rule["message"] for rule in project.rules) == ["boom(", "nap("]
    assert all(rule["name"].count("-") == 1 for rule in project.rules)
    assert len({rule["name"] for rule in project.rules}) == 2 and project.learn("check").code == 0


def test_rules_that_were_run_together_under_one_name_get_two(project):
    entry = '{"name": "manual-1", "pattern": "a1", "pattern": "b1", "message": "A", "message": "B"}'
    project.write(HARNESS, '{"qualityRules": {"custom": [' + entry + "]}}")
    project.learn("rules", "doctor", "--fix")
    assert [tuple(rule.values()) for rule in project.rules] == [("manual-1", "b1", "B"), ("manual-1-2", "a1", "A")]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('{"qualityRules": {"custom": [RULE]},\n"qualityRules": {}}', 1),
        ('{"qualityRules": {"custom": [RULE],\n"custom": []}}', 1),
        ('{"qualityRules": {"custom": [RULE]}, "test": {"a": 1,\n"\\u0061": 2}}', 0),
    ],
)
def test_a_repeated_key_is_named_and_fails_check_if_it_hides_rules(project, text, code):
    project.write(HARNESS, text.replace("RULE", json.dumps({"pattern": "boom", "message": "m"})))
    done, before = project.learn("check"), project.read(HARNESS)
    assert done.code == code and f"{HARNESS}:2 has the key" in done.err
    assert project.learn("rules", "doctor", "--fix").code == 1 and project.read(HARNESS) == before


def test_each_of_several_stated_globs_keeps_its_meaning(project, hook_fires):
    state(project, "a", "*.py`, `web/*.ts")
    project.learn()
    cases = [(project.rules[0], path, "boom()") for path in ("app/a.py", "web/a.ts", "app/a.ts")]
    assert hook_fires(*cases) == [True, True, False]
