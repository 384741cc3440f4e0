import pytest

from analyzer.base.project import Project
from analyzer.base.worktree import WorkTree
from analyzer.rules import citadel_gate
from analyzer.rules.hazards import hazards
from analyzer.rules.languages import EXTENSIONS, sample_path, scope
from analyzer.rules.model import Candidate, Example, HarnessRule
from analyzer.rules.proof import prove

MARCH = "Status: completed\nStarted: 2026-03-09\nCompleted: 2026-03-11"
OLD = "2026-01-01T00:00:00Z"


@pytest.fixture
def learned(project, hook_fires):
    """The run's rules. Each merged one must fire under node on its bad example, and only there."""

    def run():
        rules = project.result("c")["rules"]
        for rule in rules:
            if rule["status"] == "added":
                [entry] = [each for each in project.rules if each["name"] == rule["name"]]
                examples = [each for each in (rule["bad"], rule["good"]) if each]
                fired = hook_fires(*[(entry, each["path"], each["text"]) for each in examples])
                assert fired == [True, False][: len(examples)]
        return rules

    return run


def verdicts(rules):
    return [(rule["source"], rule["status"], rule["confidence"]) for rule in rules]


def test_every_hazard_holds_here_and_under_node(hook_fires):
    catalogue = hazards()
    assert len(catalogue) >= 40 and {each.language for each in catalogue} == set(EXTENSIONS)
    cases, expected = [], []
    for hazard in catalogue:
        assert citadel_gate.flaw(hazard.pattern) is None and hazard.bad and hazard.good, hazard.id
        assert hazard.hint in hazard.bad[0].lower(), hazard.id
        rule = HarnessRule(hazard.id, hazard.pattern, scope(hazard.language, tests=False), "m")
        path = sample_path(hazard.language)
        for text in hazard.bad + hazard.good:
            assert citadel_gate.fires(rule, path, text) == (text in hazard.bad), (hazard.id, text)
            entry = {"pattern": rule.pattern, "filePattern": rule.file_pattern, "message": "m"}
            cases.append((entry, path, text))
            expected.append(text in hazard.bad)
    assert hook_fires(*cases) == expected


@pytest.mark.parametrize(
    "statement",
    [
        "## Quality Rules\n### No sleeping\n- **Regex:** `time\\.sleep\\(`\n"
        "- **File pattern:** `app/**/*.py`\n- **Message:** Do not block.",
        "## Rule candidates\n| Pattern | Files | Message |\n|-|-|-|\n"
        "| `time\\.sleep\\(` | `app/**/*.py` | Do not block. |",
        "## Recommendations\n- Add a rule: regex `time\\.sleep\\(` in `app/**/*.py`.",
        '## Notes\n```json\n{"pattern": "time\\\\.sleep\\\\(", "filePattern": "app/**/*.py", '
        '"message": "Do not block."}\n```',
    ],
)
def test_stated_rules(project, learned, statement):
    project.campaign("c", statement)
    assert verdicts(learned()) == [("stated", "added", "high")]
    [entry] = project.rules
    assert entry["name"] == "auto-c-1" and entry["message"].startswith("Learned from campaign c: ")
    assert (entry["pattern"], entry["filePattern"]) == (
        r"time\.sleep\(",
        r"^app/(?:.*/)?[^/]*\.py$",
    )


@pytest.mark.parametrize(
    ("regex", "files", "status", "reason"),
    [
        (r"(?i)todo", "*.py", "rejected", "not JavaScript"),
        (r"\Aimport", "*.py", "rejected", "plain text"),
        (r"(a+)+b", "*.py", "rejected", "too slow"),
        (r"x?", "*.py", "rejected", "not specific"),
        (r"retry\(\d+\)", "*.py", "suggested", "No commit or quoted code"),
        (r"apt-get upgrade", "**/Dockerfile", "suggested", "does not check these files"),
    ],
)
def test_stated_rules_that_fail_the_proof(project, learned, regex, files, status, reason):
    project.campaign("c", f"## Rules\n- Regex: `{regex}`\n- File pattern: `{files}`")
    [rule] = learned()
    assert rule["status"] == status and reason in rule["reason"]
    assert project.rules == []


def test_a_stated_line_anchor_is_made_to_work(project, learned, hook_fires):
    project.campaign("c", "## Rules\n- Regex: `^import imp$`\n- Files: `*.py`")
    learned()
    assert hook_fires((project.rules[0], "a.py", "import os\r\nimport imp\r\nx = 1")) == [True]


def test_a_hazard_that_a_failure_names(project, learned, hook_fires):
    project.incident("`datetime.utcnow()` in `app/a.py` shifted the dates twice.")
    assert verdicts(learned()) == [("catalogue", "added", "medium")]
    paths = ("new/place.py", "tests/test_a.py", "web/a.ts")
    cases = [(project.rules[0], path, "datetime.utcnow()") for path in paths]
    assert hook_fires(*cases) == [True, False, False]


def test_a_hazard_that_the_commits_removed_too(project, learned):
    project.commit("Start", {"a.py": "stamp = datetime.utcnow()\n"}, date=OLD)
    project.commit("Fix", {"a.py": "stamp = datetime.now(UTC)\n"})
    project.incident("`datetime.utcnow()` corrupted the dates.")
    project.campaign("c", header=MARCH)
    [rule] = learned()
    assert (rule["status"], rule["confidence"]) == ("added", "high")
    assert rule["good"] == {"path": "a.py", "text": "stamp = datetime.now(UTC)"}


def test_one_mild_failure_only_suggests(project, learned):
    project.incident("`datetime.utcnow()` in `a.py` gave an odd label.")
    assert verdicts(learned()) == [("catalogue", "suggested", "low")]


def test_hits_in_todays_tree_only_suggest(project, learned):
    project.write("missed.py", "import x\nstamp = datetime.utcnow()\n")
    project.incident("`datetime.utcnow()` shifted the dates twice.")
    [rule] = learned()
    assert rule["status"] == "suggested"
    assert [(hit["path"], hit["line"]) for hit in rule["hits"]] == [("missed.py", 2)]
    assert "missed.py" in project.read(".planning/knowledge/c-antipatterns.md")


@pytest.mark.parametrize(
    "fix",
    [
        "`os.rename()` → `os.replace()`.",
        "Use `os.replace()` instead of `os.rename()`.",
        "Replaced `os.rename(a, b)` with `os.replace(a, b)`.",
        "Switched from `os.rename` to `os.replace`.",
        "Call `os.replace()` instead.",
    ],
)
def test_contrasts(project, learned, fix):
    project.incident("`os.rename()` in `app/store.py` failed twice on Windows.", fix)
    [rule] = learned()
    assert verdicts([rule]) == [("contrast", "added", "medium")]
    assert rule["pattern"].startswith(r"\bos\.rename")


def test_a_contrast_keeps_to_a_folder_only_if_the_text_does(project, learned, hook_fires):
    project.write("app/web/view.py", "context.db.commit()\n")
    project.write("app/tools/a.py", "context.db.flush()\n")
    fix = "Only in `app/tools/`: use `context.db.flush()` instead of `context.db.commit()`."
    project.incident("`app/tools/a.py` ended the transaction early, twice.", fix)
    learned()
    cases = [
        (project.rules[0], p, "context.db.commit()") for p in ("app/tools/b.py", "app/web/b.py")
    ]
    assert hook_fires(*cases) == [True, False]


@pytest.mark.parametrize(
    ("happened", "fix"),
    [
        ("`arch.py` chose the wrong decoder twice.", "Map `EM_ARM` → `CS_ARCH_ARM`."),
        ("`arch.py` chose the wrong decoder twice.", "`elf.EM_ARM` → `capstone.CS_ARCH_ARM`."),
        ("We used `os.replace()` instead of `shutil.move()` in `a.py`; it failed twice.", "Undid it."),
        ("`build.py` failed twice.", "Run `git stash push` instead of `git stash -u`."),
        ("`a.py` shadowed a name twice.", "Renamed `data` → `rows`."),
        ("`a.py` cut the list short twice.", "`rows[:20]` → `rows[:50]`."),
        ("`a.py` gave up early twice.", "`time.sleep(1)` → `time.sleep(5)`."),
        ("`a.ts` sent the header twice.", "`headers.append()` → `headers.set()`."),
        ("The copy failed twice.", "Use `os.replace()` instead of `os.rename()`."),
    ],
    ids=["mapping", "dotted mapping", "cure as disease", "shell", "local", "slice", "tuning",
         "context", "no files"],
)  # fmt: skip
def test_contrasts_that_must_not_be_merged(project, learned, happened, fix):
    project.incident(happened, fix)
    learned()
    assert project.rules == []


@pytest.mark.parametrize(
    ("happened", "fix"),
    [
        ("`a.py` crashed twice.", "Do not replace `asyncio.wait_for(t)` with `threading.wait(t)`."),
        (
            "`a.py` crashed twice.",
            "Reverted the change that replaced `zlib.crc32(x)` with `fast.crc(x)`.",
        ),
        (
            "`a.py` crashed twice.",
            "We tried switching `os.getenv(k)` to `os.environ.get(k)` in vain.",
        ),
        ("`a.ts` lost a page in production.", "Use `Math.ceil(n)` instead of `Math.floor(n)`."),
        ("`a.py` caused an outage.", "`shutil.move()` → `shutil.copy2()` in the importer only."),
        ("It failed twice. We suspected `pickle.loads(data)` in `a.py`, wrongly.", "Freed disk."),
        ("The nightly eval(uation) job crashed in production.", "Restarted it."),
    ],
    ids=["warned against", "reverted", "tried", "siblings", "one place", "cleared", "not code"],
)
def test_code_that_the_text_does_not_condemn_is_not_banned(project, learned, happened, fix):
    project.incident(happened, fix)
    learned()
    assert project.rules == []


def test_a_rule_that_its_author_rejected_is_no_candidate(project, learned):
    project.campaign(
        "c", "## Rules\n| Regex | Files | Status |\n|-|-|-|\n| `boom` | `*.py` | rejected: noisy |"
    )
    assert learned() == []


def test_a_scope_that_covers_no_file_only_suggests(project, learned):
    project.write("backend/services/x.py", "")
    project.campaign("c", "## Rules\n- Regex: `boom`\n- Files: `services/*.py`")
    [rule] = learned()
    assert rule["status"] == "suggested" and "covers none" in rule["reason"]


@pytest.mark.parametrize(
    ("pattern", "files", "cause"),
    [("boom", "(a+)+$", "The file pattern is too slow"), ("boom|b|c|d|e", "py$", "four or more"),
     ("^boom", "py$", "ends of the whole file"), ("boom", "go$", "does not cover the bad example")],
)  # fmt: skip
def test_the_proof_names_why_it_rejects(project, pattern, files, cause):
    candidate = Candidate(source="stated", pattern=pattern, file_pattern=files, message="m", confidence="high", reason="", evidence=(), bad=Example("a.py", "boom"))  # fmt: skip
    rule = prove(candidate, "c", WorkTree(Project(project.root)))
    assert rule.status == "rejected" and cause in rule.reason


def test_a_stated_example_that_looks_like_a_secret_proves_its_rule(project):
    labels = ['Regex: `password = "\\w+"`', "Files: `*.py`", 'Bad: `password = "hunter22"`']
    project.campaign("c", "## Quality Rules\n\n" + "".join(f"- {each}\n" for each in labels))
    [rule] = project.result("c")["rules"]
    assert (rule["status"], rule["bad"]["text"]) == ("added", 'password = "[redacted]"')
    holding = [path for path, data in project.snapshot().items() if b"hunter22" in data]
    assert holding == [".planning/campaigns/c.md"]
