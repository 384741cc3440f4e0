"""Files as people save them give the same findings as the clean ones."""

import json
import os
import re
import unicodedata

import pytest

CAMPAIGN = ".planning/campaigns/completed/reminder-emails.md"
POSTMORTEM = ".planning/postmortems/postmortem-reminder-emails-2026-03-11.md"
DATA = (".planning/telemetry/audit.jsonl", ".claude/harness.json", ".planning/learn.yaml")
ENCODINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: text.rstrip().encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
}
SPELLINGS = {
    "upper-case headings": lambda text: re.sub(
        r"(?m)^## .*|^Status.*", lambda m: m[0].upper(), text
    ),
    "emoji": lambda text: re.sub(r"(?m)^## ", "## 📌 ", text),
    "numbered headings": lambda text: re.sub(r"(?m)^## ", "## 2. ", text),
    "deeper headings": lambda text: re.sub(r"(?m)^#", "##", text),
    "flat headings": lambda text: re.sub(r"(?m)^#(#+)", r"\1", text),
    "underlined headings": lambda text: re.sub(r"(?m)^## (.*)", r"\1\n---", text),
    "star bullets": lambda text: re.sub(r"(?m)^- ", "* ", text),
    "round bullets": lambda text: re.sub(r"(?m)^- ", "• ", text),
    "colon after the bold": lambda text: text.replace(":**", "**:"),
    "text above the title": lambda text: "Exported from the wiki.\n\n" + text,
    "named months": lambda text: re.sub(r"2026-03-(\d\d)(?:T\S+)?", r"March \1, 2026", text),
    "dotted dates": lambda text: re.sub(r"2026-03-(\d\d)(?:T\S+)?", r"\1.03.2026", text),
    "slashed dates": lambda text: re.sub(r"2026-03-(\d\d)(?:T\S+)?", r"2026/03/\1", text),
    "colour codes": lambda text: re.sub(r"(?m)^(###.*)", "\x1b[32m\\1\x1b[0m", text),
    "a stray nul": lambda text: text.replace("## Patterns", "## Patterns\0"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
}


def without_places(value):
    if isinstance(value, dict):
        return {k: without_places(v) for k, v in value.items() if k not in ("evidence", "notices")}
    return list(map(without_places, value)) if isinstance(value, list) else value


@pytest.fixture
def clean(demo):
    demo.write(DATA[2], "sections:\n  decisions: [Décisions]\n")
    demo.edit(CAMPAIGN, "Decision Log", "Décisions")
    demo.edit(POSTMORTEM, "fake clock", "café clock")
    return without_places(demo.result("--dry-run"))


@pytest.mark.parametrize("name", ENCODINGS)
def test_encodings(demo, clean, name):
    for path in (CAMPAIGN, POSTMORTEM, *DATA):
        demo.write(path, ENCODINGS[name](demo.read(path)))
    assert without_places(demo.result()) == clean
    assert demo.result()["rules"][0]["status"] == "duplicate"


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings(demo, clean, name):
    for path in (CAMPAIGN, POSTMORTEM):
        demo.write(path, SPELLINGS[name](demo.read(path)).encode())
    assert without_places(demo.result()) == clean


@pytest.mark.parametrize("name", ENCODINGS)
def test_imports(project, name):
    row = json.dumps({"type": "pattern", "key": "k", "insight": "Café first."}, ensure_ascii=False)
    project.learn("import", project.write("theirs.jsonl", ENCODINGS[name](row + "\n")))
    assert project.texts("search", "cafe") and project.learn("add", "Café first.").out == ""


def test_an_ambiguous_date_is_named_and_not_guessed(project):
    project.campaign("c", header="Status: completed\nCompleted: 03/04/2026")
    assert "03/04/2026 could be day-first or month-first" in project.learn().err


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Adak"])
def test_odd_paths_a_c_locale_and_any_time_zone(demo, zone):
    clean = without_places(demo.result("--dry-run"))
    demo.root = demo.root.rename(demo.root.with_name("mön prójekt 計画"))
    demo.campaign("été 計画", "## Decisions\n- Use “tabs” — they align.")
    demo.commit("Start", date="2020-01-01T00:00:00Z")
    env = os.environ | {"LC_ALL": "C", "TZ": zone}
    out, err = demo.spawn("--all", "--json", env=env).communicate()
    results = {each["slug"]: each for each in json.loads(out)["campaigns"]}
    assert without_places(results["reminder-emails"]) == clean, err
    assert "(../campaigns/%C3%A9t%C3%A9%20" in demo.read(results["été 計画"]["files"][0])
