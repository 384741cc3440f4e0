"""The main job: resolve, gather, analyze, apply."""
