"""What today's tree says about a name: whose it is, and whether it is still there."""

import re

from analyzer.quality.languages import language_of
from analyzer.quality.proof import Tree
from analyzer.quality.scoping import defines

_GENERATED = re.compile(r"(?:^|/)(?:_?vendor|third_party|node_modules|dist)/|\.(?:min|pb|gen)\.")
# Projects often name a folder of their own after one of these.
_STANDARD = frozenset("os io json time http path fs util logging types std core".split())


def is_generated(path: str) -> bool:
    return bool(_GENERATED.search(path))


class Codebase:
    def __init__(self, tree: Tree, language: str) -> None:
        self._tree, self._language = tree, language

    def defines(self, name: str, module: str = "") -> bool:
        """Anywhere, or in a file or folder that is named after the module."""
        home = re.split(r"[./]", re.sub(r"/v\d+$|\.[jt]sx?$", "", module))[-1]
        paths = [path for path in self._paths() if home in path] or self._paths()
        return any(name in text and defines(name, text) for text in map(self._tree.text, paths))

    def mentions(self, name: str) -> bool:
        return any(name in text for text in map(self._tree.text, self._paths()))

    def owns(self, module: str) -> bool:
        """Whether an imported module is the project's own."""
        if module.startswith((".", "@/", "~/", "#")) or module in ("crate", "super", "self"):
            return True
        if self._language == "go":
            declared = re.search(r"^module (\S+)", self._tree.text("go.mod"), re.MULTILINE)
            return bool(declared and module.startswith(re.sub(r"/v\d+$", "", declared[1])))
        top = re.split(r"[./]", module.lstrip("@"))[0]
        if not top or top in _STANDARD:
            return False
        names = rf"(?:{re.escape(top)}|{re.escape(top.replace('_', '-'))})"
        home = re.compile(rf"(?:(?!docs/|tests/)[^/]+/)?{names}(?:/.*)?\.\w+$")
        return any(home.match(path) and self._is_source(path) for path in self._tree.paths)

    def dropped(self, module: str) -> bool:
        """Whether a compiled language has lost this dependency, so that no use would build."""
        if self._language == "go":
            third_party = "." in module.partition("/")[0]
            return third_party and not self.mentions(f'"{module}"')
        is_crate = self._language == "rust" and module not in ("", "std", "core", "alloc")
        return is_crate and not self.mentions(f"{module}::")

    def _is_source(self, path: str) -> bool:
        return language_of(path) == self._language and not is_generated(path)

    def _paths(self) -> list[str]:
        return list(filter(self._is_source, self._tree.paths))
