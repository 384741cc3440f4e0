"""Measure the store on a project's knowledge files, and exchange rows with BA-Kit.

    store.py CORPUS_PROJECT [--queries FILE] [--ba-kit CHECKOUT]

A line of the queries file is a learning's place (path:line) and, after a tab, a paraphrase of it.
"""

import argparse
import shutil
import sys
from pathlib import Path

from scratch import LEARN, learn, run, scratch

TASK = "run the backend tests in the container"


def recall(project, queries, *flags):
    ranks = []
    for line in queries.read_text(encoding="utf-8").splitlines():
        place, query = line.split("\t")
        found = learn(project, "search", query, *flags)["learnings"]
        places = ["{path}:{line}".format(**row["evidence"][0]) for row in found]
        ranks.append(next((at for at, p in enumerate(places, 1) if p.endswith("/" + place)), None))
    within = {k: sum(rank is not None and rank <= k for rank in ranks) for k in (1, 3, 10)}
    reciprocal = sum(1 / rank for rank in ranks if rank) / len(ranks)
    print(*flags or ["BM25"], f"of {len(ranks)}: within {within}, MRR {reciprocal:.2f}")


def exchange(project, checkout, folder):
    script = (sys.executable, checkout / ".agent/scripts/ba_learn.py", "--slug", "bench")
    theirs = folder / ".ba-kit/projects/bench/learnings.jsonl"
    run(LEARN, "export", "--format", "ba-kit", "--to", theirs, cwd=project).check_returncode()
    print("BA-Kit reads our export:", run(*script, "stats").stdout.split("\n")[0])
    run(*script, "add", "--type", "pitfall", "--key", "K", "--insight", "Viết bởi BA-Kit.")
    added = learn(project, "import", theirs)["learnings"]
    print("New to us after its add:", [row["text"] for row in added])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--queries", type=Path)
    parser.add_argument("--ba-kit", type=Path)
    arguments = parser.parse_args()
    with scratch() as folder:
        project = folder / "project"
        knowledge = project / ".planning/knowledge"
        knowledge.mkdir(parents=True)
        for file in arguments.corpus.glob(".planning/knowledge/*.md"):
            shutil.copyfile(file, knowledge / file.name)
        imported = learn(project, "import", knowledge)
        used = sum(bool(file["added"] or file["known"]) for file in imported["files"])
        print(
            f"{len(imported['learnings'])} learnings from {used} of {len(imported['files'])} files"
        )
        for row in learn(project, "load", TASK)["learnings"][:3]:
            print("loaded:", row["title"], "| names the venv:", "venv" in (row["solution"] or ""))
        if arguments.queries:
            recall(project, arguments.queries)
            recall(project, arguments.queries, "--semantic")
        if arguments.ba_kit:
            exchange(project, arguments.ba_kit.resolve(), folder)


if __name__ == "__main__":
    main()
