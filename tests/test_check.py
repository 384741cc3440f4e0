import json
import shutil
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
    repo = {"repo": str(release.root), "rev": release.git("rev-parse", "HEAD")}
    hooks = [
        {"id": "learn-check"},
        {"id": "learn-check", "alias": "with-args", "args": ["--format", "github"]},
        {"id": "learn-check-changed"},
    ]
    ruled.write(".pre-commit-config.yaml", json.dumps({"repos": [repo | {"hooks": hooks}]}))
    ruled.commit("Start", {"a.py": "boom()\n", "-notes.txt": "x\n"})

    def run(*words):
        command = [sys.executable, "-m", "pre_commit", "run", *words]
        done = subprocess.run(command, cwd=ruled.root, capture_output=True, text=True)
        return done.returncode, done.stdout

    code, said = run("learn-check", "--all-files")
    assert code == 1 and "a.py:1:1: No, 100%." in said and "file=a.py" in said
    assert "usage" not in said
    ruled.write("a.py", "boom()\nx = 1\n"), ruled.write("-h", "x\n"), ruled.git("add", "-A")
    ruled.write("untracked.py", "boom()\n")
    assert run("learn-check-changed")[0] == 0
    ruled.write("a.py", "boom()\nboom(2)\n"), ruled.git("add", "a.py")
    code, said = run("learn-check-changed")
    assert code == 1 and "a.py:2:1" in said and "a.py:1:1" not in said
    ruled.commit("Past the hook")
    assert "a.py:2:1" in run("learn-check-changed", "--from-ref", "HEAD~1", "--to-ref", "HEAD")[1]


@pytest.fixture
def monorepo(project, sandbox):
    for name in ("api", "libs/web"):
        word = name.rpartition("/")[2]
        inner = sandbox(f"project/{name}")
        inner.harness({"name": "ban", "pattern": word, "filePattern": "^src/", "message": word})
        inner.write("src/a.py", "api\nweb\nroot\n")
    (project.root / ".planning").rmdir()
    project.commit("Start")
    return project


def test_each_file_is_checked_by_its_own_project(monorepo):
    both = ["api/src/a.py:1", "libs/web/src/a.py:2"]
    assert places(monorepo) == places(monorepo, "api/src/a.py", "libs") == both
    monorepo.write("libs/web/src/a.py", "api\nweb\nroot\nweb api\n")
    assert places(monorepo, "--changed") == ["libs/web/src/a.py:4"]
    monorepo.write("api/.claude/harness.json", "{")
    done = monorepo.learn("check")
    assert done.code == 2 and "In api/: .claude/harness.json is not valid JSON" in done.err


def test_an_outer_rule_reaches_an_inner_project_by_naming_its_folder(monorepo):
    monorepo.write("docs/.planning/notes.py", "root\n")
    monorepo.harness(
        {"name": "general", "pattern": "root", "filePattern": r"\.py$", "message": "m"},
        {"name": "named", "pattern": "root", "filePattern": "^api/", "message": "m"},
    )
    assert places(monorepo, "api", "docs", "libs") == [
        *("api/src/a.py:1", "api/src/a.py:3", "docs/.planning/notes.py:1", "libs/web/src/a.py:2")
    ]


@pytest.mark.parametrize("words", [[], ["--project", "libs/web"]])
def test_a_code_host_gets_paths_from_the_repositorys_root(monorepo, words):
    assert "file=libs/web/src/a.py," in monorepo.learn("check", *words, "--format", "github").out
    [run] = monorepo.learn("check", *words, "--format", "sarif").json["runs"]
    result, rules = run["results"][-1], run["tool"]["driver"]["rules"]
    location = result["locations"][0]["physicalLocation"]["artifactLocation"]
    assert location["uri"] == "libs/web/src/a.py" and len({r["id"] for r in rules}) == len(rules)
    assert rules[result["ruleIndex"]]["shortDescription"]["text"] == "web"


def test_the_root_of_a_monorepo_is_not_made_a_project(monorepo, sandbox):
    for name in ("api", "libs/web"):
        sandbox(f"project/{name}").incident("The queue lost a job.")
    paths = [f"{name}/.planning/campaigns/c.md" for name in ("api", "libs/web")]
    assert monorepo.learn(paths[0]).code == monorepo.learn("review", paths[0]).code == 0
    assert (monorepo.root / "api/.planning/knowledge/c-antipatterns.md").exists()
    assert "projects api and libs/web" in monorepo.learn(*paths).err
    doctor = monorepo.learn("rules", "doctor")
    assert doctor.code == 1 and "--project libs/web" in doctor.out
    assert not (monorepo.root / ".planning").exists()


@pytest.mark.parametrize(
    ("attributes", "encoding"),
    [("*.py -diff", "utf-8"), ("*.py binary", "utf-8"), ("", "utf-16"), ("*.py diff=x", "utf-8")],
)
def test_a_file_that_git_will_not_diff_is_still_checked(ruled, attributes, encoding):
    ruled.commit("Start", {".gitattributes": attributes, "a.py": "boom()\nx\n".encode(encoding)})
    ruled.git("config", "diff.x.binary", "true")
    ruled.write("a.py", "boom()\nx\nboom(2)\n".encode(encoding))
    assert places(ruled, "--changed") == ["a.py:3"]


def test_a_violation_that_no_added_line_holds_is_still_new(project):
    project.harness({"name": "r", "pattern": r"get\((?![^)]*wait)[^)]*\)", "filePattern": "^app/", "message": "m"})  # fmt: skip
    files = {
        "app/cut.py": "get(\n  url,\n  wait=1,\n)\n",
        "app/unallowed.py": "# learn-allow: r\nget(a)\nget(b)\n",
        "tools/outside.py": "get(outside)\n",
        "app/inside.py": "get(inside)\n",
    }
    project.commit("Start", files)
    project.edit("app/cut.py", "  wait=1,\n", "")
    project.edit("app/unallowed.py", "# learn-allow: r\n", "")
    project.git("mv", "tools/outside.py", "app/moved.py")
    project.git("mv", "app/inside.py", "app/renamed.py")
    assert places(project, "--changed") == ["app/cut.py:1", "app/moved.py:1", "app/unallowed.py:1"]


def test_safe_directory_from_the_environment_reaches_git(ruled, sandbox, monkeypatch):
    ruled.commit("Start"), ruled.write("a.py", "boom()\n")
    script = f'#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec {shutil.which("git")} "$@"\n'
    git = sandbox("tools").write("git", script)
    git.chmod(0o755)
    monkeypatch.setenv("PATH", str(git.parent))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.delenv("GIT_CONFIG_COUNT", raising=False)
    refused = ruled.learn("check", "--changed")
    assert refused.code == 2 and "dubious ownership" in refused.err
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert places(ruled, "--changed") == ["a.py:1"]


def test_a_missing_fork_point_is_explained(ruled, sandbox, tmp_path):
    ruled.commit("Start"), ruled.git("branch", "base"), ruled.commit("More")
    ruled.git(
        "clone", "-q", "--depth=1", "--no-single-branch", ruled.root.as_uri(), tmp_path / "ci"
    )
    done = sandbox("ci").learn("check", "--changed", "origin/base")
    assert done.code == 2 and "shallow clone" in done.err and "fetch-depth: 0" in done.err
    ruled.git("checkout", "-q", "--orphan", "other"), ruled.commit("Unrelated")
    assert "no commit in common" in ruled.learn("check", "--changed", "main").err


def test_sarif_has_what_github_requires(project):
    message = "Write {} as dict(). " + "{long} " * 300
    project.harness({"name": "r", "pattern": r"boom\([^)]*\)", "message": message})
    project.write("a.py", "x = boom(\n  '😀')\nboom()\nboom()\n")
    [run] = project.learn("check", "--format", "sarif").json["runs"]
    [rule], first = run["tool"]["driver"]["rules"], run["results"][0]
    for text in (rule["shortDescription"], rule["fullDescription"], first["message"]):
        assert text["text"].startswith("Write {{}} as") and 1000 < len(text["text"]) <= 1024
        assert not {"{", "}"} & set(text["text"].replace("{{", "").replace("}}", ""))
    assert rule["help"]["text"].count("{{long}}") == 300
    region = first["locations"][0]["physicalLocation"]["region"]
    assert [region[key] for key in ("startLine", "startColumn", "endLine", "endColumn")] == [1, 5, 2, 7]  # fmt: skip
    prints = [each["partialFingerprints"] for each in run["results"]]
    project.edit("a.py", "x = ", "\n\nx = ")
    [moved] = project.learn("check", "--format", "sarif").json["runs"]
    assert [each["partialFingerprints"] for each in moved["results"]] == prints
    assert len(set(map(str, prints))) == 3


@pytest.mark.parametrize(
    ("path", "code", "left"),
    [
        ("a.py", "boom()  #learn-allow:r; it is local", []),
        ("a.py", "boom()  # noqa  # learn-allow: q, r.", []),
        ("a.py", "boom()  # learn-allow: q (and not r)", [1]),
        ("a.py", "x = boom(\n    1,\n)  # learn-allow: r\nboom()", [4]),
        ("a.py", "x = f(\n    ')',\n    {1: boom()},\n).g(\n    2\n)  # learn-allow: r", []),
        ("a.py", "x = f(  # learn-allow: r\r\n    boom(),\r\n)\r\nboom()", [4]),
        ("a.py", "f(\n    boom(),  # learn-allow: r\n    boom(),\n)", [3]),
        ("a.py", "# learn-allow: r\n# It is local.\nx = [\n    boom(),\n]\nboom()", [6]),
        ("a.py", "# learn-allow: r\n\nboom()", [3]),
        ("a.py", "x = 1  # learn-allow: r\nboom()", [2]),
        ("a.py", "boom()\n# learn-allow: r\nx = 1", [1]),
        ("a.py", "# learn-allow: r\ndef f():\n    boom()", [3]),
        ("a.ts", "const x = a\n  .boom()\n  .then(f); // learn-allow: r\nboom();", [4]),
        ("a.ts", "const x =\n  boom(); /* learn-allow: r*/", []),
        ("a.ts", "// learn-allow: r\nif (boom()) {\n  boom();\n}", [3]),
        ("a.ts", "test(boom(), () => {\n  boom();\n}); // learn-allow: r", [2]),
        ("Dockerfile", "# learn-allow: r\nRUN a \\\n  && boom()\nRUN boom()", [4]),
        ("a.html", "<!-- learn-allow: r-->\n<p>boom()</p>", []),
    ],
)
def test_an_allow_comment_covers_its_statement_and_no_more(project, path, code, left):
    project.harness({"name": "r", "pattern": r"boom\(", "message": "m"})
    project.write(path, f"{code}\n".encode())
    assert places(project, path) == [f"{path}:{line}" for line in left]


@pytest.mark.parametrize(
    ("kind", "harmless", "harmful"),
    [
        ("py", 'db.render(q)\n# no render(x)\n"""\nrender(x)\n"""\ndef render(x): ...\n', ["render(x)", "f'{render(x)}'", "a = '# render(' + render(x)"]),
        ("js", "re.render(s); // render(x)\n/*\n render(x)\n*/\n$render(x)\n", ["f('//', render(x))", "`${render(x)}`", "<a>http://x {render(x)}</a>"]),
    ],
)  # fmt: skip
def test_a_learned_ban_on_a_call_spares_methods_and_comments(project, kind, harmless, harmful):
    project.incident(
        f"`app/a.{kind}` passed user text to `render(text)`, and production crashed twice.",
        "Use `safe_page(text)` instead of `render(text)`.",
    )
    project.learn()
    project.write(f"app/b.{kind}", harmless)
    project.write(f"app/c.{kind}", "\n".join(harmful))
    assert places(project, "app") == [f"app/c.{kind}:{line}" for line in (1, 2, 3)]


def test_a_bare_name_covers_methods_if_the_story_shows_one(project):
    project.incident(
        "`app/a.py` called `frame.as_matrix()`, and production crashed twice.",
        "Use `to_numpy()` instead of `as_matrix()`.",
    )
    project.learn()
    project.write("app/b.py", "table.as_matrix()\n")
    assert places(project, "app") == ["app/b.py:1"]


def test_a_persons_own_rule_sees_comments(project):
    project.learn("rules", "add", "TODO(", "--literal", "--files", "*.py", "--message", "File it.")
    project.write("a.py", "# TODO(x)\n")
    assert places(project) == ["a.py:1"]


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_a_reader_that_stops_early_does_not_change_the_exit_code(ruled, form):
    ruled.write("a.py", "boom()\n" * 3000)
    with ruled.spawn("check", "--format", form, stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert process.returncode == 1


def test_strict_fails_on_what_was_skipped(project, monkeypatch):
    project.write("a.py", "x = 1\n" * 10)
    assert [project.learn("check", *each).code for each in ([], ["--strict"])] == [0, 1]
    assert "Nothing was checked" in project.learn("check").err
    project.harness({"name": "r", "pattern": "boom", "message": "m"})
    assert project.learn("check", "--strict").code == 0
    monkeypatch.setattr(limits, "SOURCE_FILE_BYTES", 10)
    assert [project.learn("check", *each).code for each in ([], ["--strict"])] == [0, 1]


def test_a_folder_of_which_git_lists_nothing_is_named(ruled):
    ruled.commit("Start", {".gitignore": "built/\n", "built/a.py": "boom()\n"})
    done = ruled.learn("check", "built", "--strict")
    assert done.code == 1 and "built holds no file" in done.err
