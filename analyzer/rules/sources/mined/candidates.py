"""Candidates from a replacement that the campaign's commits made at several sites.

Diffs alone never merge a rule: a candidate stays low unless the campaign names the bad form too.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from analyzer.base.evidence import Evidence
from analyzer.base.lazy_regex import lazy_regex
from analyzer.rules.languages import scope
from analyzer.rules.model import Candidate
from analyzer.rules.proof import Tree, tree_hits
from analyzer.rules.sources.mined.policy import (
    Replacement,
    has_general_cure,
    is_policy,
    owner,
    replacements,
)
from analyzer.rules.sources.scoping import ban_scope, stated_folder
from analyzer.rules.sources.shapes import CodeShape, are_siblings
from analyzer.rules.sources.sites import Changes, commit_evidence
from analyzer.text.prose import collapse, shorten

_APPROVING = lazy_regex(
    r"(?i)^[^.;]*\b(?:fine|ok|okay|allowed|acceptable|stays|remains|elsewhere)\b"
)


def mined_candidates(
    changes: Changes, tree: Tree, sources: Mapping[str, str]
) -> Iterator[Candidate]:
    """`sources` are the texts of the campaign and its postmortems, by path."""
    found = (_candidate(swap, changes, tree, sources) for swap in replacements(changes))
    return filter(None, found)


def _candidate(
    swap: Replacement, changes: Changes, tree: Tree, sources: Mapping[str, str]
) -> Candidate | None:
    whose = owner(swap, changes, tree)
    if not whose or not has_general_cure(swap, changes, tree):
        return None
    pattern = swap.old.pattern
    mention = None if are_siblings(swap.old, swap.new) else _mention(swap.old, sources)
    told = "\n".join([*swap.messages, mention[1] if mention else ""]).split("\n")
    folder = stated_folder(
        " ".join(line for line in told if swap.old.parts[-1] in line), tree.paths
    )
    file_pattern = ban_scope(pattern, swap.new, swap.language, tree, folder)
    wrapped = file_pattern != scope(swap.language, tests=False, folder=folder)
    if not (mention or is_policy(swap, whose, wrapped=wrapped)):
        return None
    removed = {(site.hunk.path, site.before) for site in changes.removing(pattern, file_pattern)}
    swap = swap._replace(sites=[s for s in swap.sites if (s.hunk.path, s.before) in removed])
    count = len(swap.sites)
    # Where many uses stayed, the API is fine and these sites were special. A few were missed.
    missed = max(3, count) if mention else (whose != "project") * max(count > 1, count // 3)
    if not count or len(list(islice(tree_hits(pattern, file_pattern, tree), missed + 1))) > missed:
        return None
    named = ", and the campaign names it" if mention else "; the campaign does not name it"
    return Candidate(
        source="mined",
        pattern=pattern,
        file_pattern=file_pattern,
        message=_message(swap),
        confidence="medium" if mention else "low",
        reason=f"The commits replaced it at {count} site(s) in {swap.files} file(s){named}.",
        evidence=(*(mention[:1] if mention else ()), *commit_evidence(swap.sites)),
        bad=swap.sites[0].bad,
        good=swap.sites[0].good,
    )


def _mention(old: CodeShape, sources: Mapping[str, str]) -> tuple[Evidence, str] | None:
    """The first line of the sources that names the bad form, and does not approve of it."""
    if old.argument:
        wanted = re.escape(old.argument if "=" in old.argument else old.code)
    else:  # A one-word name is only code when it is written as code.
        plain_word = old.name.isalpha() and old.name.islower()
        wanted = rf"(?<![\w.]){re.escape(old.name)}" + ("[(`]" if plain_word else r"\b")
    for path, text in sources.items():
        for found in re.finditer(wanted, text):
            start = text.rfind("\n", 0, found.start()) + 1
            line = text[start : found.end() + 2000].partition("\n")[0]
            if _APPROVING.search(text[found.end() : start + len(line)][:60]):
                continue
            near = line[max(0, line.rfind(" ", 0, max(0, found.start() - start - 80))) :]
            number = text.count("\n", 0, start) + 1
            return Evidence(shorten(collapse(near), 200), path, number), line
    return None


def _message(swap: Replacement) -> str:
    old, new = swap.old, swap.new
    advice = f"Use `{new}` instead of `{old.name}`" if new else f"Avoid `{old.code}`"
    site = min(swap.sites, key=lambda site: len(site.after or ""))
    example = (site.after or "").strip()
    # The cure's arguments are often the point, as in `datetime.now(UTC)`.
    if new and len(example) <= 80 and "`" not in example:
        advice += f", as in `{example}`"
    commit = site.hunk.commit
    return f"{advice} (commit {commit.hash[:8]}: {shorten(commit.subject, 80)})."
