"""Mine a checkout's history in windows of 30 commits, and print each candidate as a JSON line.

    mine.py CHECKOUT [--windows N]
    mine.py CHECKOUT --commit HASH

Each window is judged against the tree at its last commit, as a campaign would be.
"""

import argparse
import json
import subprocess
from functools import cached_property
from pathlib import Path

from analyzer.base.git import Git
from analyzer.campaigns.history import History
from analyzer.rules.proof import prove
from analyzer.rules.sources.changes import read_changes
from analyzer.rules.sources.mined.candidates import mined_candidates

WINDOW = 30


class TreeAt:
    def __init__(self, root, commit, reader, blobs):
        self._root, self._commit, self._reader, self._blobs = root, commit, reader, blobs

    @cached_property
    def _ids(self):
        command = ["git", "ls-tree", "-rz", self._commit]
        listed = subprocess.check_output(command, cwd=self._root).decode(errors="replace")
        entries = (entry.split("\t", 1) for entry in listed.split("\0") if entry)
        return {path: meta.split()[2] for meta, path in entries}

    @cached_property
    def paths(self):
        return list(self._ids)

    def text(self, path):
        id = self._ids.get(path)
        if id and id not in self._blobs:
            self._reader.stdin.write(id.encode() + b"\n")
            self._reader.stdin.flush()
            size = self._reader.stdout.readline().split()[-1]
            data = self._reader.stdout.read(int(size) + 1) if size.isdigit() else b""
            self._blobs[id] = data.decode(errors="replace")
        return self._blobs.get(id, "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--windows", type=int, default=60)
    parser.add_argument("--commit")
    arguments = parser.parse_args()
    root, blobs = arguments.checkout, {}
    git = Git(root)
    log = git.log(f"{arguments.commit}^!" if arguments.commit else "HEAD")
    log = log[-WINDOW * arguments.windows :]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["git", "cat-file", "--batch"], cwd=root, **pipes) as reader:
        for start in range(0, len(log), WINDOW):
            commits = log[start : start + WINDOW]
            tree = TreeAt(root, commits[-1].hash, reader, blobs)
            for candidate in mined_candidates(read_changes(git, History(commits)), tree, {}):
                rule = prove(candidate, "window", tree)
                if rule.status != "rejected":
                    row = {
                        key: rule.as_json()[key] for key in ("pattern", "message", "bad", "good")
                    }
                    row |= {"reason": candidate.reason, "hits": len(rule.hits)}
                    print(json.dumps({"repository": root.resolve().name, **row}), flush=True)


if __name__ == "__main__":
    main()
