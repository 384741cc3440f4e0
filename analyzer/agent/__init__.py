"""A coding agent's hook events, and our install into it."""
