"""Patterns that are compiled when they are first used.

A run or a hook uses few of the patterns in the modules that it loads, and compiling them all took
a tenth of its time.
"""

import re


class _Waiting:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)
        return method


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods: the functions of `re` do not take it."""
    return _Waiting(pattern, flags)  # type: ignore[return-value]
