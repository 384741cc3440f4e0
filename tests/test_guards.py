import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from analyzer.jsregex.glance import could_cover, could_match
from analyzer.jsregex.globs import glob_to_regex
from analyzer.jsregex.matching import matcher
from analyzer.rules import citadel_gate
from analyzer.rules.guards.matching import fires
from analyzer.rules.guards.model import Guard

GUARDS = ".planning/knowledge/guards.jsonl"


def add(project, *words):
    return project.learn("rules", "add", *words, "--message", "No.", "--json")


def guards(project):
    return project.learn("rules", "list", "--json").json["guards"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["(a+)+b", "--on", "command"], "too slow"),
        (["a{99999999999}", "--on", "error"], "repeats something over"),
        (["make", "--on", "command", "--unless", "("], "unless is not a usable"),
        (["make", "--on", "command", "--bad", "cargo"], "does not fire on the bad example `cargo`"),
        (["make", "--on", "command", "--good", "make test"], "fires on the good example"),
        ([r"\w", "--on", "command"], "not specific"),
        (["Error", "--on", "error"], "not specific"),
        (["--on", "edit", "--files", "**"], "covers every file"),
        (["--on", "error"], "needs a pattern"),
        (["boom", "--on", "error", "--stop"], "a command guard can stop"),
        (["boom", "--on", "command", "--for", "L-0"], "no lesson L-0"),
        (["boom", "--files", "*.py", "--stop"], "Add --on"),
        (["boom"], "--files"),
        (["boom", "--on", "command", "--name", "x"], "--name belongs to a rule"),
    ],
)
def test_a_guard_that_fails_its_proof_is_not_added(project, words, cause):
    done = add(project, *words)
    assert done.code == 2 and cause in done.err and project.snapshot() == {}


def test_many_hits_make_it_suggested_unless_its_lesson_recurred(demo):
    demo.learn("--all")
    runs = ({"tool": "Bash", "target": f"make seed N={n}"} for n in range(11))
    demo.write(".planning/telemetry/audit.jsonl", "".join(json.dumps(each) + "\n" for each in runs))
    [often] = add(demo, "make seed", "--on", "command").json["guards"]
    assert (often["state"], often["hits"], often["bad"]) == ("suggested", 11, ["make seed N=10"])
    assert (
        add(demo, "make se", "--on", "command", "--for", "L-b8438a7482").json["guards"][0]["state"]
        == "active"
    )
    assert (
        demo.learn("rules", "accept", often["id"], "--json").json["guards"][0]["state"] == "active"
    )


def test_the_rules_verbs_manage_guards_and_leave_the_harness_alone(project):
    assert (
        add(project, "rm -rf (x)", "--literal", "--on", "command", "--dry-run").code == 0
        and project.snapshot() == {}
    )
    id = add(
        project, "rm -rf (x)", "--literal", "--on", "command", "--scope", "line", "--stop"
    ).json["guards"][0]["id"]
    assert f"{id}  active  on command line, stops" in project.learn("rules", "list").out
    assert "1 of 1 guard live" in project.learn("rules", "doctor").out
    for verb, state in (("remove", "removed"), ("accept", "active")):
        project.learn("rules", verb, id)
        assert [each["state"] for each in guards(project)] == [state]
    assert project.rules == []
    project.edit(GUARDS, r"rf \\(x", "rf (x")
    done = project.learn("rules", "doctor")
    assert done.code == 1 and "not a usable JavaScript regex" in done.out


def test_a_guard_passes_to_the_lesson_that_supersedes_its_own(project):
    old = project.add("Publish from the release branch.")
    project.learn("rules", "add", "npm publish", "--on", "command", "--for", old)
    assert "npm publish" in project.learn("show", old).out
    project.add("Let CI publish the tag.", "--supersedes", old)
    event = {
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "npm publish"},
    }
    assert "Let CI publish" in project.learn("hook", stdin=json.dumps(event)).out


PIECES = [
    *"aab|()?*+.^$",
    "(?:",
    "(?!",
    "(?=",
    "(?<!",
    "[ab]",
    "[^a]",
    "[|(]",
    "{0,2}",
    "{2}",
    "{",
    r"\(",
    r"\b",
    r"\x61",
    r"\1",
    "ab",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=7).map("".join),
    st.lists(st.text("ab({", max_size=5), min_size=8, max_size=8),
)
def test_a_glance_never_rules_out_a_match(pattern, texts):
    assume(not citadel_gate.syntax_error(pattern))
    assert all(could_match(pattern, text) for text in texts if matcher(pattern).test(text))


@pytest.mark.parametrize(
    "glob",
    [
        "**/*.py",
        "*.{ts,py}",
        "./app/**",
        "/app/**/a.py",
        "*.ts, *.py",
        "{app/{x,a}.py,b}",
        "app/?.p[xy]",
    ],
)
def test_a_glance_never_rules_out_a_glob(glob):
    assert matcher(glob_to_regex(glob)).test("app/a.py") and could_cover(glob, "app/a.py")


def test_a_glance_rules_out_what_lacks_the_words():
    assert not could_match(r"docker\s+compose\s+(?:restart|stop)", "docker compose up")
    assert not could_cover("src/**/*.{ts,tsx}", "src/README.md")


@pytest.mark.parametrize(
    ("on", "pattern", "bad", "kept"),
    [
        ("edit", r'password = "\w+"', 'password = "hunter22"', 'password = "[redacted]"'),
        ("edit", r'(password|secret) = "\w+"', 'password = "secret"', 'password = "[redacted]"'),
        ("command", r"mysql .*-p\w", "mysql -u root -phunter22", "mysql -u root -p[redacted]"),
        ("command", r"cd /home/\w+", "cd /home/hunter22/src", "cd [redacted]/src"),
        ("error", r"no user \w+@", "no user hunter22@corp.io", "no user [redacted]"),
    ],
)
def test_an_example_is_proven_whole_and_kept_without_its_secret(project, on, pattern, bad, kept):
    id = add(project, pattern, "--on", on, "--bad", bad).json["guards"][0]["id"]
    project.learn("rules", "remove", id)
    assert project.learn("rules", "accept", id).code == 0
    assert [(each["live"], each["bad"]) for each in guards(project)] == [(True, [kept])]
    assert "hunter22" not in project.read(GUARDS)


@pytest.mark.parametrize("value", ["hunter22", "[redacted]"])
def test_a_redaction_excuses_no_new_example(project, value):
    done = add(project, "boom", "--on", "edit", "--bad", f'password = "{value}"')
    assert done.code == 2 and 'bad example `password = "[redacted]"`' in done.err


@pytest.mark.parametrize("kind", [["--files", "*.py"], ["--on", "edit"]], ids=["rule", "guard"])
@pytest.mark.parametrize(
    "words",
    [
        ['password = "hunter2.x9"', "--literal"],
        [r"bob@corp\.io"],
        ["hunter22", "--bad", 'password = "hunter22"'],
    ],
)
def test_a_pattern_may_not_spell_out_a_secret(project, words, kind):
    done = add(project, *words, *kind)
    assert done.code == 2 and "holds a secret" in done.err and project.snapshot() == {}


@pytest.mark.parametrize("kind", [[], ["--on", "edit"]], ids=["rule", "guard"])
def test_a_glob_may_be_longer_than_the_name_of_a_file(project, kind):
    assert add(project, "boom", "--files", f"{{{'a' * 150},{'b' * 150}}}.py", *kind).code == 0


@pytest.mark.parametrize("scope", ["simple", "line"])
def test_a_continued_line_is_one_line(project, scope):
    examples = ["--bad", "git push \\\n  --force", "--good", "git push\nrm --force x"]
    assert add(project, "push .*--force", "--on", "command", "--scope", scope, *examples).code == 0


@pytest.mark.parametrize("on", ["error", "edit"])
@pytest.mark.parametrize(
    ("pattern", "unless", "text", "expected"),
    [
        ("^fatal:", "", "Cloning\nfatal: no remote\n", True),
        ("^fatal:", "", "Cloning\nnot fatal: no remote\n", False),
        ("denied$", "", "access denied\r\nbye\r\n", True),
        ("^fatal:", "^retrying$", "fatal: no remote\nretrying\ndone\n", False),
        ("^fatal:", "^retrying$", "fatal: no remote\nnot retrying\n", True),
    ],
)
def test_an_anchor_is_the_end_of_a_line(on, pattern, unless, text, expected):
    assert fires(Guard(on, pattern, unless), text) is expected


def test_every_verb_follows_a_guard_to_the_lesson_that_supersedes_its_own(project):
    def failure(text, *flags):
        return project.add(text, "--kind", "pitfall", *flags)

    id = failure("A publish from a laptop shipped stale files.")
    [guard] = add(project, "npm publish", "--on", "command", "--for", id).json["guards"]
    for text in ("A manual release skipped the build.", "Only CI has the signing key."):
        id = failure(text, "--supersedes", id)
    other = failure("The cron job ran twice at midnight.")
    assert [each["id"] for each in project.learn("show", id, "--json").json["guards"]] == [
        guard["id"]
    ]
    offered = project.learn("review", "--unguarded").out
    assert other in offered and id not in offered
    assert project.learn("rules", "remove", id).code == 0
    assert [each["state"] for each in guards(project)] == ["removed"]


def test_the_rules_verbs_say_when_they_have_no_effect(project):
    project.learn("forget", id := project.add("Publish from the release branch."))
    words = ["npm publish", "--on", "command", "--for", id]
    assert "Nothing was written." in add(project, *words, "--dry-run").err
    assert f"{id} is deprecated, so the guard does not tell it." in add(project, *words).err
    assert project.learn("rules", "accept", "--pending").out.startswith("Nothing is waiting")


def test_a_merge_takes_a_guard_from_the_lesson_of_neither_branch(project):
    def change(text):
        id = project.add(text, "--key", "zone")
        add(project, "timedatectl", "--on", "command", "--for", id)
        project.commit(text)
        return id

    add(
        project, "crontab", "--on", "command", "--for", project.add("Cron is UTC.", "--key", "zone")
    )
    project.commit("Start")
    project.git("checkout", "-qb", "other")
    theirs = change("Timers run in Berlin time.")
    project.git("checkout", "-q", "main")
    ours = change("Jobs are scheduled in Tokyo time.")
    project.git("merge", "-q", "other", "-m", "Merge")
    for id in (ours, theirs):
        shown = project.learn("show", id, "--json").json["guards"]
        assert [each["pattern"] for each in shown] == ["crontab", "timedatectl"]
    project.learn("forget", min(ours, theirs))
    assert [each["live"] for each in guards(project)] == [True, True]
