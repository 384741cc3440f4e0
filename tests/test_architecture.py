"""Only the modules named here may touch the disk, git or the clock."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# By package. Each touches the outside itself, or imports a module that does.
EDGE = {
    "": "cli api __main__",
    "adopt": "plan render steps",
    "agent": "capture events footprint headless hook hook_log install moments presence reviewer session start telling triage turn written",
    "report": "build pages protection reading sources stored",
    "run": "analyze knowledge_files lessons manage pipeline proposals review_summary reviewing setbacks stored_sheets unchanged undo writer",
    "review": "answer citable commits comparing guarding log sources status worksheet",
    "store": "add capture compared correct dossier embedding feed files guarded index left_out linking portfolio prune query recall rivals store unlearned",
    "store.exchange": "exporting importing",
    "rules": "book changed check doctor harness hazards log merge receipt repeated_keys saving silence",
    "rules.guards": "book log render",
    "rules.sources": "changes",
    "campaigns": "discover history resolve telemetry",
    "text": "wordings",
    "base": "bundled cache config files git home jsonl lock private programs project stdin tail templates worktree",
}
PURE_LIBRARIES = set(
    """
    __future__ bisect codecs collections contextlib copy dataclasses datetime decimal difflib fnmatch functools
    hashlib heapq itertools json math posixpath re shlex string textwrap types typing unicodedata
    urllib.parse zlib pathlib.PurePosixPath sys.stdlib_module_names
    chardet frontmatter markdown_it regex regress ruamel.yaml snowballstemmer
    tree_sitter tree_sitter_bash
    """.split()
)
OUTSIDE_CALLS = set(
    """
    __import__ open print input now utcnow today read_text read_bytes write_text write_bytes exists
    stat unlink mkdir touch glob rglob iterdir is_file is_dir
    """.split()
)


def named_edge():
    return {".".join(filter(None, ("analyzer", package, module))) for package, modules in EDGE.items() for module in modules.split()}  # fmt: skip


def imports_and_calls(path, module):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (("import", alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = module.split(".")[: -node.level] if node.level else []
            origin = ".".join(filter(None, (*parents, node.module)))
            yield from (("import", f"{origin}.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.Call):
            yield "call", getattr(node.func, "id", None) or getattr(node.func, "attr", None)


def is_within(name, names):
    return any(f"{name}.".startswith(f"{each}.") for each in names)


def real_edge(root):
    edge, found = {*named_edge(), "analyzer.commands"}, set()
    for path in (root / "analyzer").rglob("*.py"):
        module = ".".join(path.relative_to(root).with_suffix("").parts)
        if is_within(module, ["analyzer.commands", "analyzer.__init__"]):
            continue
        for use, name in imports_and_calls(path, module):
            if use == "call":
                touches = name in OUTSIDE_CALLS
            elif is_within(name, ["analyzer"]):
                touches = is_within(name, edge)
            else:
                touches = not is_within(name, PURE_LIBRARIES)
            found |= {module} if touches else set()
    return found


def spoiled(tmp_path, line):
    shutil.copytree(ROOT / "analyzer", tmp_path / "analyzer")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / "analyzer/text/prose.py").open("a") as file:
        file.write(f"\n{line}\n")
    return tmp_path


def test_only_the_named_modules_touch_the_outside():
    assert real_edge(ROOT) == named_edge()


@pytest.mark.parametrize(
    "line",
    ["import os", "from pathlib import Path", "from analyzer.base import git", "from ..base.files import signature",
     "from . import wordings", "def save(file): file.write_text('')", "def late(): return datetime.now()"],
)  # fmt: skip
def test_one_more_is_noticed(tmp_path, line):
    assert real_edge(spoiled(tmp_path, line)) - named_edge() == {"analyzer.text.prose"}


@pytest.mark.parametrize("line", ["from analyzer import run", "from ..rules import model"])
def test_the_linter_refuses_an_upward_import(tmp_path, line):
    linter = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(linter, cwd=spoiled(tmp_path, line), capture_output=True, text=True)
    assert done.returncode == 1 and "analyzer.text.prose -> analyzer.r" in done.stdout
