"""Seeded inputs with varied text: word frequencies follow Zipf's law, as they do in real notes."""

import itertools
import json
import random
from datetime import date, timedelta

_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
_GLUE = ("the", "a", "of", "in", "to", "and", "with", "for")


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        pick = self.random.choices
        self.words = ["".join(pick(_SYLLABLES, k=self.random.randint(2, 4))) for _ in range(20_000)]
        self._weights = list(itertools.accumulate(1 / (rank + 10) for rank in range(20_000)))

    def phrase(self, length):
        words = self.random.choices(self.words, cum_weights=self._weights, k=length)
        return " ".join(
            self.random.choice(_GLUE) if at % 3 == 2 else w for at, w in enumerate(words)
        )

    def sentence(self, length=12):
        return self.phrase(length).capitalize() + "."

    def code(self):
        return "`{}.{}_{}()`".format(*self.random.choices(self.words, k=3))

    def campaign(self, slug, day):
        """About 7 KB with 8 decisions, like the middle of the real ones."""
        count = self.random.randint(4, 7)
        phases = (
            f"| {n} | complete | build | {self.phrase(4)} | {self.code()} {self.phrase(9)} |"
            for n in range(1, count)
        )
        details = (
            f"### Phase {n}: {self.phrase(4)}\n\n{self.sentence(20)}\n\n"
            + "".join(f"- {self.code()} {self.phrase(10)}\n" for _ in range(5))
            for n in range(1, count)
        )
        decisions = (
            f"- {day}: Use {self.phrase(7)}. Reason: {self.sentence(14)}" for _ in range(8)
        )
        ledger = (
            f"| {self.phrase(4)} | done | {self.code()} {self.phrase(8)} |" for _ in range(10)
        )
        parts = [
            f"---\nstatus: completed\nstarted: {day}\ncompleted_at: {day}\n---\n",
            f"# Campaign: {slug}\n\nDirection: {self.sentence(20)}\n\n## Phases\n",
            "| # | Status | Type | Phase | Done When |\n|---|---|---|---|---|",
            *phases,
            "\n## Phase Details\n",
            *details,
            "## Decision Log\n",
            *decisions,
            "\n## Feature Ledger\n\n| Feature | Status | Notes |\n|---|---|---|",
            *ledger,
            f"\n## Review Queue\n\n- [ ] {self.sentence()}\n",
        ]
        return "\n".join(parts)

    def postmortem(self, slug, day, known):
        """One of its three failures is often one that an earlier campaign had."""
        failures = [(self.phrase(7), f"{self.code()} {self.sentence(16)}") for _ in range(3)]
        if known and self.random.random() < 0.5:
            failures[0] = self.random.choice(known)
        known += failures[1:2]
        broke = (
            f"### {n}. {title}\n- **What happened:** {story} It failed with {self.phrase(6)}.\n"
            f"- **Cost:** {self.random.randint(1, 90)} minutes.\n- **Fix:** {self.sentence()}\n"
            for n, (title, story) in enumerate(failures, 1)
        )
        patterns = (f"- **{self.sentence(6)}** {self.sentence(20)}" for _ in range(3))
        header = f"# Postmortem: {slug}\n\n> Date: {day}\n> Campaign: {slug}.md\n\n## What Broke\n"
        return "\n".join([header, *broke, "## Patterns\n", *patterns, ""])


def project(root, campaigns):
    """Every second campaign has a postmortem."""
    writer, known = Writer(1), []
    for folder in ("campaigns/completed", "postmortems"):
        (root / ".planning" / folder).mkdir(parents=True)
    for number in range(campaigns):
        slug, day = f"work-{number}", date(2020, 1, 1) + timedelta(days=number)
        (root / f".planning/campaigns/completed/{slug}.md").write_text(writer.campaign(slug, day))
        if number % 2:
            text = writer.postmortem(slug, day, known)
            (root / f".planning/postmortems/postmortem-{slug}-{day}.md").write_text(text)
    return root


def audit_log(path, size):
    writer = Writer(2)
    events = (
        {"event": "tool-call", "timestamp": "2026-03-10T08:00:00Z", "target": writer.phrase(20)}
        for _ in range(4000)
    )
    block = "".join(json.dumps(event) + "\n" for event in events).encode()
    with path.open("wb") as file:
        for _ in range(max(1, round(size / len(block)))):
            file.write(block)


def learnings(count):
    """The same lessons as our rows and as BA-Kit's."""
    writer = Writer(3)
    for number in range(count):
        text, key, time = writer.sentence(16), f"K{number}", "2026-03-10T08:00:00.000Z"
        shared = {"key": key, "confidence": writer.random.randint(3, 10), "source": "observed"}
        ours = {"version": 1, "id": f"L-{number:010x}", "kind": "pattern", "text": text}
        theirs = {"ts": time, "skill": "bench", "type": "pattern", "insight": text, "artifacts": []}
        yield ours | shared | {"created": time}, theirs | shared


def guards(path, count):
    """Two in five on commands, one on errors and two on edits."""
    writer = Writer(4)
    with path.open("a") as file:
        for number in range(count):
            a, b, c = writer.random.choices(writer.words, k=3)
            tool = ("git", "docker", "npm", "pytest")[number % 4]
            guard = [
                {"on": "command", "pattern": rf"\b{tool}\s+(?:{a}|{b})\b.*--{c}", "stop": True},
                {"on": "command", "pattern": rf"\b{a}\s+{b}\b", "unless": f"--{c}"},
                {"on": "error", "pattern": rf"{a}Error: .*\b{b}"},
                {"on": "edit", "pattern": rf"\b{a}\.{b}\(", "files": r"\.py$"},
                {"on": "edit", "pattern": rf"\b(?:{a}|{b})\s*=\s*{c}", "files": r"\.tsx?$"},
            ][number % 5]
            rest = {"message": writer.sentence(20), "bad": [writer.phrase(8)], "state": "active"}
            file.write(json.dumps({"version": 1, **guard, **rest}) + "\n")


# Each gives the nth piece of a file that is hard on a parser, ours or a library's.
AWKWARD = {
    "quoted headings": lambda n: "> # a\n# b\n",
    "quotes in lists": lambda n: "- > # a\n",
    "deep lists": lambda n: "".join(f"{'  ' * depth}- a{n}\n" for depth in range(35)),
    "one long item": lambda n: f"word{n} failed and then. Fix: more; Reason: so\n",
    "alike failures": lambda n: (
        f"- The export dropped row {n} because `a.b()` in `a.py` crashed twice.\n"
    ),
    "identical failures": lambda n: "- The export crashed again.\n",
    "log entries": lambda n: f"## Decisions\n- Use x{n} because y crashed; fixed it.\n",
    "backticks": lambda n: "- " + "` ``a " * 2000 + "\n",
    "brackets": lambda n: "- " + "([*_<" * 3000 + "\n",
    "one word": lambda n: "- " + "a" * 19_000 + "\n",
    "spaces": lambda n: "- a" + " " * 19_000 + "b\n",
    "open comments": lambda n: "<!-- a\n",
    "open fences": lambda n: "```\n\n## a\n",
    "struck text": lambda n: "~~a~~ **b *c [d](\n",
    "table rows": lambda n: f"| {n} | a `|` b | crashed |\n",
    "phases": lambda n: f"## Phase {n}: x (failed)\n",
    "secret prefixes": lambda n: "- " + "password=token=sk-eyJ/home/://" * 600 + "\n",
}
