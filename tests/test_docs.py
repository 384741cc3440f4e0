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


def test_the_readmes_output_is_real(demo):
    transcript = re.search(r"(?s)```console\n(.*?)```", PAGES[0].read_text(encoding="utf-8"))[1]
    for step in transcript.split("$ ")[1:]:
        command, _, shown = step.partition("\n")
        if command.startswith("echo"):
            subprocess.run(command, shell=True, cwd=demo.root, check=True)
            continue
        printed = demo.learn(*re.findall(r'[^\s"]+', command)[1:]).out
        for piece in re.split("…|\n", shown):
            assert piece.strip() in printed, command


def test_the_stated_limits_are_the_real_ones():
    text = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        if name.isupper():
            assert (
                f"{value // 10**6} MB" if name.endswith("BYTES") else f"| {value:,.0f} "
            ) in text, name
