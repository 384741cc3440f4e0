- id: learn-check
  name: learn check
  description: Enforce the quality rules in .claude/harness.json.
  entry: learn check
  language: python
  types: [text]
  require_serial: true
