import json

import pytest

CAMPAIGN = ".planning/campaigns/completed/reminder-emails.md"
FAILURES = ".planning/knowledge/reminder-emails-antipatterns.md"
QUOTE = "Any guest gets two reminders for one booking"


def failure(name="Double reminders are the thing to fear", **evidence):
    cited = {"path": CAMPAIGN, "line": 1, "quote": QUOTE} | evidence
    return {"antipatterns": [{"name": name, "evidence": [cited]}]}


def propose(demo, proposal):
    done = demo.learn(
        "run", "reminder-emails", "--propose", "-", "--json", stdin=json.dumps(proposal)
    )
    assert done.code == 0, done.err
    return done.json["campaigns"][0]


def test_a_true_quote_is_kept_at_its_real_line_and_survives_reruns(demo):
    proposed = propose(demo, failure())["antipatterns"][-1]
    line = demo.read(CAMPAIGN).split("\n").index(f"- {QUOTE}") + 1
    assert (proposed["origin"], proposed["evidence"][0]["line"]) == ("proposed", line)
    before = demo.snapshot()
    assert demo.result()["antipatterns"][-1] == proposed
    propose(demo, failure())
    assert demo.snapshot() == before and "Evidence (proposed)" in demo.read(FAILURES)
    demo.edit(CAMPAIGN, "## Phases", "\n## Phases")
    assert demo.result()["antipatterns"][-1]["evidence"][0]["line"] == line + 1


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        ({"quote": "Guests were furious about it"}, "not in .planning/campaigns"),
        ({"quote": "for one booking … Any guest gets"}, "not in"),
        ({"quote": "A … e … t"}, "too short"),
        ({"path": "../outside.md"}, "outside the project"),
        ({"path": "link.md"}, "outside the project"),
        ({"path": "nowhere.md"}, "does not exist"),
        ({"path": ".env"}, "not quoted"),
        ({"path": ".claude/harness.json"}, "not a source"),
        ({"commit": "abcdef1"}, "not in commit"),
    ],
)
def test_a_quote_that_does_not_hold_is_refused(demo, evidence, reason):
    (demo.root / "link.md").symlink_to(demo.write("../outside.md", QUOTE))
    demo.write(".env", QUOTE)
    [verdict] = propose(demo, failure(**evidence))["proposals"]
    assert verdict["status"] == "refused" and reason in verdict["reason"]
    assert not any(b"Double reminders" in data for data in demo.snapshot().values())


def test_commits_and_telemetry_can_be_quoted(demo):
    commit = demo.commit("Stop sending twice on restart")
    log = {"path": ".planning/telemetry/audit.jsonl", "timestamp": "2026-03-10T11:15:03.000Z"}
    for cited in ({"commit": commit, "quote": "sending twice"}, log | {"quote": "app/mail.py"}):
        proposal = {"patterns": [{"name": "Worth keeping", "evidence": [cited]}]}
        assert propose(demo, proposal)["patterns"][-1]["evidence"] == [cited]


def test_without_a_quote_it_only_waits_in_the_store(demo):
    result = propose(demo, {"patterns": [{"name": "Ask support before changing copy"}]})
    assert result["proposals"][0]["status"] == "pending-review"
    assert not any("Ask support" in demo.read(path) for path in result["files"])
    [waiting] = [row for row in demo.learnings("prune") if "pending-review" in row["reasons"]]
    assert waiting["text"] == "Ask support before changing copy"


def test_what_was_extracted_is_not_repeated(demo):
    extracted = demo.result("--no-rules")
    again = propose(demo, extracted)
    assert {verdict["status"] for verdict in again["proposals"]} == {"duplicate"}
    quote = {"path": extracted["postmortems"][0], "quote": "hung waiting for a table lock"}
    retold = failure("`alembic upgrade` hung on a lock held by the worker", **quote)
    assert len(propose(demo, retold)["antipatterns"]) == 2


@pytest.mark.parametrize(
    "quote",
    [
        "Fix: Use open_mailer() instead of smtplib.SMTP(host); it sets the timeout.",
        "Caught by: The queue‑age alert. Cost: 2 hours",
        "rehearse migrations on a copy of production... saved a locked table",
    ],
)
def test_a_quote_that_lost_its_markup_is_copied_from_the_source(demo, quote):
    path = demo.result()["postmortems"][0]
    [*_, kept] = propose(demo, failure(path=path, quote=quote))["antipatterns"]
    [evidence] = kept["evidence"]
    assert kept["origin"] == "proposed" and "**" in evidence["quote"]
    assert evidence["quote"].startswith(demo.read(path).split("\n")[evidence["line"] - 1])


def test_an_invented_fact_beside_a_true_quote_is_refused(demo):
    [verdict] = propose(demo, failure("Guests got 14 reminders"))["proposals"]
    assert verdict["status"] == "refused" and "name has “14”" in verdict["reason"]


def test_proposed_rules_get_the_full_proof(demo):
    def rule(pattern, bad, **fields):
        cited = failure()["antipatterns"][0]["evidence"]
        return {"pattern": pattern, "filePattern": "app/**/*.py", "message": "No.", "bad": {"text": bad}, "evidence": cited} | fields  # fmt: skip

    rules = [
        rule(r"resend_all\(", "resend_all()"),
        rule(r"(?i)resend", "resend"),
        rule(r"retry\(\d", "retry()"),
        rule(r"mark_reminded\(", "mark_reminded()"),
        rule(r"uncited\(", "uncited()", evidence=[]),
    ]
    statuses = {
        each["pattern"]: each["status"] for each in propose(demo, {"rules": rules})["rules"]
    }
    assert [statuses[each["pattern"]] for each in rules] == ["added", "rejected", "rejected", "suggested", "suggested"]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"anti_patterns": []}', "'anti_patterns' does not match"),
        ('{"patterns": [{"title": "x"}]}', "patterns[0]: 'name' is a required property"),
        ('{"decisions": [{"decision": "x", "outcome": "great"}]}', "decisions[0].outcome"),
    ],
)
def test_a_proposal_off_the_schema_does_nothing(demo, text, cause):
    before = demo.snapshot()
    done = demo.learn("run", "--propose", "-", stdin=text)
    assert done.code == 2 and cause in done.err and demo.snapshot() == before


def test_a_proposal_from_a_file(demo):
    path = ".planning/postmortems/postmortem-reminder-emails-2026-03-11.md"
    evidence = [{"path": path, "quote": "A day of missed reminders"}]
    demo.write(
        "p.json",
        json.dumps({"patterns": [{"name": "Alert on missed reminders", "evidence": evidence}]}),
    )
    assert [each["status"] for each in demo.result("--propose", "p.json")["proposals"]] == [
        "proposed"
    ]
    done = demo.learn("--propose", "gone.json")
    assert done.code == 2 and "gone.json does not exist" in done.err


KEY = "AKIA" + "Q7RZ2M4XW9B3T6KD"


def rule_about_keys(pattern, bad, good="key = None"):
    rule = {"pattern": pattern, "filePattern": "app/**/*.py", "message": "No keys in code."}
    examples = {"bad": {"text": bad}, "good": {"text": good}}
    return {"rules": [rule | examples | {"evidence": failure()["antipatterns"][0]["evidence"]}]}


@pytest.mark.parametrize(
    "given",
    [("AKIA[0-9A-Z]{16}", f'key = "{KEY}"'), (r'key = "(?!AKIA)', 'key = "x"', f'key = "{KEY}"')],
    ids=["bad", "good"],
)
def test_a_rule_is_proven_on_its_whole_examples_and_kept_without_their_secrets(demo, given):
    def status(result):
        assert KEY not in json.dumps(result)
        return next(each["status"] for each in result["rules"] if each["pattern"] == given[0])

    assert status(propose(demo, rule_about_keys(*given))) == "added"
    files = demo.snapshot()
    assert not any(KEY.encode() in data for data in files.values())
    assert status(demo.result("reminder-emails")) == "duplicate" and demo.snapshot() == files


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (("AKIA[0-9A-Z]{4}", "AKIA0000", f'key = "{KEY}"'), "fires on the good example"),
        ((r'key = "\[red', f'key = "{KEY}"'), "does not fire on the bad example"),
        ((r'token = "k8Jq2mZx9PvL4\.rT7w"', 'token = "k8Jq2mZx9PvL4.rT7w"'), "holds a secret"),
    ],
)
def test_a_redaction_passes_no_rule_on_a_later_run(demo, given, cause):
    [verdict] = propose(demo, rule_about_keys(*given))["proposals"]
    assert verdict["status"] == "refused" and cause in verdict["reason"]
    assert given[0] not in [each["pattern"] for each in demo.result("reminder-emails")["rules"]]
