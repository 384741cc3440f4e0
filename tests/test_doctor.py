"""What silences Citadel's hook as a whole, and how the doctor sums things up."""

import json

import pytest

from analyzer.rules.receipt import digest

HARNESS = ".claude/harness.json"
RECEIPT = ".citadel/effective-config.json"
RULE = {"name": "r", "pattern": "boom", "filePattern": r"\.py$", "message": "m"}
CONFIG = {
    "$schema": "https://raw.githubusercontent.com/SethGammon/Citadel/v2.0.0/schemas/harness-config-v2.schema.json",
    "schemaVersion": 2,
    "execution": {"profile": {"id": "standard", "version": "1.0.0"}},
    "activation": {"bundles": ["core"], "onDemand": "deny", "allowDegradedRuntime": True},
    "qualityRules": {"custom": [RULE]},
}


@pytest.fixture
def configured(project):
    project.commit("Start", {"a.py": "x = 1\n", HARNESS: json.dumps(CONFIG)})
    return project


def silence(project, *flags):
    """What the doctor says if the rule is dead."""
    done = project.learn("rules", "doctor", "--json", *flags)
    live = done.json["rules"][0]["live"]
    assert done.code == (0 if live else 1)
    return "" if live else " ".join(done.json["summary"])


def sealed(**fields):
    body = {"sourceDigest": digest(CONFIG), **fields}
    return json.dumps(body | {"receiptDigest": digest(body)})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"verification": {"disabled": ["secrets", "custom"]}}, "verification.disabled"),
        ({"verification": {"disabled": True}}, "crashes"),
        ({"qualityRules": {"custom": [RULE, None]}}, "null"),
        ({"consent": {"externalActions": "sometimes"}}, "consent.externalActions"),
        ({"trust": {"daemonRuns": -1}}, "trust.daemonRuns"),
        ({"policy": {"operating": {"speed": 1}}}, "'speed' was unexpected"),
        ({"protectedFiles": ["a", "a"]}, "protectedFiles"),
    ],
)
def test_a_setting_that_silences_the_hook(configured, change, cause):
    valid = {"verification": {"disabled": ["secrets"]}, "consent": {"fleetSpawn": "auto-allow"}}
    configured.write(HARNESS, json.dumps(CONFIG | valid))
    assert not silence(configured)
    configured.write(HARNESS, json.dumps(CONFIG | change))
    assert cause in silence(configured)


def test_a_receipt_that_another_hand_changed(configured):
    configured.write(RECEIPT, sealed(status="ready"))
    assert not silence(configured)
    configured.edit(RECEIPT, "ready", "happy")
    assert "malformed" in silence(configured)


def test_citadel_is_asked_about_its_installation_only_when_named(configured, node):
    configured.write(RECEIPT, sealed(installationGeneration="7"))
    script = ".citadel/scripts/citadel-config.js"
    configured.write(script, "console.log(JSON.stringify({effective: {status: 'stale'}}))")
    assert not silence(configured)
    assert "--citadel .citadel" in configured.learn("rules", "doctor").out
    assert f"`node {script} reconcile --apply`" in silence(configured, "--citadel", ".citadel")
    configured.write(script, "throw 1")
    assert "did not say" in configured.learn("rules", "doctor", "--citadel", ".citadel").err


def test_a_project_below_the_repositorys_root(project, sandbox):
    inner = sandbox("project/svc")
    inner.harness(RULE), project.commit("Start", {"svc/a.py": "x = 1\n"})
    assert "git config diff.relative true" in silence(inner)
    project.git("config", "diff.relative", "true")
    assert not silence(inner)


def test_many_faults_are_summed_up_and_the_receipt_is_the_last_step(project):
    project.write("a.py", "word0\n"), project.write(RECEIPT, "{}")
    project.harness(*(RULE | {"name": f"r{n}", "pattern": f"word{n}", "filePattern": "**/*.py"} for n in range(40)))  # fmt: skip
    lines = project.learn("rules", "doctor").out.split("\n")
    assert lines[0].startswith("0 of 40 rules live in Citadel's hook; 40 enforced")
    assert lines[2] == "Next: `learn rules doctor --fix` repairs 39 rules."
    assert "reconcile --apply" in lines[4] and lines[6].startswith("  40  filePattern is a glob")
    assert len(lines) < 10
    assert project.learn("rules", "doctor", "--verbose").out.count("dead  r") == 40
    one = project.learn("rules", "doctor", "r0").out
    assert one.count("dead  r") == 1 and "a.py:1: word0" in one


def test_two_rules_of_one_name(project):
    project.write("a.py", "x\n"), project.harness(RULE, RULE | {"pattern": "bang"})
    done = project.learn("rules", "doctor")
    assert done.code == 1 and "another rule has its name" in done.out
