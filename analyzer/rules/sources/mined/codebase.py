"""What today's tree says about a name: whose it is, and whether it is still there."""

import re
from sys import stdlib_module_names

from analyzer.base.lazy_regex import lazy_regex
from analyzer.rules.languages import is_test, language_of
from analyzer.rules.proof import Tree
from analyzer.rules.sources.scoping import defines

_GENERATED = lazy_regex(r"(?:^|/)(?:_?vendor|third_party|node_modules|dist)/|\.(?:min|pb|gen)\.")
_SAMPLES = lazy_regex(
    r"(?:^|/)(?:examples?|demos?|bench\w*|playground|fixtures|templates?(?:-[^/]*)?)/"
)
_NODE_MODULES = frozenset(
    "assert buffer child_process crypto fs http https net os path url util".split()
)
# Projects often name a folder of their own after one of these.
_STANDARD = frozenset("os io json time http path fs util logging types std core".split())


def is_product(path: str) -> bool:
    """Not a test, an example, or code that a tool wrote or copied in."""
    return not (is_test(path) or _GENERATED.search(path) or _SAMPLES.search(path))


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
            if declared:
                return module.startswith(re.sub(r"/v\d+$", "", declared[1]))
            # Without go.mod: a folder of ours after the host, and the owner if there is one.
            steps = module.split("/")
            folders = tuple(
                "/".join(steps[at:]) + "/" for at in (2, 3) if "." in steps[0] and steps[at:]
            )
            return any(path.startswith(folders) for path in self._tree.paths)
        top = re.split(r"[./]", module.lstrip("@"))[0]
        if not top or top in _STANDARD:
            return False
        names = rf"(?:{re.escape(top)}|{re.escape(top.replace('_', '-'))})"
        home = re.compile(rf"(?:(?!docs/|tests/)[^/]+/)?{names}(?:/.*)?\.\w+$")
        return any(home.match(path) and self._is_source(path) for path in self._tree.paths)

    def dropped(self, module: str) -> bool:
        """Whether this is a dependency that no source file imports any more."""
        top = re.split(r"[./]", module)[0]
        built_in, spelling = {
            "go": ("." not in module.partition("/")[0], f'"{module}"'),
            "rust": (module in ("std", "core", "alloc"), f"{module}::"),
            "python": (top in stdlib_module_names, f"import {top}"),
            "javascript": (top in _NODE_MODULES or module.startswith("node:"), module),
        }[self._language]
        return (
            bool(module)
            and not built_in
            and not (self.mentions(spelling) or self.mentions(f"from {top}"))
        )

    def _is_source(self, path: str) -> bool:
        return language_of(path) == self._language and not _GENERATED.search(path)

    def _paths(self) -> list[str]:
        return list(filter(self._is_source, self._tree.paths))
