"""fixtures/format-v2 holds what a user stored with format version 2. Never change it."""

import json
import shutil
from pathlib import Path

import pytest

from analyzer.base.bundled import schema_errors

STORED = Path(__file__).parent.parent / "fixtures/format-v2/project"
SCHEMAS = {"learnings": "learning", "rules": "rule", "guards": "guard", "reviews": "kept-review", "telemetry": "setback"}  # fmt: skip


@pytest.fixture
def stored(demo):
    shutil.copytree(STORED, demo.root, dirs_exist_ok=True)
    return demo


def test_every_correction_counts_before_a_rerun_and_after_it(stored):
    for _ in range(2):
        rows = {r["id"]: r for r in stored.learnings("list", "--include-superseded", "--limit", 99)}
        assert rows["L-4f86d9f98a"]["title"] == "An SMTP connection with no timeout hangs the job"
        assert "A reviewer adds" in rows["L-d2db304498"]["text"]
        aside = [rows[id]["status"] for id in ("L-6105aaaa34", "L-36611e0ef9", "L-fa608cdabe")]
        assert aside == ["withdrawn", "deprecated", "deprecated"]
        assert [rows[id]["confidence"] for id in ("L-0603be42e0", "L-b8438a7482")] == [8, 8]
        assert len(rows) == 12
        failures = stored.result("reminder-emails")["antipatterns"]
        assert [each["origin"] for each in failures] == ["extracted", "extracted", "derived"]


def test_the_guards_are_live(stored):
    guards = stored.learn("rules", "list", "--json").json["guards"]
    assert [(each["on"], each["live"]) for each in guards] == [("command", True), ("error", True)]


@pytest.mark.parametrize("name", SCHEMAS)
def test_old_and_new_rows_fit_their_schema(stored, name):
    stored.learn("--all")
    stored.learn("rules", "remove", "reminder-emails")
    rows = map(json.loads, stored.read(f".planning/knowledge/{name}.jsonl").splitlines())
    assert {tuple(schema_errors(row, SCHEMAS[name])) for row in rows} == {()}
