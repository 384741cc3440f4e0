"""Guards: a lesson's triggers on commands, errors and edits."""
