"""A shell line, split into its simple commands."""

from collections.abc import Iterator
from functools import lru_cache

import tree_sitter
import tree_sitter_bash

_PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
_COMMANDS = ("command", "declaration_command", "unset_command", "test_command")


@lru_cache(maxsize=8192)
def simple_commands(line: str) -> tuple[str, ...]:
    """Each as it was typed, with its quotes, its redirections and its heredoc."""
    source = line.encode("utf-8", "replace")
    spans = _spans(_PARSER.parse(source).root_node)
    found = (
        source[start:end].replace(b"\\\n", b" ").decode("utf-8", "replace") for start, end in spans
    )
    return tuple(found) or (line,)


def _spans(root: tree_sitter.Node) -> Iterator[tuple[int, int]]:
    # The grammar hangs a redirection on the whole list before it; the shell gives it to the last.
    redirected: dict[int, int] = {}
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type == "redirected_statement" and (body := node.child_by_field_name("body")):
            redirected[body.end_byte] = node.end_byte
        elif node.type in _COMMANDS:
            yield node.start_byte, redirected.get(node.end_byte, node.end_byte)
        waiting += reversed(node.children)
