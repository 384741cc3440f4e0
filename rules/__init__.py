"""Section names, cue words, the hazard catalogue, secret shapes and JSON Schemas."""
