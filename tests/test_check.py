import subprocess
import sys

import pytest

from analyzer.base import limits


@pytest.fixture
def ruled(project):
    project.harness(
        {"name": "no-boom", "pattern": r"boom\(", "filePattern": r"\.py$", "message": "No, 100%."},
        {
            "name": "no-latest",
            "pattern": ":latest$",
            "filePattern": "**/Dockerfile",
            "message": "Pin.",
        },
    )
    return project


def places(project, *words):
    found = project.learn("check", *words, "--json").json["violations"]
    return [f"{each['path']}:{each['line']}" for each in found]


def test_text_output(ruled):
    ruled.write("a.py", "x = 1\r\n😀 = boom()\r\n")
    done = ruled.learn("check", "a.py")
    assert (done.code, done.out) == (1, "a.py:2:5: No, 100%. [no-boom]\n    😀 = boom()\n")
    ruled.write("a.py", "x = 1\n")
    assert ruled.learn("check").code == 0


def test_every_file_type_and_legacy_globs(ruled):
    ruled.write("web/Dockerfile", "FROM node:latest\nRUN x\n")
    assert places(ruled) == ["web/Dockerfile:1"]
    assert "glob" in ruled.learn("check").err


def test_the_tracked_tree_paths_and_new_lines(ruled):
    ruled.commit("Start", {"old.py": "boom()\n", "src/é b.py": "boom()\n", "bin.py": b"\0boom()"})
    ruled.write("src/é b.py", "boom()\n++ boom(2)\n")
    ruled.write("src/new.py", "boom()\n")
    assert places(ruled) == ["old.py:1", "src/é b.py:1", "src/é b.py:2"]
    assert places(ruled, "src") == ["src/new.py:1", "src/é b.py:1", "src/é b.py:2"]
    assert places(ruled, "--changed") == ["src/new.py:1", "src/é b.py:2"]
    ruled.commit("More")
    assert places(ruled, "--changed") == []
    assert places(ruled, "src/new.py", "--changed", "HEAD~1") == ["src/new.py:1"]


def test_changed_before_the_first_commit(ruled):
    ruled.git("init", "-q")
    ruled.write("a.py", "boom()\n")
    assert places(ruled, "--changed") == ["a.py:1"]


@pytest.mark.parametrize("words", [["missing.py"], ["../outside.py"], ["--changed", "nope"]])
def test_bad_arguments(ruled, words):
    ruled.write("../outside.py", "boom()\n")
    ruled.commit("Start")
    done = ruled.learn("check", *words)
    assert (done.code, done.out) == (2, "") and words[-1] in done.err


def test_a_comment_allows_one_named_rule(ruled):
    ruled.write("a.py", "boom()  # learn-allow: no-boom\nboom()  # learn-allow: no-boom-2\n")
    assert places(ruled) == ["a.py:2"]


def test_github_and_sarif(ruled):
    ruled.write("a,b c.py", "boom()\n")
    annotation = ruled.learn("check", "--format", "github").out
    assert annotation == "::error file=a%2Cb c.py,line=1,col=1,title=no-boom::No, 100%25.\n"
    log = ruled.learn("check", "--format", "sarif").json
    [result] = log["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (log["version"], result["ruleId"]) == ("2.1.0", "no-boom")
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("a%2Cb%20c.py", 1)


def test_a_runaway_pattern_is_reported_and_the_others_still_run(project, monkeypatch):
    monkeypatch.setattr(limits, "MATCH_SECONDS", 0.05)
    project.harness(
        {"name": "runaway", "pattern": "(a|aa)+\\1b", "message": "m"},
        {"name": "broken", "pattern": "(", "message": "m"},
        {"name": "fine", "pattern": "aaa", "message": "m"},
    )
    project.write("a.txt", "a" * 200 + " b")
    done = project.learn("check")
    assert done.code == 1 and "[fine]" in done.out
    assert "runaway timed out on a.txt" in done.err and "broken is not enforced" in done.err


def test_with_the_real_pre_commit(ruled, release, monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    ruled.commit("Start", {"a.py": "boom()\n"})
    command = [sys.executable, "-m", "pre_commit", "try-repo", release.root, "--all-files"]
    done = subprocess.run(command, cwd=ruled.root, capture_output=True, text=True)
    assert done.returncode == 1 and "a.py:1:1: No, 100%." in done.stdout
