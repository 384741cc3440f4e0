"""Quality rules: their proof, merge, repair and enforcement."""
