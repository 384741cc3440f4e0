"""YAML in which every scalar stays text, so that `no` and `0123` keep their spelling."""

from collections.abc import Sequence
from typing import Any

from analyzer.base import limits
from analyzer.base.errors import LearnError


def load_yaml(text: str, path: str) -> Any:
    from ruamel.yaml import YAML, events
    from ruamel.yaml.error import YAMLError

    yaml = YAML(typ="base", pure=True)
    try:
        depth = 0
        # Aliases and nesting need one of these signs, and most front matter has neither.
        for event in yaml.parse(text) if "*" in text or len(text) > 2 * limits.NESTING else ():
            if isinstance(event, events.AliasEvent):
                raise LearnError(f"{path} uses a YAML alias. Write the value out, or quote it.")
            depth += isinstance(event, events.CollectionStartEvent)
            depth -= isinstance(event, events.CollectionEndEvent)
            if depth > limits.NESTING:
                raise LearnError(f"{path} nests deeper than {limits.NESTING} levels. Flatten it.")
        return yaml.load(text)
    except (YAMLError, TypeError, ValueError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}:{mark.line + 1}" if mark else path
        cause = getattr(error, "problem", None) or error
        raise LearnError(f"{where} is not valid YAML: {cause}. Mend it and run again.") from None


def value_spans(text: str, keys: Sequence[str]) -> list[tuple[int, int]]:
    """Where each item of the value at a path of keys stands. `_` and `-` in a key are alike."""
    from ruamel.yaml import YAML, MappingNode, SequenceNode

    node = YAML(typ="base", pure=True).compose(text)
    for key in keys:
        pairs = node.value if isinstance(node, MappingNode) else ()
        node = next((v for k, v in pairs if str(k.value).replace("_", "-").lower() == key), None)
    items = node.value if isinstance(node, SequenceNode) else [node] * bool(node and node.value)
    return [(item.start_mark.index, item.end_mark.index) for item in items]
