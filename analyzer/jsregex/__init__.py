"""JavaScript regexes, read and run as node does. It knows nothing of rules."""
