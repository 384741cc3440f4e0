"""What every feature needs: errors, limits, evidence, secrets, files, git and caches."""
