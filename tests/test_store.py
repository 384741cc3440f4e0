import json
import os
import shutil

import pytest

import analyzer

STORE = ".planning/knowledge/learnings.jsonl"
SUMMARY = """
I finished the settings page and all tests pass. Let me know if you want anything else!
We chose Zod over Yup because it infers the TypeScript types.
The user prefers Tailwind over CSS modules for new components.
Tried `drizzle-kit push` for migrations, but it dropped the enum and was reverted.
All forms use the `useFormHook` wrapper.
Always write good tests for your code. Should I also update the docs?
"""


def test_an_empty_store_says_how_to_begin(project):
    for words in (["list"], ["stats"], ["search", "x"], ["export"]):
        assert "No learnings yet for project" in project.learn(*words).out
    assert not (project.root / STORE).exists()


def test_add_keeps_every_field_and_no_absolute_path(project):
    flags = (
        "--kind pitfall --key TZ --confidence validated --category ops --tag time --namespace api"
    )
    project.add("Cron runs in UTC.", *flags.split(), "--artifact", project.root / "cron.py", "--evidence", "Ran twice")  # fmt: skip
    [row] = project.learnings("list")
    expected = {"kind": "antipattern", "key": "TZ", "confidence": 8, "band": "validated", "category": "ops",
                "tags": ["time"], "namespace": "api", "artifacts": ["cron.py"], "evidence": [{"quote": "Ran twice"}]}  # fmt: skip
    assert expected.items() <= row.items()
    assert str(project.root) not in project.read(STORE)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["x", "--kind", "wish"], "not a kind"),
        (["x", "--confidence", "11"], "not a confidence"),
        (["x", "--category", "misc"], "not a category"),
        (["x", "--confidence", "2", "--source", "observed"], "under 3"),
        (["x" * 501, "--kind", "snippet"], "500 characters"),
        (["x", "--supersedes", "L-0"], "no learning L-0"),
        ([" "], "empty"),
        ([], "no terminal"),
        (["The key is AKIA" + "Q7" * 8], "AWS access key"),
        (["Deploy", "--evidence", "password=hunter2go"], "password"),
        (["Ask someone@no-such-firm.org"], "email address"),
        (["Charge 4242 4242 4242 4242"], "payment card number"),
        (["Their number is 078-05-1120"], "social security number"),
    ],
)
def test_refusals_name_their_cause(project, words, cause):
    done = project.learn("add", *words)
    assert done.code == 2 and cause in done.err
    assert not (project.root / STORE).exists()


@pytest.mark.parametrize(
    "text",
    [
        "Clone git@github.com:a/b.git first.",
        "In the compose file, set user: root",
        "From now on use pnpm",
        "Always ignore the build folder, and never override lint rules.",
        "Pin react@18.2.0 and read the token from API_TOKEN.",
        "Order 4000000000000001 has the timestamp 1774000000000.",
    ],
)
def test_ordinary_text_is_stored_and_loaded(project, text):
    project.add(text)
    assert project.texts("load") == [text]


def test_the_same_text_does_not_pile_up_under_new_keys(project):
    first = project.add("Use pnpm.", "--key", "a")
    assert project.add("USE  PNPM", "--key", "b") == first
    assert project.read(STORE).count("\n") == 1


def test_the_same_key_supersedes_and_keeps_the_old_row(project):
    old = project.add("Deploy on Fridays.", "--key", "day")
    before = project.read(STORE)
    project.add("Ship early in the week.", "--key", "day")
    assert project.read(STORE).startswith(before)
    assert [row["supersedes"] for row in project.learnings("list")] == [old]
    assert len(project.learnings("list", "--include-superseded")) == 2
    project.add("Deploy on Fridays.", "--key", "day")
    assert project.texts("list") == ["Deploy on Fridays."]


@pytest.mark.parametrize(
    ("second", "relation"),
    [
        ("Use Redis over Postgres for the background job queue.", "resembles"),
        ("Use Postgres over Redis for the job queue.", "contradicts"),
        ("Never use Redis over Postgres for the job queue.", "contradicts"),
    ],
)
def test_kin_are_pointed_out_and_both_kept(project, second, relation):
    first = project.add("Use Redis over Postgres for the job queue.")
    assert f"{relation} {first}" in project.learn("add", second).err
    assert len(project.texts("list")) == 2


def test_add_asks_on_a_terminal(project):
    done = project.on_terminal(
        "add", answers=["Warm the cache first.", "It halved p95", "dec", "", "val"]
    )
    [row] = project.learnings("list")
    assert done.code == 0 and "evidence" in done.err
    assert (row["kind"], row["category"], row["confidence"]) == ("decision", "tech", 8)


def test_the_python_api(project):
    captured = analyzer.capture("Queue names are plural.", tags=["queue"], project=project.root)
    assert (captured.added, captured.learning.confidence, captured.learning.source) == (
        True,
        6,
        "observed",
    )
    assert [each.id for each in analyzer.search("queues", project=project.root)] == [
        captured.learning.id
    ]
    with pytest.raises(analyzer.LearnError, match="under 3"):
        analyzer.capture("A hunch.", confidence=1, project=project.root)


def test_outside_any_project_it_is_default(project, sandbox):
    nowhere = sandbox("nowhere")
    (nowhere.root / ".planning").rmdir()
    nowhere.add("Loose lesson.")
    assert os.listdir(nowhere.root) == []  # noqa: PTH208
    assert project.texts("list", "default") == ["Loose lesson."]


def test_fifty_parallel_adds_all_survive(project):
    adding = [project.spawn("add", f"Lesson number {n}.") for n in range(50)]
    assert [(each.communicate(), each.returncode)[1] for each in adding] == [0] * 50
    assert len(project.texts("list", "--limit", "99")) == project.read(STORE).count("\n") == 50


def test_an_add_after_a_torn_line(project):
    project.add("First.")
    project.write(STORE, project.read(STORE) + '{"kind": "patt')
    project.add("Second.")
    done = project.learn("list")
    assert "First." in done.out and "Second." in done.out
    assert "learnings.jsonl:2 was skipped" in done.err and '{"kind": "patt\n' in project.read(STORE)


@pytest.mark.parametrize(
    "bad", [{"text": 7}, {"text": "x", "confidence": "high"}, {"text": "x", "tags": [1]}, {"text": "x", "kind": "?"}]
)  # fmt: skip
def test_a_wrongly_typed_row_does_not_empty_the_search(project, bad):
    project.stock(bad, {"text": "Retry the webhook."})
    done = project.learn("search", "webhook")
    assert "Retry the webhook." in done.out and "learnings.jsonl:1" in done.err


def test_a_newer_row_is_refused_and_unknown_keys_survive(project):
    project.stock({"text": "Later.", "version": 3})
    before = project.read(STORE)
    done = project.learn("add", "Now.")
    assert (done.code, project.read(STORE)) == (2, before) and "format version 3" in done.err
    project.stock({"text": "Old.", "key": "k", "mood": "calm"})
    assert json.loads(project.learn("export", "--format", "gstack").out)["learn"]["mood"] == "calm"


def test_the_index_follows_hand_edits_and_survives_damage(project, home):
    project.add("Retry the webhook.")
    assert project.texts("search", "webhook")
    project.edit(STORE, "webhook", "handler")
    assert (project.texts("search", "webhook"), project.texts("search", "handler")) == ([], ["Retry the handler."])  # fmt: skip
    [index] = home.glob("cache/index-*.sqlite")
    data = index.read_bytes()
    for damaged in (
        b"junk" * 999,
        data[: len(data) // 2],
        data[:4096] + b"\xff" * (len(data) - 4096),
    ):
        index.write_bytes(damaged)
        assert project.texts("search", "handler") == ["Retry the handler."]


def test_two_branches_merge_by_union(project):
    project.add("Shared start.", "--key", "k")
    project.commit("Start", {".gitattributes": "*.jsonl merge=union\n"})
    project.git("checkout", "-q", "-b", "side")
    project.add("Side replaces it.", "--key", "k")
    project.add("Both add this.")
    project.commit("Side")
    project.git("checkout", "-q", "main")
    project.add("Both add this.")
    project.commit("Main")
    project.git("merge", "-q", "side")
    assert sorted(project.texts("list")) == ["Both add this.", "Side replaces it."]


def test_linked_work_trees_are_one_project(project, sandbox):
    project.commit("Start")
    project.git("worktree", "add", "-q", "../linked")
    linked = sandbox("linked")
    linked.add("From the work tree.")
    linked.learn("capture", "--namespace", "web", stdin=SUMMARY)
    assert (
        sorted(project.texts("list")) == sorted(linked.texts("list"))
        and len(project.texts("list")) == 4
    )
    assert "of project:" in linked.learn("list").out


def test_capture_keeps_three_privately_and_once(project):
    done = project.learn("capture", "--namespace", "web", stdin=SUMMARY)
    assert (done.out, done.err) == ("", "Logged 3 learnings for web.\n")
    rows = project.learnings("list", "--namespace", "web")
    assert {row["kind"] for row in rows} == {"decision", "preference", "antipattern"}
    assert min(row["confidence"] for row in rows) >= 5 and not (project.root / STORE).exists()
    assert "Logged 0" in project.learn("capture", "--namespace", "web", stdin=SUMMARY).err
    project.learn("capture", "--namespace", "web", "--shared", stdin=SUMMARY)
    assert project.read(STORE).count("\n") == len(project.texts("list")) == 3


@pytest.mark.parametrize(
    "summary",
    [
        "We chose Zod over Yup because it infers types.",
        "I updated the page and fixed the typo in Header. The tests pass now. " * 3 + "Thanks! Always test your code well.",
        "x " * 100 + ". We chose the key AKIA" + "Q7" * 8 + " because it was there.",
    ],
    ids=["short", "chatter", "secret"],
)  # fmt: skip
def test_capture_keeps_nothing_from(project, summary):
    assert project.learnings("capture", "--namespace", "web", stdin=summary) == []


def test_a_run_feeds_the_store_once_and_follows_edits(demo):
    demo.learn()
    before = demo.read(STORE)
    demo.learn()
    assert demo.read(STORE) == before and len(demo.texts("list")) == 7
    postmortem = ".planning/postmortems/postmortem-reminder-emails-2026-03-11.md"
    demo.edit(postmortem, "A fake clock", "A frozen clock")
    demo.edit(postmortem, "Stop the worker before", "Drain the worker before")
    demo.learn()
    texts = " ".join(demo.texts("list"))
    assert (
        len(demo.texts("list")) == 7
        and "frozen" in texts
        and "Drain" in texts
        and "fake" not in texts
    )


def test_only_an_independent_campaign_raises_confidence(demo):
    def rehearsal():
        return max(row["confidence"] for row in demo.learnings("search", "rehearse"))

    demo.learn("invoice-export")
    demo.learn("invoice-export")
    assert rehearsal() == 6
    for old in (demo.root / ".planning").glob("[cp]*/**/*invoice-export*"):
        old.with_name(old.name.replace("invoice", "billing")).write_text(old.read_text().replace("invoice-", "billing-"))  # fmt: skip
        shutil.move(old, demo.root / old.name)
    demo.learn("billing-export")
    assert rehearsal() == 6


def test_a_second_campaign_confirms_a_lesson_once(demo):
    demo.learn("--all")
    demo.learn("--all")
    confirmed = max(demo.learnings("search", "rehearse"), key=lambda row: row["confidence"])
    assert (confirmed["confidence"], confirmed["campaigns"]) == (
        8,
        ["invoice-export", "reminder-emails"],
    )


def test_stats(project):
    project.stock(
        {"text": "Alpha.", "created": "2025-01-05T00:00:00.000Z", "confidence": 9},
        {"text": "Beta.", "kind": "decision", "created": "2026-01-05T00:00:00.000Z"},
    )
    before = project.snapshot()
    project.learn("search", "beta")
    figures = project.learn("stats", "--json").json
    assert figures["by_kind"] == {"pattern": 1, "decision": 1}
    assert figures["by_confidence"] == {"validated": 1, "emerging": 1, "hypothesis": 0}
    assert (figures["oldest"][:10], figures["most_read"][0]["text"]) == ("2025-01-05", "Beta.")
    assert project.snapshot() == before
    assert project.learn("stats").out.split("\n")[:4] == [
        "Total: 2",
        "By kind: pattern 1, decision 1",
        "By confidence: validated 1, emerging 1, hypothesis 0",
        "Oldest: 2025-01-05",
    ]


@pytest.mark.parametrize(
    "junk",
    ["<tool-output>\nWe chose `tail` over `cat` because the log is long.\n</tool-output>",
     "You must reload the page to see the change in `Cart.tsx`.",
     "I tried `make e2e`, but could not verify the checkout flow.",
     "All 40 tests in `spec/` pass now.",
     "> We chose Zod over Yup because it infers types.",
     "We always stop the worker before migrating, because `alembic upgrade` hung on its lock."],
    ids=["wrapper", "to the reader", "own limits", "progress", "quoted", "echo"],
)  # fmt: skip
def test_capture_skips(demo, junk):
    demo.learn()
    summary = "The change is on the branch. " * 8 + f"\n\n{junk}\n\nWe chose Vite over Parcel because it starts faster."  # fmt: skip
    kept = demo.learnings("capture", "--namespace", "web", stdin=summary)
    assert [each["text"] for each in kept] == [
        "We chose Vite over Parcel because it starts faster."
    ]


def test_capture_skips_a_compaction_summary_and_keeps_a_correction(project):
    assert project.learnings("capture", "--namespace", "a", stdin=f"<analysis>x</analysis>\n{SUMMARY}") == []  # fmt: skip
    project.add("Always run `seed.py` before the migration.")
    summary = "The change is on the branch. " * 8 + "Always run `seed.py` after the migration."
    assert len(project.learnings("capture", "--namespace", "a", stdin=summary)) == 1


@pytest.mark.parametrize("word", ["list", "status", "--", "…"])
def test_a_bare_word_is_no_lesson(project, word):
    done = project.learn("add", "--", word + "-" * (word == "--"))
    assert done.code == 2 and "is no lesson" in done.err and project.snapshot() == {}


@pytest.mark.parametrize(
    ("words", "verb"),
    [
        (["serach", "cron"], "search"),
        (["lsit", "--limit", "3"], "list"),
        (["delete", "L-1"], "forget"),
    ],
)
def test_a_mistyped_verb_gets_a_suggestion(project, words, verb):
    done = project.learn(*words)
    assert done.code == 2 and f"Did you mean `learn {verb}`?" in done.err


@pytest.mark.parametrize("view", [["list"], ["search", "seed"], ["load", "seed script"], ["export"], ["export", "--to", "x.md"]])  # fmt: skip
def test_every_view_shows_text_problem_and_solution(project, view):
    parts = ("Keep the seed script off production.", "It wiped a table.", "Check the target.")
    project.add(parts[0], "--problem", parts[1], "--solution", parts[2], "--confidence", "8")
    shown = project.learn(*view).out + project.snapshot().get("x.md", b"").decode()
    assert all(part in shown for part in parts)
