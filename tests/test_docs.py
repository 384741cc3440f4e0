import re
import subprocess
import sys
from pathlib import Path

import pytest

from analyzer.base import limits

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_cli_reference_is_current():
    generated = subprocess.check_output(
        [sys.executable, "-X", "utf8", ROOT / "docs/generate_cli.py"]
    )
    assert generated.decode() == (ROOT / "docs/cli.md").read_text(encoding="utf-8"), "run make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_the_readmes_output_is_real(tmp_path):
    printed = subprocess.check_output(
        [sys.executable, ROOT / "docs/demo.py", tmp_path], encoding="utf-8"
    )
    transcript = re.search(r"(?s)```console\n(.*?)```", PAGES[0].read_text(encoding="utf-8"))[1]
    pieces = (re.escape(" ".join(piece.split())) for piece in transcript.split("…"))
    assert re.search(".*".join(pieces), " ".join(printed.split())), printed
    assert printed.count("It goes through") == 1


LIMIT_ROWS = {
    "DOCUMENT_BYTES": "A campaign,",
    "KNOWLEDGE_BYTES": "A knowledge file",
    "LINE_CHARS": "A line of markdown",
    "NESTING": "Nested lists",
    "PATTERN_CHARS": "A pattern",
    "PATTERN_REPEAT": "A counted repeat",
    "SOURCE_FILE_BYTES": "A source file",
    "IMPORT_BYTES": "A file to import",
    "STORE_BYTES": "The store",
    "DIFF_BYTES": "One campaign's diffs",
    "HISTORY_COMMITS": "History",
    "TELEMETRY_LINE_BYTES": "A line of telemetry",
    "CANDIDATES": "Rule candidates",
    "MATCH_SECONDS": "One pattern on one file",
}


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_each_limit_is_stated_in_its_own_row(name):
    text, value = (ROOT / "docs/limits.md").read_text(encoding="utf-8"), getattr(limits, name)
    [stated] = re.findall(rf"(?m)^\| {LIMIT_ROWS[name]}[^|]*\| ([^|]+) \|", text)
    assert stated.startswith(f"{value / 10**6:g} MB" if "BYTES" in name else f"{value:,.0f} ")
