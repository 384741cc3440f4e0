import json
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer.base import json_splice
from analyzer.rules.receipt import digest

HARNESS = ".claude/harness.json"
RECEIPT = ".citadel/effective-config.json"
PATTERN = r"\bsmtplib\.SMTP\("
DIGEST = """config => {
  const sorted = v => Array.isArray(v) ? v.map(sorted) : v && typeof v === 'object'
    ? Object.fromEntries(Object.keys(v).sort().map(k => [k, sorted(v[k])])) : v;
  return 'sha256:' + require('crypto').createHash('sha256')
    .update(JSON.stringify(sorted(config))).digest('hex');
}"""
SCRIPT = f"""const fs = require('fs');
const sourceDigest = ({DIGEST})(JSON.parse(fs.readFileSync('{HARNESS}', 'utf8')));
fs.writeFileSync('{RECEIPT}', JSON.stringify({{sourceDigest, asked: process.argv.slice(2)}}));"""
STAND_IN = """
    import json, sys
    from analyzer.rules.receipt import digest
    assert sys.argv[1:] == ["config", "reconcile", "--apply", "--runtime", "codex"]
    receipt = {"runtime": {"id": "codex"}}
    receipt["sourceDigest"] = digest(json.load(open(".claude/harness.json")))
    json.dump(receipt, open(".citadel/effective-config.json", "w"))
"""


def rule(**fields):
    return {"name": "theirs", "pattern": PATTERN, "filePattern": r"\.py$", "message": "m"} | fields


def status(demo, *flags):
    return demo.result(*flags)["rules"][0]["status"]


def is_subsequence(short, long):
    letters = iter(long)
    return all(letter in letters for letter in short)


@pytest.fixture
def receipt(demo):
    fresh = {"sourceDigest": digest(json.loads(demo.read(HARNESS))), "runtime": {"id": "codex"}}
    demo.write(RECEIPT, json.dumps(fresh))


@pytest.fixture
def citadel(sandbox, monkeypatch):
    """Put a program named citadel on PATH."""
    tools = sandbox("tools")
    monkeypatch.setenv("PATH", f"{tools.root}{os.pathsep}{os.environ['PATH']}")
    return lambda code: tools.write("citadel", f"    #!{sys.executable}\n{code}").chmod(0o755)


def test_a_missing_harness_gets_only_quality_rules(demo):
    (demo.root / HARNESS).unlink()
    demo.learn()
    config = json.loads(demo.read(HARNESS))
    assert list(config) == ["qualityRules"] and list(config["qualityRules"]) == ["custom"]
    assert list(demo.rules[0]) == ["name", "pattern", "filePattern", "message"]


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        '{"a":1.50,"é":"\\u00e9"}',
        '{\r\n\t"qualityRules": {\r\n\t\t"builtIn": [ ]\r\n\t}\r\n}',
        '{ "qualityRules": { "custom": [ 7, {"name": "odd"} ] }, "z": [1,2] }\n\n',
        '{\n    "qualityRules": {\n        "custom": [\n        ]\n    }\n}\n',
    ],
)
def test_every_other_byte_is_kept(demo, text):
    demo.write(HARNESS, text.encode())
    demo.learn()
    assert demo.rules[-1]["pattern"] == PATTERN
    assert is_subsequence(text, demo.read(HARNESS))
    assert ("\r" in text) == ("\r" in demo.read(HARNESS))


SCALARS = st.none() | st.booleans() | st.integers(-9, 9) | st.text('a"\\]}, \né', max_size=4)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
)


@given(st.lists(VALUES, max_size=3), VALUES, VALUES, st.sampled_from([None, 0, 2, "\t"]))
def test_a_splice_adds_one_item_and_can_be_taken_back(items, other, item, indent):
    text = json.dumps({"x": other, "list": items}, indent=indent)
    added = json_splice.append(text, ["list"], item)
    assert json.loads(added) == {"x": other, "list": [*items, item]}
    assert is_subsequence(text, added)
    assert json_splice.remove(added, ["list", len(items)]) == text


def test_numbers_continue_from_the_highest(demo):
    demo.harness(
        rule(name="auto-reminder-emails-7", pattern="x1"), rule(name="auto-o-9", pattern="x2")
    )
    assert demo.result()["rules"][0]["name"] == "auto-reminder-emails-8"


@pytest.mark.parametrize("pattern", [PATTERN, r"SMTP\("])
def test_a_live_duplicate_is_skipped(demo, pattern):
    demo.harness(rule(pattern=pattern))
    assert "(0 added, 1 skipped)" in demo.learn().out
    assert len(demo.rules) == 1


@pytest.mark.parametrize("pattern", [PATTERN, r"SMTP\("])
@pytest.mark.parametrize("files", ["**/*.py", "app/jobs/*.py"])
def test_a_dead_duplicate_is_named(demo, pattern, files):
    demo.harness(rule(pattern=pattern, filePattern=files))
    done = demo.learn()
    assert "theirs" in done.err and "rules doctor --fix" in done.err
    assert len(demo.rules) == 1


def test_two_campaigns_with_one_lesson_add_one_rule(project):
    for slug in ("a", "b"):
        project.incident("`datetime.utcnow()` shifted the dates twice.", slug=slug)
    project.learn("--all")
    before = project.snapshot()
    project.learn("--all")
    assert len(project.rules) == 1 and project.snapshot() == before


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "// note\n{}", "[]", "", '{"qualityRules": {"custom": {}}}', '{"a": NaN}']
)
def test_a_malformed_harness_is_never_touched(demo, text):
    demo.write(HARNESS, text)
    done = demo.learn("--json")
    [result] = done.json["campaigns"]
    assert (done.code, demo.read(HARNESS)) == (2, text) and HARNESS in done.err
    assert (result["rules"][0]["status"], result["rules"][0]["name"]) == ("pending", None)
    assert all((demo.root / path).exists() for path in result["files"])
    demo.write(HARNESS, "{}")
    assert status(demo) == "added"


def test_a_rule_removed_by_hand_stays_out(demo):
    before = demo.read(HARNESS)
    demo.learn()
    demo.write(HARNESS, before)
    assert status(demo) == "rejected" and demo.read(HARNESS) == before


def test_a_rule_edited_by_hand_is_not_added_again(demo):
    demo.learn()
    demo.edit(HARNESS, "smtplib\\\\.SMTP", "smtplib\\\\.SMTP_SSL")
    assert status(demo) == "duplicate" and len(demo.rules) == 2


def test_a_fresh_receipt_is_reconciled(demo, receipt, citadel):
    citadel(STAND_IN)
    assert status(demo) == "added"
    assert json.loads(demo.read(RECEIPT))["sourceDigest"] == digest(json.loads(demo.read(HARNESS)))


@pytest.mark.parametrize("code", ["    raise SystemExit('no')", "    pass"])
def test_the_old_bytes_come_back_when_reconciling_fails(demo, receipt, citadel, code):
    citadel(code)
    before = demo.read(HARNESS), demo.read(RECEIPT)
    assert status(demo) == "pending"
    assert (demo.read(HARNESS), demo.read(RECEIPT)) == before


def test_a_kill_before_reconciling_is_undone_by_the_next_run(demo, receipt, citadel):
    before = demo.read(HARNESS)
    citadel("    import os, signal; os.kill(os.getppid(), signal.SIGKILL)")
    demo.spawn().communicate()
    assert demo.read(HARNESS) != before
    citadel(STAND_IN)
    assert status(demo) == "added" and len(demo.rules) == 2


def test_without_citadel_the_rules_wait(demo, receipt, monkeypatch):
    monkeypatch.setenv("PATH", "")
    done = demo.learn()
    assert (done.code, len(demo.rules)) == (0, 1)
    assert "--citadel DIR" in done.err and "Rule pending" in done.out


def test_a_stale_receipt_holds_no_rule_back_and_is_not_renewed_unasked(demo, receipt, citadel):
    citadel(STAND_IN)
    demo.edit(HARNESS, "python+", "")
    before = demo.read(RECEIPT)
    assert "run `citadel config reconcile --apply --runtime codex`" in demo.learn().err
    assert demo.read(RECEIPT) == before
    written = {"file_path": str(demo.write("app/b.py", "smtplib.SMTP(h)\n")), "content": "smtplib.SMTP(h)\n"}  # fmt: skip
    event = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": written}
    assert "open_mailer" in demo.learn("hook", stdin=json.dumps(event)).out
    assert demo.learn("check", "app/b.py").code == 1


@pytest.mark.parametrize("stale", [False, True])
def test_the_projects_own_script_runs_only_when_a_flag_names_it(demo, node, stale):
    config = {} if stale else json.loads(demo.read(HARNESS))
    before = json.dumps({"sourceDigest": digest(config), "runtime": {"id": "opencode"}})
    demo.write(RECEIPT, before), demo.write(".citadel/scripts/citadel-config.js", SCRIPT)
    assert (
        "`node .citadel/scripts/citadel-config.js reconcile --apply --runtime opencode`"
        if stale
        else "`learn rules accept --pending --citadel .citadel`"
    ) in demo.learn().err
    assert demo.read(RECEIPT) == before and len(demo.rules) == 1 + stale
    words = ("remove", "no-print-in-jobs") if stale else ("accept", "--pending")
    assert demo.learn("rules", *words, "--citadel", ".citadel").err == ""
    assert json.loads(demo.read(RECEIPT))["sourceDigest"] == digest(json.loads(demo.read(HARNESS)))
    assert demo.rules[-1]["pattern"] == PATTERN


def test_our_digest_is_nodes(node):
    config = {
        "b": [1.0, 0.5, 1e21, 1e-7, 100, -0.0],
        "10": "é\u2028😀",
        "9": None,
        "😀": 1,
        "\uff01": 2,
    }
    assert digest(config) == node(DIGEST, config)


def test_a_citadel_checkout_renews_the_receipt(demo, receipt, sandbox, node):
    checkout = sandbox("checkout")
    assert "Give --citadel the root" in demo.learn("--citadel", checkout.root).err
    checkout.write("scripts/citadel-config.js", SCRIPT)
    assert status(demo, "--citadel", checkout.root) == "added"
    assert json.loads(demo.read(RECEIPT))["asked"] == ["reconcile", "--apply", "--runtime", "codex"]
