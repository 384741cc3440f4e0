"""`learn hook`."""

from argparse import Namespace

from analyzer.agent.hook import respond


def run(arguments: Namespace) -> int:
    """For the rare call whose flags come before the verb."""
    chosen = ["--project", arguments.project] if arguments.project else []
    return respond([*chosen, *["--auto-rules"] * arguments.auto_rules])
