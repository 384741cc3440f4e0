"""Disk, git, clock and processes."""
