"""Which swaps in a campaign's diffs add up to a replacement that could be a rule."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from analyzer.base.lazy_regex import lazy_regex
from analyzer.rules.languages import language_of
from analyzer.rules.proof import Tree
from analyzer.rules.sources.imports import imported_names
from analyzer.rules.sources.mined.codebase import Codebase, is_product
from analyzer.rules.sources.mined.line_swaps import Swap, swaps
from analyzer.rules.sources.scoping import defines
from analyzer.rules.sources.shapes import EVERYDAY, IDIOMS, CodeShape
from analyzer.rules.sources.sites import Changes, Site

Owner = Literal["language", "library", "object", "project", "dropped"]

_AGREEMENT = 0.8
_UPGRADE_OR_RENAME = lazy_regex(
    r"(?i)\b(?:upgrad|bump|renam|naming|typo|revert|api change|adapt to|mov(?:e|ing)\b"
    r"|updat\w* (?:\S+ ){0,3}(?:to v?\d|version)|migrat\w+ to \S+ v?\d)"
)
_FIX = lazy_regex(r"(?i)\b(?:fix|bug|security|regression)")
_POLICY = lazy_regex(
    r"(?i)deprecat|security|unsafe|everywhere|consistent|policy|\ball (?:use|call)"
)
_LOCAL_GAIN = lazy_regex(r"(?i)^(?:perf|test)\b|\b(?:simplif|faster|speed|compact|optimi[sz])")


class Replacement(NamedTuple):
    language: str
    old: CodeShape
    new: str
    """Empty where the old code, an idiom or a fixed argument, was only taken out."""
    sites: list[Site]

    @property
    def files(self) -> int:
        return len({site.hunk.path for site in self.sites})

    @property
    def messages(self) -> list[str]:
        return list(dict.fromkeys(site.hunk.commit.message for site in self.sites))

    @property
    def both_named(self) -> bool:
        """Whether one commit message names the old form and the new."""
        names = self.old.parts[-1], CodeShape(self.new).parts[-1]
        return bool(self.new) and any(all(_names(m, n) for n in names) for m in self.messages)


def replacements(changes: Changes) -> Iterator[Replacement]:
    """The most widespread first."""
    groups: defaultdict[tuple[str, CodeShape], list[Swap]] = defaultdict(list)
    for hunk in changes.hunks:
        language = language_of(hunk.path)
        upgrade = _UPGRADE_OR_RENAME.search(hunk.commit.subject)
        if language and language != "css" and is_product(hunk.path) and not upgrade:
            for swap in swaps(hunk):
                groups[language, swap.old].append(swap)
    for (language, old), group in sorted(groups.items(), key=lambda item: -len(item[1])):
        new, count = Counter(swap.new for swap in group).most_common(1)[0]
        called_too = not old.call and (language, old._replace(call=True)) in groups
        if new is None or count < _AGREEMENT * len(group) or called_too:
            continue
        if any(back.new == old.name for back in groups.get((language, old._replace(name=new)), ())):
            continue  # Swapped one way and back again: the campaign itself did not settle it.
        found = Replacement(language, old, new, [swap.site for swap in group if swap.new == new])
        fixes = [site for site in found.sites if _FIX.search(site.hunk.commit.subject)]
        if count >= 4 or found.files >= 2 or found._replace(sites=fixes).both_named:
            yield found


def owner(swap: Replacement, changes: Changes, tree: Tree) -> Owner | None:
    """Whose API the old name is; None unless it means one thing and can still be called."""
    old, new = swap.old, CodeShape(swap.new)
    if old.name in IDIOMS:
        return "language"
    parts, last = old.parts, old.parts[-1]
    if (swap.new and _respelled(old, new)) or not (old.call or swap.both_named):
        return None
    codebase = Codebase(tree, swap.language)
    module = imported_names(changes.before(swap.sites[0].hunk), swap.language).get(parts[0])
    if module is None:
        # A library's method on some local object; the message must vouch for the pair.
        on_object = len(parts) > 1 + (parts[0] in ("self", "this")) and new.parts[:-1] == parts[:-1]
        if not (on_object and old.call and last.lower() not in EVERYDAY and swap.both_named):
            return None
        removed = (line for hunk in changes.hunks for line in hunk.removed if last in line)
        ours = codebase.defines(last) or any(defines(last, line) for line in removed)
        return None if ours else "object"
    # Which class to build or raise is a choice made site by site.
    is_class = swap.language != "go" and module and last[0].isupper() and not old.argument
    if is_class or (len(parts) == 1 and last.lower() in EVERYDAY):
        return None
    if codebase.owns(module):
        moved = new.parts[-1] == last
        return "project" if not (moved or old.argument) and codebase.defines(last, module) else None
    # A name that was only the files' own alias for a module goes when they stop using it.
    aliased = "." in old.name and parts[0] not in re.split(r"\W", module) and module
    gone = aliased and not codebase.mentions(parts[0] + ".")
    return "dropped" if gone or codebase.dropped(module) else "library"


def has_general_cure(swap: Replacement, changes: Changes, tree: Tree) -> bool:
    """Whether any file could use the replacement, and the tree still does."""
    if not swap.new:
        return True
    root, *rest = CodeShape(swap.new).parts
    private = root.startswith("_") or (swap.language == "go" and not rest and root[0].islower())
    if private or not Codebase(tree, swap.language).mentions([root, *rest][-1]):
        return False
    if not rest or root == swap.old.parts[0]:
        return True
    hunk = swap.sites[0].hunk
    added = "\n".join(line for each in changes.hunks for line in each.added)
    texts = (tree.text(hunk.path), changes.before(hunk), added)
    return any(root in imported_names(text, swap.language) for text in texts)


def is_policy(swap: Replacement, whose: Owner, *, wrapped: bool) -> bool:
    """Whether the commits alone show a rule for all code, and not a gain at a few sites.

    `wrapped` means that the cure is the project's own wrapper round the old call.
    """
    old, told = swap.old, "\n".join(swap.messages)
    if whose == "language" or (wrapped and whose == "library"):
        return True
    if whose == "dropped":  # Its import would fail at once.
        return False
    # `pkg.PkgReady` to `pkg.Ready`: the library renamed it, and the compiler guards that.
    shortened = swap.language == "go" and old.parts[-1].endswith(CodeShape(swap.new).parts[-1])
    renamed = shortened and swap.new.startswith(old.parts[0] + ".")
    if renamed or not (old.call or swap.files > 1):
        return False
    if whose == "object":
        return bool(old.parts[0]) and (len(swap.sites) > 1 or len(old.parts) > 2)
    if old.argument:
        return old.argument in ("0", "1") or bool(_POLICY.search(told))
    if _POLICY.search(told):
        return True
    if whose == "project":
        return swap.both_named and swap.files >= 3
    if any(map(_LOCAL_GAIN.search, swap.messages)) or old.parts[-1].lower() in EVERYDAY:
        return False
    related = (
        old.parts[0] == CodeShape(swap.new).parts[0]
        or old.parts[-1] == CodeShape(swap.new).parts[-1]
    )
    named = any(_names(told, part) for part in old.parts if len(part) > 2)
    return related or named or swap.files >= 4


def _names(message: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", message))


def _respelled(old: CodeShape, new: CodeShape) -> bool:
    """The same thing under another import style or letter case."""
    a, b = (".".join(shape.parts).replace("_", "").lower() for shape in (old, new))
    return a == b or a.endswith("." + b) or b.endswith("." + a)
