- id: learn-check
  name: learn check
  description: Enforce the quality rules in .claude/harness.json on whole files.
  entry: learn check
  args: [--]
  language: python
  types: [text]
  require_serial: true
- id: learn-check-changed
  name: learn check (changed lines)
  description: Enforce the quality rules in .claude/harness.json on the lines that a commit changes.
  entry: learn check --changed=HEAD
  args: [--]
  language: python
  types: [text]
  require_serial: true
