import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "analyzer"
# Each may import only those after it.
LAYERS = "cli commands api jobs system render formats memory quality extract parse model".split()
PURE = LAYERS[LAYERS.index("render") :]
IMPURE = {"os", "sys", "subprocess", "sqlite3", "shutil", "time", "random", "tempfile", "filelock"}
IMPURE_CALLS = {"open", "print", "input", "now", "today", "read_text", "read_bytes", "exists"}
MODULES = sorted(path for path in PACKAGE.rglob("*.py") if not path.stem.startswith("__"))


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.relative_to(PACKAGE).as_posix())
def test_imports_go_downward_and_the_lower_layers_are_pure(path):
    layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    imported, called = set(), set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            is_constant = [alias.name for alias in node.names] == ["stdlib_module_names"]
            imported |= set() if is_constant else {node.module}
        elif isinstance(node, ast.Call):
            called.add(getattr(node.func, "id", None) or getattr(node.func, "attr", None))
    ours = {name.split(".")[1] for name in imported if name.startswith("analyzer.")}
    assert ours <= set(LAYERS[LAYERS.index(layer) :])
    if layer in PURE:
        assert not imported & IMPURE and not called & IMPURE_CALLS
