"""What keeps Citadel's hook from running any rule at all. It never says so itself."""

from collections.abc import Iterator
from contextlib import suppress

from analyzer.base.git import Git, GitError
from analyzer.base.project import HARNESS, Project
from analyzer.rules import receipt
from analyzer.rules.diagnose import Silence
from analyzer.rules.harness import Harness


def silences(project: Project, harness: Harness, citadel: str | None = None) -> Iterator[Silence]:
    """In the order to mend them: the receipt is last, since each edit makes it stale."""
    if void := harness.void_reason:
        yield Silence(f"{void}, so Citadel ignores it", f"mend {HARNESS}")
    verification = harness.config.get("verification")
    disabled = verification.get("disabled") if isinstance(verification, dict) else None
    if isinstance(disabled, list) and "custom" in disabled:
        yield Silence(
            "verification.disabled switches Citadel's custom rules off",
            f'take "custom" out of that list in {HARNESS}',
        )
    elif not isinstance(disabled, list | str) and (disabled or disabled == {}):
        yield Silence(
            "Citadel's hook crashes on verification.disabled", f"make it a list in {HARNESS}"
        )
    if None in harness.entries:
        yield Silence(
            "Citadel's hook crashes on a rule that is null", f"take that null out of {HARNESS}"
        )
    if project.subfolder and harness.rules and not _names_files_from_here(project):
        yield Silence(
            "Citadel's hook finds no changed file in a project below the repository's root",
            "run `git config diff.relative true`",
        )
    config = harness.config if harness.exists else None
    if fault := receipt.fault(project, config, citadel):
        yield Silence(
            f"Citadel's receipt is {fault}, which switches off every rule",
            f"run `{receipt.repair_command(project)}`",
        )


def _names_files_from_here(project: Project) -> bool:
    """The hook joins the names that `git diff` prints to the project's folder."""
    git = Git.at(project.root)
    with suppress(GitError):
        return bool(git and git.is_set("diff.relative"))
    return False
