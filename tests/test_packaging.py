"""Installed from a wheel or a git URL, `learn` must find rules/ and templates/ by itself."""

import os
import shutil
import subprocess
import sys

import pytest


def from_sdist(source):
    subprocess.run([sys.executable, "-m", "build", source.root], check=True, capture_output=True)
    return next(source.root.glob("dist/*.whl"))


def from_git(source):
    return f"git+{source.root.as_uri()}"


@pytest.mark.parametrize("package", [from_sdist, from_git])
def test_an_installed_copy_adopts_a_project(package, release, demo, tmp_path):
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    scripts = venv / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    subprocess.run([*pip, "install", "-q", "--no-compile", package(release)], check=True)
    shutil.rmtree(release.root / "rules")
    demo.write("CLAUDE.md", "# Notes\n")
    printed = subprocess.check_output(
        [scripts / "learn", "init", "--yes"], cwd=demo.root, text=True
    )
    assert "(1 added, 1 repaired)" in printed and "Hooks and skill: Claude Code" in printed
    assert "## Draft" in subprocess.check_output(
        [scripts / "learn", "review"], cwd=demo.root, text=True
    )
