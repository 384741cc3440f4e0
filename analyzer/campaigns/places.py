"""Where write-ups are kept. The write hook asks on every edit, so this imports next to nothing."""

import re
from fnmatch import fnmatchcase

_INCIDENTS = (
    r"(?:post[-_]?mortems?|incidents?|incident[-_](?:reports?|reviews?|logs?)|outages?|rcas?)"
)
_RETROSPECTIVES = r"(?:retros?|retrospectives?)"
_LESSONS = r"(?:lessons|lessons[-_]learn(?:ed|t)|learnings)"
_DOCS = r"(?:docs?|documentation)/(?:.*/)?"
_UNDER_DOCS = rf"(?:{_DOCS}|\.planning/|reports/)?"
_NAMED = r"(?:[^/]*[-_. ])?{}(?:[-_. ][^/]*)?"
# The first that fits names the place. Paths are in lower case, and without their ending.
_PLACES = (
    ("debug", r"\.planning/debug/.+"),
    ("gsd", r"\.planning/(?:.*/)?(?:phases|quick|milestones)/(?:.*[-/])?(?:summary|learnings)"),
    ("gsd", r"\.planning/(?:.*[-/])?retrospective"),
    ("lessons", rf"{_DOCS}solutions/patterns/[^/]*critical-patterns"),
    ("solution", rf"{_DOCS}solutions/.+"),
    ("lessons", rf"\.learnings/[^/]+|(?:tasks/|\.claude/|{_UNDER_DOCS}){_LESSONS}(?:/.+)?"),
    ("incident", rf"{_UNDER_DOCS}{_INCIDENTS}/.+"),
    ("retrospective", rf"{_UNDER_DOCS}{_RETROSPECTIVES}/.+"),
    ("retrospective", rf"(?:_bmad-output/(?:.*/)?|{_UNDER_DOCS}){_NAMED.format(_RETROSPECTIVES)}"),
    ("loose", rf"reports/.+|{_UNDER_DOCS}{_NAMED.format(_INCIDENTS)}"),
)
# Each of those holds one of these, so most paths need no regex compiled.
_HINTS = "debug/ summary learn retro solutions/ lessons mortem incident outage rca reports/".split()
_TOP_FOLDER = (
    r"\.planning|\.learnings|_bmad-output|docs?|documentation|reports|tasks|\.claude"
    rf"|{_INCIDENTS}|{_RETROSPECTIVES}|{_LESSONS}"
)
_SKIPPED_FOLDER = r"node_modules|site-packages|_build|\.git|\.venv|worktrees|_?templates?"
_DOCUMENT_WORD = (
    r"(?:post|mortem|postmortem|incident|report|review|rca|retro|retrospective|sprint|epic|summary"
    r"|solution|resolution|lessons?|learned|blank|0+|yyyy|mm|dd|xx+|title|[-_. ])"
)
_NO_WRITE_UP = (
    r"[._].*|(?:readme|index|changelog|contributing|license|agents|claude|skill)(?:\.[\w-]{2,5})?"
    rf"|{_DOCUMENT_WORD}*(?:template|example|sample){_DOCUMENT_WORD}*|yyyy-mm.*"
)


def place_of(path: str, sources: "list[str] | tuple[str, ...]" = ()) -> str:
    """The format that is usually kept there, else "listed" or "loose". Empty if none is."""
    stem, _, ending = path.lower().rpartition(".")
    if ending not in ("md", "markdown"):
        return ""
    folder, _, name = stem.rpartition("/")
    # Citadel's files are named for their subject, and that may well be a template or an index.
    if stem.startswith((".planning/campaigns/", ".planning/postmortems/")):
        return "" if name[:1] in "._" or name == "readme" else stem.split("/")[1][:-1]
    listed = any(covers(source, path) for source in sources)
    if not (listed or any(hint in stem for hint in _HINTS)):
        return ""
    if is_ordinary(path) or stem.startswith((".planning/knowledge/", "../")):
        return ""
    if not (listed or not folder or is_usual_top(folder.partition("/")[0])):
        return ""
    if any(map(is_skipped_folder, folder.split("/"))):
        return ""
    place = next((place for place, paths in _PLACES if re.fullmatch(paths, stem)), "")
    return "listed" if listed and place in ("", "loose") else place


def is_ordinary(path: str) -> bool:
    """Whether its name says that it is a README, an index or a template."""
    folder, _, name = path.lower().rpartition(".")[0].rpartition("/")
    # An incident may have a dated folder to itself, for its pictures.
    if name in ("readme", "index") and re.search(r"\d{4}-\d\d-\d\d[^/]*$", folder):
        return False
    return bool(re.fullmatch(_NO_WRITE_UP, name))


def is_usual_top(folder: str) -> bool:
    return bool(re.fullmatch(_TOP_FOLDER, folder.lower()))


def is_skipped_folder(name: str) -> bool:
    return bool(re.fullmatch(_SKIPPED_FOLDER, name.lower()))


def top_of(source: str) -> str:
    """The file or folder below which all that an entry of `sources:` covers lies."""
    return re.sub(r"(?:^|/)[^/]*[*?\[].*", "", _tidied(source))


def _tidied(source: str) -> str:
    return re.sub(r"^\.(?:/|$)", "", source.replace("\\", "/")).rstrip("/")


def covers(source: str, path: str) -> bool:
    source = _tidied(source)
    globs = (source, source.replace("**/", ""), f"{source}/*".lstrip("/"))
    return any(fnmatchcase(path, glob) for glob in globs)
