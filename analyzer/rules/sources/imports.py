"""The names that a source file imports, which tell an API from a local variable."""

import re

from analyzer.base.lazy_regex import lazy_regex

_PYTHON = lazy_regex(
    r"^[ \t]*(?:from +(\S+) +import +(\([^)]*\)|[^\n]+)|import +([^\n]+))", re.MULTILINE
)
_JAVASCRIPT = lazy_regex(
    r"""\bimport\s([^;'"]{1,600}?)\sfrom\s*['"]([^'"]+)"""
    r"""|\b(?:const|let|var)\s([^=;]{1,600})=\s*require\(['"]([^'"]+)"""
)
_GO = lazy_regex(r'^[ \t]*(?:import +)?(?:(\w+) +)?"([\w./-]+)"[ \t]*(?://.*)?\r?$', re.MULTILINE)
_RUST = lazy_regex(r"\buse +([\w:]+[^;]{0,600});")
GLOBALS = {
    "javascript": frozenset(
        """
        Array Buffer Date JSON Math Number Object Promise Reflect String __dirname console crypto
        document escape eval globalThis isFinite isNaN localStorage location navigator process
        sessionStorage unescape window
        """.split()
    ),
    "python": frozenset(("eval", "exec")),
    "rust": frozenset(("std", "core", "dbg", "try", "unimplemented")),
}


def imported_names(text: str, language: str) -> dict[str, str]:
    """Each name that an import binds, and the module that it comes from."""
    names = dict.fromkeys(GLOBALS.get(language, ()), "")
    if language == "python":
        for module, listed, modules in _PYTHON.findall(text):
            for entry in re.sub(r"#.*|[()]", "", listed or modules).split(","):
                if words := entry.split():
                    names[words[-1].partition(".")[0]] = module or words[0]
    elif language == "javascript":
        for imported, module, required, source in _JAVASCRIPT.findall(text):
            names |= dict.fromkeys(re.findall(r"[\w$]+", imported or required), module or source)
    elif language == "go":
        for alias, module in _GO.findall(text):
            names[alias or re.sub(r"[/.]v\d+$", "", module).rpartition("/")[2]] = module
    elif language == "rust":
        for path in _RUST.findall(text):
            names |= dict.fromkeys(re.findall(r"\w+", path), path.partition("::")[0])
    return names
