"""Candidates from a replacement that the campaign's commits made at several sites.

Diffs alone never merge a rule: a candidate stays low unless the campaign names the bad form too.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from analyzer.model.evidence import Evidence
from analyzer.model.rules import Candidate
from analyzer.parse.prose import collapse, shorten
from analyzer.quality.codebase import Codebase, is_generated
from analyzer.quality.imports import imported_names
from analyzer.quality.languages import is_test, language_of
from analyzer.quality.proof import Tree, tree_hits
from analyzer.quality.scoping import ban_scope, defines, stated_folder
from analyzer.quality.shapes import EVERYDAY, IDIOMS, Shape
from analyzer.quality.sites import Changes, Site, commit_evidence
from analyzer.quality.swaps import Swap, swaps

_AGREEMENT = 0.8
_UPGRADE_OR_RENAME = re.compile(
    r"\b(?:upgrad|bump|renam|revert|mov(?:e|ing)\b"
    r"|updat\w* (?:\S+ ){0,3}to v?\d|migrat\w+ to \S+ v?\d)",
    re.IGNORECASE,
)
_FIX = re.compile(r"\b(?:fix|bug|security|regression)", re.IGNORECASE)


class Miner:
    def __init__(self, changes: Changes, tree: Tree, sources: Mapping[str, str]) -> None:
        """`sources` are the texts of the campaign and its postmortems, by path."""
        self._changes, self._tree, self._sources = changes, tree, sources

    def candidates(self) -> Iterator[Candidate]:
        groups: defaultdict[tuple[str, Shape], list[Swap]] = defaultdict(list)
        for hunk in self._changes.hunks:
            language = language_of(hunk.path)
            if language in (None, "css") or is_test(hunk.path) or is_generated(hunk.path):
                continue
            if language and not _UPGRADE_OR_RENAME.search(hunk.commit.subject):
                for swap in swaps(hunk):
                    groups[language, swap.old].append(swap)
        for (language, old), group in sorted(groups.items(), key=lambda item: -len(item[1])):
            called_too = not old.call and (language, old._replace(call=True)) in groups
            agreed = None if called_too else _agreed(group)
            # Swapped one way and back again: the campaign itself did not settle it.
            back = groups.get((language, old._replace(name=agreed[0])), []) if agreed else []
            if any(swap.new == old.name for swap in back):
                continue
            if agreed and (candidate := self._candidate(language, old, *agreed)):
                yield candidate

    def _candidate(
        self, language: str, old: Shape, new: str, sites: list[Site]
    ) -> Candidate | None:
        owner = self._owner(language, old, new, sites)
        if not owner or not self._is_general_cure(language, old, new, sites[0]):
            return None
        mention = self._mention(old)
        told = "\n".join([*{s.hunk.commit.message for s in sites}, mention[1] if mention else ""])
        naming = " ".join(line for line in told.split("\n") if old.parts[-1] in line)
        folder = stated_folder(naming, self._tree.paths)
        file_pattern = ban_scope(old.pattern, new, language, self._tree, folder)
        removed = {
            (s.hunk.path, s.before) for s in self._changes.removing(old.pattern, file_pattern)
        }
        sites = [site for site in sites if (site.hunk.path, site.before) in removed]
        # Where many uses stayed, the API is fine and these sites were special. A few were missed.
        missed = max(3, len(sites)) if mention else max(1, len(sites) // 3)
        if not mention and (owner == "project" or old.parts[-1].lower() in EVERYDAY):
            missed = 0
        left = islice(tree_hits(old.pattern, file_pattern, self._tree), missed + 1)
        if not sites or len(list(left)) > missed:
            return None
        files = len({site.hunk.path for site in sites})
        named = ", and the campaign names it" if mention else "; the campaign does not name it"
        return Candidate(
            source="mined",
            pattern=old.pattern,
            file_pattern=file_pattern,
            message=_message(old, new, min(sites, key=lambda site: len(site.after or ""))),
            confidence="medium" if mention else "low",
            reason=f"The commits replaced it at {len(sites)} site(s) in {files} file(s){named}.",
            evidence=(*(mention[:1] if mention else ()), *commit_evidence(sites)),
            bad=sites[0].bad,
            good=sites[0].good,
        )

    def _owner(self, language: str, old: Shape, new: str, sites: list[Site]) -> str | None:
        """Whose API the old name is; None unless it means one thing and can still be called."""
        if old.name in IDIOMS:
            return "language"
        parts, last = old.parts, old.parts[-1]
        if (new and _respelled(old, Shape(new))) or not (old.call or _names_both(sites, old, new)):
            return None
        codebase = Codebase(self._tree, language)
        module = imported_names(self._changes.before(sites[0].hunk), language).get(parts[0])
        if module is None:
            # A library's method on some local object; the message must vouch for the pair.
            method = (
                len(parts) > 1 + (parts[0] in ("self", "this"))
                and old.call
                and last.lower() not in EVERYDAY
            )
            vouched = (
                method and Shape(new).parts[:-1] == parts[:-1] and _names_both(sites, old, new)
            )
            ours = vouched and (codebase.defines(last) or self._undefined(last))
            return "library" if vouched and not ours else None
        # Which class to build or raise is a choice made site by site.
        is_class = language != "go" and module and last[0].isupper() and not old.argument
        if is_class or (len(parts) == 1 and last.lower() in EVERYDAY):
            return None
        if codebase.owns(module):
            moved = Shape(new).parts[-1] == last
            still_there = not moved and not old.argument and codebase.defines(last, module)
            return "project" if still_there else None
        return None if codebase.dropped(module) else "library"

    def _undefined(self, name: str) -> bool:
        removed = (line for hunk in self._changes.hunks for line in hunk.removed if name in line)
        return any(defines(name, line) for line in removed)

    def _is_general_cure(self, language: str, old: Shape, new: str, site: Site) -> bool:
        """Whether any file could use the replacement, and the tree still does."""
        if not new:
            return True
        root, *rest = Shape(new).parts
        private = root.startswith("_") or (language == "go" and not rest and root[0].islower())
        if private or not Codebase(self._tree, language).mentions([root, *rest][-1]):
            return False
        if not rest or root == old.parts[0]:
            return True
        after = "\n".join(line for hunk in self._changes.hunks for line in hunk.added)
        texts = (self._tree.text(site.hunk.path), self._changes.before(site.hunk), after)
        return any(root in imported_names(text, language) for text in texts)

    def _mention(self, old: Shape) -> tuple[Evidence, str] | None:
        """The first line of the sources that names the bad form."""
        if old.argument:
            wanted = re.escape(old.argument if "=" in old.argument else old.code)
        else:  # A one-word name is only code when it is written as code.
            plain_word = old.name.isalpha() and old.name.islower()
            wanted = rf"(?<![\w.]){re.escape(old.name)}" + ("[(`]" if plain_word else r"\b")
        for path, text in self._sources.items():
            if found := re.search(wanted, text):
                start = text.rfind("\n", 0, found.start()) + 1
                line = text[start:].partition("\n")[0]
                near = line[max(0, line.rfind(" ", 0, max(0, found.start() - start - 80))) :]
                number = text.count("\n", 0, start) + 1
                return Evidence(shorten(collapse(near), 200), path, number), line
        return None


def _agreed(group: list[Swap]) -> tuple[str, list[Site]] | None:
    """The replacement, if enough sites got the same one."""
    new, count = Counter(swap.new for swap in group).most_common(1)[0]
    if new is None or count < _AGREEMENT * len(group):
        return None
    sites = [swap.site for swap in group if swap.new == new]
    if len(sites) >= 4 or len({site.hunk.path for site in sites}) >= 2:
        return new, sites
    fixes = [site for site in sites if _FIX.search(site.hunk.commit.subject)]
    return (new, sites) if new and _names_both(fixes, group[0].old, new) else None


def _names_both(sites: list[Site], old: Shape, new: str) -> bool:
    names = old.parts[-1], Shape(new).parts[-1]
    messages = {site.hunk.commit.message for site in sites}
    return bool(new) and any(
        all(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", message) for name in names)
        for message in messages
    )


def _respelled(old: Shape, new: Shape) -> bool:
    """The same thing under another import style or letter case."""
    a, b = (".".join(shape.parts).replace("_", "").lower() for shape in (old, new))
    return a == b or a.endswith("." + b) or b.endswith("." + a)


def _message(old: Shape, new: str, site: Site) -> str:
    advice = f"Use `{new}` instead of `{old.name}`" if new else f"Avoid `{old.code}`"
    example = (site.after or "").strip()
    # The cure's arguments are often the point, as in `datetime.now(UTC)`.
    if new and len(example) <= 80 and "`" not in example:
        advice += f", as in `{example}`"
    commit = site.hunk.commit
    return f"{advice} (commit {commit.hash[:8]}: {shorten(commit.subject, 80)})."
