"""The merge of a generated markdown file with a person's edits."""
