"""Jinja templates: ours, or a team's own from .planning/learn-templates/."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FunctionLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from analyzer.base.bundled import read_data
from analyzer.base.errors import LearnError
from analyzer.base.home import home
from analyzer.base.project import TEMPLATES, Project

# A repository must not be able to choose what we tell an agent.
_FIXED = ("skill.md.j2", "worksheet.md.j2", "comparison.md.j2")
_OVERRIDABLE = (
    "patterns.md.j2",
    "antipatterns.md.j2",
    "parts.md.j2",
    "report.md.j2",
    "report.html.j2",
    "report.css.j2",
    "report.js.j2",
)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" or any(isinstance(n, int) and n > 10_000 for n in (left, right)):
            raise OverflowError("the result would be too large")
        return left * right


class _BestEffortCache(FileSystemBytecodeCache):
    def load_bytecode(self, bucket: Any) -> None:
        with suppress(OSError, ValueError, EOFError, TypeError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Any) -> None:
        with suppress(OSError):
            (home() / "cache").mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


class Templates:
    def __init__(self, project: Project, filters: Mapping[str, Callable[..., Any]]) -> None:
        own = {name: project.read_text(f"{TEMPLATES}/{name}") for name in _OVERRIDABLE}
        self._own = {name: text for name, text in own.items() if text is not None}
        self._environment = (_Sandbox if self._own else Environment)(
            loader=FunctionLoader(self._source),
            bytecode_cache=None if self._own else _BestEffortCache(str(home() / "cache")),
            autoescape=lambda name: ".html" in (name or ""),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters.update(filters)

    def render(self, name: str, /, **values: Any) -> str:
        try:
            return self._environment.get_template(name).render(values)
        except Exception as error:
            if not self._own:
                raise
            line = f" on line {error.lineno}" if hasattr(error, "lineno") else ""
            raise LearnError(
                f"A template in {TEMPLATES} ({', '.join(self._own)}) failed{line}: {error}. "
                "Mend or delete it."
            ) from None

    def _source(self, name: str) -> str | None:
        if name in self._own or name not in (*_OVERRIDABLE, *_FIXED):
            return self._own.get(name)
        return read_data(name, "analyzer.templates")
