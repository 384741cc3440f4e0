"""Seeded by default. HYPOTHESIS_PROFILE=fuzz tries many more, and different, inputs."""

import contextlib
import itertools
import json
from pathlib import PurePosixPath

from conftest import starts_on
from hypothesis import example, given
from hypothesis import strategies as st

from analyzer.base import bundled
from analyzer.base.diff import parse_diff
from analyzer.base.encoding import decode, tidy
from analyzer.base.errors import LearnError
from analyzer.campaigns.findings_of import campaign_findings
from analyzer.campaigns.read.citadel import read_source
from analyzer.campaigns.sources import Campaign
from analyzer.campaigns.telemetry_entries import parse_entry
from analyzer.jsregex.globs import glob_to_regex
from analyzer.jsregex.matching import matcher
from analyzer.rules import citadel_gate
from analyzer.rules.rewrite import repair_pattern
from analyzer.store.exchange import foreign
from analyzer.store.exchange.detect import EXPORTABLE, detect
from analyzer.text.wordings import load_vocabulary

HEADINGS = ["What Broke", "Decision Log", "Patterns", "Phases", "Numbers", "Review Queue", "Rules", "Feature Ledger",
            "What Safety Systems Caught", "Circuit Breakers", "Deferred", "Status", "Claimed Scope", "Phase 1: x"]  # fmt: skip
STARTS = [
    "",
    "",
    "- ",
    "- ",
    "  - ",
    "1. ",
    "- [ ] ",
    "### ",
    "#### ",
    "> ",
    "| ",
    "|-|-|",
    "---",
    "```",
    "<!--",
    "-->",
]
WORDS = [*"**|`().:;—→,\"", "**", "``", " | ", "Reason:", "Fix:", "**What happened:**", "Status:", "Regex:", "Files:",
         "Next:", "failed", "because", "not", "Use", "cache", "it", "now", "None", "deferred", "2026-03-09", "0001-01-01",
         "31/31/2026", "Phase 1", "[complete]", "`a.b()`", "a.py", "Rework cycles: 1 (", "é😀", "\u2028", "\t", "Lesson:"]  # fmt: skip
LINES = st.builds(
    lambda s, w: s + " ".join(w),
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(WORDS), max_size=7),
)
SECTIONS = st.builds(
    lambda h, ls: "\n".join([f"## {h}", *ls]),
    st.sampled_from(HEADINGS),
    st.lists(LINES, max_size=6),
)
DOCUMENTS = st.builds(
    lambda a, b: "\n".join(a + b), st.lists(LINES, max_size=3), st.lists(SECTIONS, max_size=4)
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)
_counter = itertools.count()


@given(DOCUMENTS)
@example("## What Broke\n| . Reason:")
@example("## What Broke\n\u2028\n| Reason:")
def test_any_markdown_is_read_and_every_quote_is_true(text):
    vocabulary = load_vocabulary({})
    source = read_source(text, "c.md", vocabulary, bundled.secrets(), postmortem=False)
    findings = list(campaign_findings(Campaign("c", source, ()), [], [], vocabulary))
    assert len({finding.id for finding in findings}) == len(findings)
    for finding in findings:
        assert getattr(finding, "name", True), finding
        for each in finding.evidence:
            assert starts_on(each.line, each.quote, tidy(text))


SAVED_WORDS = [
    "The",
    "café",
    "déjà vu",
    "Größe",
    "“quoted”",
    "señal",
    "—",
    "`a.b()`",
    "failed.\r\n",
]


@given(
    st.lists(st.sampled_from(SAVED_WORDS), max_size=12),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]),
)
def test_saved_text_is_read_as_written_and_saved_the_same_way(words, encoding):
    text = " ".join(["# Postmortem: the export\n", *words])
    saved = decode(text.encode(encoding), "f")
    assert saved.text == text and saved.encode(text) == text.encode(encoding)


@given(JSON, st.lists(st.sampled_from(["+++ b/a", '+++ "b/\\303\\251"', "@@ -1,2 +1 @@", "@@ -0,0 +0,0 @@", "-x", "+y", "\\"])))  # fmt: skip
def test_any_telemetry_or_diff_is_read(value, lines):
    event = parse_entry(json.dumps({"timestamp": value}), "log")
    assert event.time is None or event.time.tzinfo
    assert all(change.path in ("a", "é") for change in parse_diff("\n".join(lines)))


@given(st.text("ab\\()[]{}|*+?^$.,-1<>=!:kc", max_size=14))
def test_any_pattern_is_judged_and_a_repair_never_breaks_it(pattern):
    citadel_gate.flaw(pattern)
    assert (citadel_gate.syntax_error(repair_pattern(pattern)) is None) == (
        citadel_gate.syntax_error(pattern) is None
    )


def glob_matches(glob, path):
    """A slow and plain reading of a glob, segment by segment."""
    if not glob or not path:
        return not glob and not path
    if glob[0] == "**":
        return len(glob) == 1 or glob_matches(glob[1:], path) or glob_matches(glob, path[1:])
    return PurePosixPath(path[0]).match(glob[0]) and glob_matches(glob[1:], path[1:])


@given(
    st.lists(st.sampled_from(["**", "*", "a", "*.b", "a*", "?", "[ab]", "[!a]*", "a+b", "*a*"]), min_size=2, max_size=4),
    st.lists(st.sampled_from(["a", "b", "a.b", "a+b", "aab", "ba"]), min_size=1, max_size=4),
)  # fmt: skip
def test_the_glob_translator_agrees_with_a_plain_reading(glob, path):
    assert matcher(glob_to_regex("/".join(glob))).test("/".join(path)) == glob_matches(glob, path)


@given(st.sampled_from(list(EXPORTABLE)), st.dictionaries(st.sampled_from(
    "type key confidence ts tags files artifacts status scope project category supersedes evidence ref_files odd".split()
), JSON))  # fmt: skip
def test_a_foreign_row_comes_back_whatever_its_fields_hold(name, fields):
    row = {
        "id": "L-a-1",
        "insight": "Text.",
        "text": "Text.",
        "pattern": "Text.",
        "solution": "Text.",
    } | fields
    assert foreign.exported(EXPORTABLE[name], foreign.imported(EXPORTABLE[name], row)) == row
    with contextlib.suppress(LearnError):
        detect(json.dumps(row), "theirs.jsonl")


@given(st.lists(st.tuples(st.sampled_from(["Alpha.", "ALPHA", "Beta.", "Gamma é."]), st.sampled_from([None, "k", "j"])), max_size=5))  # fmt: skip
def test_the_store_follows_a_simple_model(sandbox, adds):
    project, active, written = sandbox(f"p{next(_counter)}"), {}, b""
    for text, key in adds:
        project.add(text, *(["--key", key] if key else []))
        if text[0] not in active:
            active = {first: held for first, held in active.items() if not key or held != key} | {
                text[0]: key
            }
        now = project.snapshot()[".planning/knowledge/learnings.jsonl"]
        assert now.startswith(written)
        written = now
    assert {row["text"][0]: row["key"] for row in project.learnings("list")} == active


@given(DOCUMENTS, DOCUMENTS, st.integers(0, 40))
def test_a_rerun_changes_nothing_and_a_note_survives_any_change_of_source(
    sandbox, first, second, line
):
    project, path = sandbox(f"p{next(_counter)}"), ".planning/knowledge/c-patterns.md"
    project.campaign("c", first)
    assert project.learn("c").code == 0
    lines = project.read(path).split("\n")
    lines.insert(
        min(line, next(at for at, each in enumerate(lines) if "learn:v2" in each)), "OUR NOTE"
    )
    project.write(path, "\n".join(lines).encode())
    project.campaign("c", second)
    project.learn("c")
    before = project.snapshot()
    project.learn("c")
    assert project.snapshot() == before and project.read(path).count("OUR NOTE") == 1
