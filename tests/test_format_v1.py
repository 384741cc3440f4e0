"""fixtures/format-v1 holds what a user stored with format version 1. Never change it."""

import json
import shutil
from pathlib import Path

import pytest

from analyzer.base.bundled import schema_errors

STORED = Path(__file__).parent.parent / "fixtures/format-v1"
KNOWLEDGE = ".planning/knowledge"
SCHEMAS = {"learnings": "learning", "rules": "rule", "proposals": "kept-proposal"}


@pytest.fixture
def stored(demo, home):
    shutil.copytree(STORED / "project", demo.root, dirs_exist_ok=True)
    shutil.copytree(STORED / "home", home, dirs_exist_ok=True)
    return demo


def test_the_knowledge_files_keep_their_edit_deletion_and_proposal(stored):
    assert stored.result()["patterns"][-1]["origin"] == "proposed"
    failures = stored.read(f"{KNOWLEDGE}/reminder-emails-antipatterns.md")
    assert "edited by a reviewer" in failures and failures.count("### ") == 1
    assert stored.read(f"{KNOWLEDGE}/reminder-emails-patterns.md").count("### ") == 3


def test_the_edit_and_the_deletion_count_before_any_rerun_and_after_it(stored):
    for _ in range(2):
        rows = {
            row["id"]: row
            for row in stored.learnings("list", "--include-superseded", "--limit", "99")
        }
        assert len(rows) == 11 and "edited by a reviewer" in rows["L-4f86d9f98a"]["problem"]
        assert rows["L-df64996276"]["status"] == "deprecated"
        stored.learn()
    assert "learn:v2" in stored.read(f"{KNOWLEDGE}/reminder-emails-patterns.md")
    stored.learn("restore", "L-d5ccfcb630", "L-df64996276")
    assert len(stored.texts("list")) == 11


def test_the_rules_keep_their_states(stored):
    rules = stored.learn("rules", "list", "--json").json["rules"]
    states = {rule["name"]: rule["state"] for rule in rules if rule["campaign"]}
    assert states == {"auto-reminder-emails-1": "merged", "manual-1": "removed"}


def test_the_store_and_the_portfolio_open_whole(stored):
    done = stored.learn("list", "--include-superseded", "--json")
    statuses = {row["text"]: row["status"] for row in done.json["learnings"]}
    assert (len(statuses), statuses["Deploy on Fridays."], done.err) == (11, "superseded", "")
    assert stored.texts("list", "--portfolio") == ["Deploy early in the week."]
    assert '"sha": "abc123"' in stored.learn("export", "--format", "ba-kit").out


def test_the_exported_block_is_found_again(stored):
    stored.learn("export", "--to", "instructions.md")
    assert stored.read("instructions.md").count("<!-- learn:start -->") == 1


@pytest.mark.parametrize("name", SCHEMAS)
def test_old_and_new_rows_fit_their_schema(stored, name):
    stored.learn("--all")
    stored.learn("rules", "remove", "reminder-emails")
    rows = [json.loads(line) for line in stored.read(f"{KNOWLEDGE}/{name}.jsonl").splitlines()]
    assert rows and [schema_errors(row, SCHEMAS[name]) for row in rows] == [[]] * len(rows)
