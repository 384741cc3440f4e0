"""Turn finished campaigns into quoted lessons and proven rules."""

__version__ = "0.1.0"
__all__ = ["Captured", "LearnError", "Learning", "capture", "search"]

# Importing `typing` would cost every hook event more than the rest of its work.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from analyzer.api import Captured, LearnError, Learning, capture, search
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'analyzer' has no attribute {name!r}")
        from analyzer import api

        return getattr(api, name)
