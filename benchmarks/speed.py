"""Time `learn` side by side with what each bar compares it to. Runs are warm.

speed.py [--wairz CHECKOUT] [--citadel CHECKOUT] [--ba-kit CHECKOUT] [--only NAME…]
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import generate
from scratch import LEARN, ROOT, clone, commit_all, learn, run, scratch

BARE = (sys.executable, "-c", "pass")
REAL_CAMPAIGN = "feature-hw-firmware-phase2-enrichment"
BLOCK_PARSE = """
import pathlib, markdown_it
parser = markdown_it.MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
for path in pathlib.Path(".planning").glob("[cp]*/**/*.md"):
    parser.parse(path.read_text())
"""


class Job:
    def __init__(self, cwd, *command, given="", before=lambda: None):
        self.cwd, self.command, self.given, self.before = cwd, command, given, before
        self.megabytes = 0

    def time(self):
        self.before()
        words = [word() if callable(word) else str(word) for word in self.command]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        start = time.perf_counter()
        process = subprocess.Popen(words, cwd=self.cwd, stdin=subprocess.PIPE, **quiet)
        process.stdin.write(self.given.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"{words} exited {process.returncode}")
        self.megabytes = usage.ru_maxrss / 1024
        return seconds


def medians(*jobs, rounds=11):
    """In turns, so that a noisy moment hits all alike. The first round only warms the caches."""
    times = [[job.time() for job in jobs] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def row(work, ours, theirs, bar=None):
    ratio = ours / theirs
    verdict = "" if bar is None else f"bar {bar}×, {'met' if ratio <= bar else 'MISSED'}"
    print(f"{work:58}{ours:8.3f} s /{theirs:7.3f} s ={ratio:6.2f}×  {verdict}", flush=True)


def forgetting(project):
    """So that each run writes its files and its store anew."""
    return lambda: shutil.rmtree(project / ".planning/knowledge", ignore_errors=True)


def one_campaign(folder, peers):
    project, slug = folder / "one", "work-1"
    if peers.wairz:
        slug = REAL_CAMPAIGN
        for part in ("campaigns", "postmortems", "telemetry"):
            shutil.copytree(peers.wairz / ".planning" / part, project / ".planning" / part)
    else:
        generate.project(project, 24)
    jobs = {"one campaign, no git": (project, 15)}
    if peers.wairz:
        jobs["one campaign, with git, mining and proof"] = (clone(peers.wairz, folder / "git"), 60)
    for work, (root, bar) in jobs.items():
        first = Job(root, LEARN, slug, before=forgetting(root))
        writing, again, bare = medians(first, Job(root, LEARN, slug), Job(root, *BARE))
        row(f"{work} / bare", writing, bare, bar)
        row("  the same again / bare", again, bare, bar)


def many_campaigns(folder, peers):
    small, large = (generate.project(folder / f"many-{n}", n) for n in (200, 2000))
    first = Job(large, LEARN, "--all", before=forgetting(large))
    again = Job(large, LEARN, "--all")
    fewer = Job(small, LEARN, "--all", before=forgetting(small))
    cold = first.time()
    peak = first.megabytes
    parse = Job(large, sys.executable, "-c", BLOCK_PARSE)
    writing, rerun, few, parsing = medians(first, again, fewer, parse, rounds=3)
    row("--all on 2,000 / markdown-it's block parse", writing, parsing, 2.5)
    row("  the same again / the block parse", rerun, parsing, 2.5)
    row("  with no cache / the block parse", cold, parsing)
    row("--all on 2,000 / on 200", writing, few, 11)
    print(f"  peak memory {max(peak, first.megabytes, again.megabytes):.0f} MB, bar 300 MB")
    reports = (Job(root, LEARN, "report", "--json") for root in (large, small))
    row("report on 2,000 / on 200", *medians(*reports, rounds=3))


def audit_log(folder, peers):
    roots = [
        shutil.copytree(ROOT / "fixtures/demo", folder / name) for name in ("1GB", "1MB", "30MB")
    ]
    for root, size in zip(roots, (10**9, 10**6, 30 * 10**6), strict=True):
        generate.audit_log(root / ".planning/telemetry/audit.jsonl", size)
    row("a 1 GB audit log / a 1 MB one", *medians(*(Job(r, LEARN) for r in roots[:2])), 1.1)
    whole = [Job(root, LEARN, "--audit-lines", "all") for root in roots[1:]]
    medians(*whole, rounds=1)
    print("  --audit-lines all, 1 MB and 30 MB:", *(f"{job.megabytes:.0f} MB" for job in whole))
    shutil.rmtree(roots[0])


def store(folder, peers):
    project = folder / "store"
    files = (project / ".planning/knowledge", folder / ".ba-kit/projects/bench")
    for path, rows in zip(files, zip(*generate.learnings(50_000), strict=True), strict=True):
        path.mkdir(parents=True)
        (path / "learnings.jsonl").write_text("".join(json.dumps(each) + "\n" for each in rows))
    writer, keys = generate.Writer(3), itertools.count()
    queries = itertools.cycle([writer.phrase(5) for _ in range(11)])
    ours = [Job(project, LEARN, verb, lambda: next(queries)) for verb in ("search", "load")]
    ours.append(Job(project, LEARN, "add", lambda: f"New {writer.sentence(16)}"))
    if not peers.ba_kit:
        *times, bare = medians(*ours, Job(project, *BARE))
        for verb, seconds in zip(("search", "load", "add"), times, strict=True):
            row(f"{verb}, 50,000 learnings / bare", seconds, bare)
        return
    script = (sys.executable, peers.ba_kit / ".agent/scripts/ba_learn.py", "--slug", "bench")
    new = ("--type", "pattern", "--key", lambda: f"N{next(keys)}", "--insight", "New.")
    theirs = (
        Job(project, *script, "search", lambda: next(queries)),
        Job(project, *script, "add", *new),
    )
    search, load, their_search = medians(*ours[:2], theirs[0])
    row("search, 50,000 learnings / BA-Kit's search", search, their_search, 0.4)
    row("load, 50,000 learnings / BA-Kit's search", load, their_search, 0.4)
    row("add, 50,000 learnings / BA-Kit's add", *medians(ours[2], theirs[1]), 0.5)


def check(folder, peers):
    if not (peers.wairz and peers.citadel):
        print("check / quality-gate.js needs --wairz and --citadel")
        return
    project = clone(peers.wairz, folder / "check")
    names = [
        rule["name"]
        for rule in json.loads(run(LEARN, "rules", "doctor", "--json", cwd=project).stdout)["rules"]
    ]
    # Repaired first, so that the hook runs the rules too and does not skip them as dead.
    run(LEARN, "rules", "doctor", "--fix", *names, cwd=project)
    commit_all(project)
    for path in run("git", "ls-files", "*.py", "*.ts", cwd=project).stdout.split("\n")[:200]:
        with (project / path).open("a") as file:
            file.write("\nchanged = 1\n")
    os.environ["CLAUDE_PROJECT_DIR"] = str(project)
    gate = Job(project, "node", peers.citadel / "hooks_src/quality-gate.js", given="{}")
    row(
        "check, 35 rules on 200 files / quality-gate.js",
        *medians(Job(project, LEARN, "check", "--changed"), gate),
        1,
    )


def awkward_input(folder, peers):
    """Four times the text should take about four times as long."""
    for name, make in generate.AWKWARD.items():
        jobs = []
        for size in (400_000, 100_000):
            project = folder / f"awkward-{name}-{size}"
            (project / ".planning/campaigns").mkdir(parents=True)
            file = project / ".planning/campaigns/c.md"
            text = "".join(itertools.islice(map(make, itertools.count()), size // len(make(1))))
            file.write_text(f"# C\n\nStatus: completed\n\n## What Broke\n\n{text}")
            forget = forgetting(project)
            jobs.append(
                Job(project, LEARN, before=lambda f=file, forget=forget: (f.touch(), forget()))
            )
        row(f"400 KB / 100 KB of {name}", *medians(*jobs, rounds=1), 5)


def idle_hook(folder, peers):
    project = shutil.copytree(ROOT / "fixtures/demo", folder / "hook")
    written = {"file_path": str(project / "README.md"), "content": "Text."}
    event = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": written}
    hook = Job(project, LEARN, "hook", given=json.dumps(event))
    row("a hook event that needs nothing / bare", *medians(hook, Job(project, *BARE), rounds=31), 3)


def hooks(folder, peers):
    """With 100 guards, on the project's own lessons and then with 50,000 more."""
    roots = [folder / "hooks", folder / "hooks-large"]
    for root in roots:
        clone(peers.wairz, root) if peers.wairz else generate.project(root, 200)
        run(LEARN, "init", "--yes", cwd=root)
        generate.guards(root / ".planning/knowledge/guards.jsonl", 100)
    with (roots[1] / ".planning/knowledge/learnings.jsonl").open("a") as store:
        store.writelines(json.dumps(ours) + "\n" for ours, _ in generate.learnings(50_000))
    # The words of a stored failure, so that both the error and the task have an answer.
    failure = next(
        e for e in learn(roots[0], "list", "--kind", "failure")["learnings"] if e["problem"]
    )
    source = "backend/app/main.py" if peers.wairz else "app/main.py"

    def events(root):
        file, bash = (
            root / source,
            {"tool_name": "Bash", "tool_input": {"command": "git status --short | head"}},
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text((file.read_text() if file.exists() else "") + "\ntotal = count + 1\n")
        edit = {
            "file_path": str(file),
            "old_string": "total = count",
            "new_string": "total = count + 1",
        }
        yield "an innocent command", 3, "PreToolUse", bash
        yield (
            "an innocent output",
            3,
            "PostToolUse",
            bash | {"tool_response": {"stdout": " M a.py\n" * 20}},
        )
        yield "an edit", 5, "PostToolUse", {"tool_name": "Edit", "tool_input": edit}
        yield "an error that is told", 7, "PostToolUseFailure", bash | {"error": failure["problem"]}
        yield "a prompt that is told", 7, "UserPromptSubmit", {"prompt": failure["title"]}
        yield "the start", 9, "SessionStart", {"source": "startup"}

    for pair in zip(*map(events, roots), strict=True):
        work, bar, name, _ = pair[0]
        given = (json.dumps({"hook_event_name": name, **fields}) for *_, fields in pair)
        jobs = [
            Job(root, LEARN, "hook", given=event) for root, event in zip(roots, given, strict=True)
        ]
        usual, large, bare = medians(*jobs, Job(roots[0], *BARE), rounds=21)
        row(f"hook, {work} / bare", usual, bare, bar)
        row("  with 50,000 lessons more / without", large, usual, 1.5)


def prune(folder, peers):
    jobs = []
    for count in (20_000, 2_000):
        path = folder / f"prune-{count}/.planning/knowledge/learnings.jsonl"
        path.parent.mkdir(parents=True)
        path.write_text("".join(json.dumps(ours) + "\n" for ours, _ in generate.learnings(count)))
        jobs.append(Job(path.parents[2], LEARN, "prune"))
    row("prune, 20,000 lessons / 2,000", *medians(*jobs, rounds=3), 11)


def adoption(folder, peers):
    if not peers.wairz:
        print("init needs --wairz")
        return
    root = clone(peers.wairz, folder / "init")

    def untouched():
        run("git", "clean", "-fdq", cwd=root), run("git", "checkout-index", "-af", cwd=root)
        shutil.rmtree(Path.home() / ".local/share", ignore_errors=True)

    job = Job(root, LEARN, "init", "--yes", before=untouched)
    row("init on wairz, with no cache / bare", *medians(job, Job(root, *BARE), rounds=3))


def main():
    benchmarks = (one_campaign, many_campaigns, audit_log, store, prune, check)
    benchmarks += (idle_hook, hooks, adoption, awkward_input)
    parser = argparse.ArgumentParser(description=__doc__)
    for peer in ("--wairz", "--citadel", "--ba-kit"):
        parser.add_argument(peer, type=lambda path: Path(path).resolve())
    parser.add_argument("--only", nargs="+", choices=[each.__name__ for each in benchmarks])
    peers = parser.parse_args()
    with scratch() as folder:
        # As a user has it: the platform's data folder, and compiled bytecode.
        for name in ("LEARN_HOME", "XDG_DATA_HOME", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        for benchmark in benchmarks:
            if benchmark.__name__ in (peers.only or [benchmark.__name__]):
                benchmark(folder, peers)


if __name__ == "__main__":
    main()
