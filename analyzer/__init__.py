"""Turn finished campaigns into quoted lessons and proven rules."""

__version__ = "0.1.0"
