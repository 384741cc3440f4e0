import pytest

MARCH = "Status: completed\nStarted: 2026-03-09\nCompleted: 2026-03-11"
OLD = "2026-01-01T00:00:00Z"


@pytest.fixture
def mine(project):
    """Rewrite `old` to `new` in each file, in one commit of a campaign that says `told`."""

    def run(head, old, new, files=("app/a.py", "app/b.py"), told="", message="Tidy", others=None):
        project.commit("Start", dict.fromkeys(files, f"{head}\n{old}\n") | (others or {}), OLD)
        project.commit(message, dict.fromkeys(files, f"{head}\n{new}\n"))
        project.campaign("c", f"## Notes\n\n{told}", MARCH)
        return project.result("c")["rules"]

    return run


@pytest.mark.parametrize(
    ("head", "old", "new", "ending", "pattern"),
    [
        ("import os", "os.rename(a, b)", "os.replace(a, b)", "py", r"\bos\.rename\("),
        ("import fs from 'fs'", "fs.rmdirSync(dir)", "fs.rmSync(dir)", "ts", r"\bfs\.rmdirSync\("),
        ('import "net"', "ip := net.ParseIP(s)", "ip := net.ParseAddr(s)", "go", r"\bnet\.ParseIP\("),
        ("use std::env;", "let h = env::home_dir();", "let h = env::user_dir();", "rs", r"\benv::home_dir\("),
        ("import clock", "clock.utcnow()", "clock.now()", "py", r"\bclock\.utcnow\("),
        ("import sys", "sys.exit(0)", "sys.exit(status)", "py", r"\bsys\.exit\(\s*0\s*\)"),
    ],
)  # fmt: skip
def test_a_repeated_replacement_in_each_language(mine, hook_fires, head, old, new, ending, pattern):
    [rule] = mine(head, old, new, [f"app/a.{ending}", f"app/b.{ending}"])
    assert (rule["source"], rule["pattern"]) == ("mined", pattern)
    assert (rule["bad"]["text"], rule["good"]["text"]) == (old, new)
    fresh = f"elsewhere/new.{ending}"
    assert hook_fires((rule, fresh, old), (rule, fresh, new)) == [True, False]


def test_diffs_alone_only_suggest(mine, project):
    [rule] = mine("import os", "os.rename(a, b)", "os.replace(a, b)")
    assert (rule["confidence"], rule["status"], project.rules) == ("low", "suggested", [])


def test_it_is_merged_when_the_campaign_names_the_bad_form(mine, project):
    [rule] = mine("import os", "os.rename(a, b)", "os.replace(a, b)", told="Dropped `os.rename`.")
    assert (rule["confidence"], rule["status"]) == ("medium", "added")
    assert [sorted(each) for each in rule["evidence"]] == [
        ["line", "path", "quote"],
        ["commit", "quote"],
    ]


def test_the_file_that_defines_the_cure_is_exempt(mine, hook_fires):
    wrapper = {"app/db.py": "import sqlite3\ndef open_db():\n    return sqlite3.connect(PATH)\n"}
    old = "db = sqlite3.connect(PATH)"
    [rule] = mine("import sqlite3", old, "db = open_db()", told="`sqlite3.connect`", others=wrapper)
    assert rule["status"] == "added"
    assert hook_fires((rule, "app/db.py", old), (rule, "app/new.py", old)) == [False, True]


def test_a_missed_site_is_listed(mine):
    missed = {"app/c.py": "import os\nos.rename(x, y)\n"}
    [rule] = mine(
        "import os", "os.rename(a, b)", "os.replace(a, b)", told="os.rename", others=missed
    )
    assert (rule["status"], rule["hits"][0]["path"]) == ("suggested", "app/c.py")


@pytest.mark.parametrize(
    ("message", "count"), [("Fix: commit() → flush() in tools", 1), ("Tidy", 0)]
)
def test_one_site_of_a_library_method_needs_a_fix_that_names_both(mine, message, count):
    rules = mine("", "context.db.commit()", "context.db.flush()", ["app/a.py"], message=message)
    assert [rule["pattern"] for rule in rules] == [r"\bcontext\.db\.commit\("] * count


@pytest.mark.parametrize(
    ("head", "old", "new", "message"),
    [
        ("from elf import EM_ARM, CS_ARCH_ARM", "arch = EM_ARM", "arch = CS_ARCH_ARM", "Fix EM_ARM → CS_ARCH_ARM"),
        ("import os", 'os.getenv("git stash -u")', 'os.getenv("git stash")', "Fix the snippet"),
        ("", "data.process(row)", "rows.process(row)", "Fix data → rows"),
        ("", "top = rows[:20]", "top = rows[:50]", "Fix the limit"),
        ("import time", "time.sleep(20)", "time.sleep(50)", "Fix the wait"),
        ("", "headers.append(k, v)", "headers.set(k, v)", "Fix: append → set"),
        ("import lib", "lib.old_name(x)", "lib.new_name(x)", "Upgrade lib to v2"),
        ("from app.util import before, after", "x = before(1, y)", "x = after(1, y)", "Tidy"),
        ("import os", "x = os.getcwd()", "x  =  os.getcwd( )", "Reformat"),
        ("import os", "x = os.listdir(p)", "x = run_in_thread(os.listdir, p)", "Unblock"),
        ("import os", "# os.rename(a, b)", "# os.replace(a, b)", "Comments"),
    ],
    ids=["mapping", "shell snippet", "renamed local", "tuned slice", "tuned constant", "context",
         "upgrade", "own function, gone", "reformat", "wrapped", "comment"],
)  # fmt: skip
def test_traps_make_no_rule_even_when_the_campaign_quotes_them(mine, head, old, new, message):
    assert mine(head, old, new, told=f"`{old}` → `{new}`", message=message) == []


def test_trap_the_cure_is_not_taken_for_the_disease(mine, project):
    mine("import os", "os.rename(a, b)", "os.replace(a, b)", told="Always use `os.replace()`.")
    assert project.rules == []


def test_trap_a_common_api_absent_from_one_folder(mine):
    others = {f"lib/{n}.py": "import json\nx = json.loads(s)\n" for n in range(6)}
    assert mine("import json, tomllib", "json.loads(s)", "tomllib.loads(s)", told="`json.loads`", others=others) == []  # fmt: skip


@pytest.mark.parametrize("date", ["2026-03-11T00:00:00Z", "2026-09-01T00:00:00Z"])
def test_trap_a_change_that_was_later_reversed(project, date):
    def files(call):
        return dict.fromkeys(("a.py", "b.py"), f"import os\nos.{call}(a, b)\n")

    project.commit("Start", files("rename"), OLD)
    project.commit("Switch", files("replace"))
    project.commit("Switch back", files("rename"), date)
    project.campaign("c", "## Notes\n`os.rename` and `os.replace`", MARCH)
    project.result("c")
    assert project.rules == []


def test_commits_overrides_the_search(mine, project):
    mine("import os", "os.rename(a, b)", "os.replace(a, b)")
    project.campaign("c")
    assert project.result("c")["rules"] == []
    for revisions in ("HEAD~1..HEAD", "HEAD"):
        assert len(project.result("c", "--commits", revisions)["rules"]) == 1
    for revisions in ("nope..HEAD", "--output=x"):
        done = project.learn("c", f"--commits={revisions}")
        assert done.code == 2 and revisions in done.err


def test_renames_binaries_and_odd_names_do_not_get_in_the_way(project):
    body = "import os\n" + "x = 1\n" * 20
    project.commit("Start", {"é 1.py": body + "os.rename(a, b)\n", "b.py": body + "os.rename(c, d)\n", "z.js": b"\0\1"}, OLD)  # fmt: skip
    (project.root / "b.py").unlink()
    project.commit("Tidy", {"é 1.py": body + "os.replace(a, b)\n", "c.py": body + "os.replace(c, d)\n", "z.js": b"\0\2"})  # fmt: skip
    project.campaign("c", header=MARCH)
    [rule] = project.result("c")["rules"]
    assert "2 file(s)" in rule["reason"]


def test_a_work_tree_a_shallow_clone_and_a_missing_object(mine, project, sandbox):
    mine("import os", "os.rename(a, b)", "os.replace(a, b)")
    project.commit("Notes", date="2026-04-01T00:00:00Z")
    project.git("worktree", "add", "-q", "../linked")
    assert len(sandbox("linked").result("c")["rules"]) == 1
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), "../shallow")
    assert "shallow" in sandbox("shallow").learn("c").err
    blob = project.git("rev-parse", "HEAD~2:app/a.py")
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    done = project.learn("c")
    assert done.code == 0 and "was not read" in done.err


def test_a_huge_diff_ends_in_a_notice(mine, project, monkeypatch):
    monkeypatch.setattr("analyzer.base.limits.DIFF_BYTES", 100)
    assert mine("import os", "os.rename(a, b)", "os.replace(a, b)") == []
    assert "too large" in project.learn("c").err


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [("os.rename(a, b)", "os.replace(a, b)", "`os.rename` is still fine elsewhere."),
     ("logging.info(x)", "logging.debug(x)", "`logging.info` flooded the disk.")],
)  # fmt: skip
def test_not_every_mention_condemns(mine, project, old, new, told):
    mine("import os, logging", old, new, told=told)
    assert project.rules == []


def test_a_merged_rule_keeps_its_write_up_without_the_commits(mine, project):
    mine("import os", "os.rename(a, b)", "os.replace(a, b)")
    project.campaign("c", "## Notes\nDropped `os.rename`.")
    project.learn("c", "--commits", "HEAD")
    before = project.snapshot()
    project.learn("c")
    assert project.snapshot() == before and len(project.rules) == 1


def test_a_method_of_the_projects_own_class_is_no_library_api(mine):
    own = {"app/scope.js": "class Scope {\n  locateName ( name ) {\n  }\n}\n"}
    files = ["app/a.js", "app/b.js"]
    swap = ("scope.locateName(n)", "scope.findName(n)")
    assert mine("", *swap, files, message="Use findName, not locateName", others=own) == []
