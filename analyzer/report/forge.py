"""The address of a file's line on a forge."""

from urllib.parse import quote

from analyzer.base.lazy_regex import lazy_regex

# A user or a token before the host is no part of the address, and must not reach the page.
_REMOTE = lazy_regex(
    r"(?:(?P<scheme>https?|ssh|git)://)?(?:[^/]*@)?(?P<host>[\w.-]+)"
    r"(?(scheme)(?P<port>:\d+)?/|:/?)(?P<repository>[\w.~/-]+?)(?:\.git)?/*"
)
# By a word of the host's name. Without its query, a forge renders markdown, which has no lines.
_GITEA = "src/commit/{commit}/{path}?display=source#L{line}"
_LINES = {
    "github": "blob/{commit}/{path}?plain=1#L{line}",
    "gitlab": "-/blob/{commit}/{path}?plain=1#L{line}",
    "bitbucket": "src/{commit}/{path}#lines-{line}",
    "codeberg": _GITEA,
    "forgejo": _GITEA,
    "gitea": _GITEA,
}


def line_url(remote: str, commit: str, path: str, line: int | None) -> str | None:
    found = _REMOTE.fullmatch(remote)
    words = found["host"].lower().split(".")[:-1] if found else []
    if not (found and (form := next(filter(None, map(_LINES.get, words)), None))):
        return None
    site = f"https://{found['host'].removeprefix('ssh.')}"
    if found["scheme"] in ("http", "https"):
        site = f"{found['scheme']}://{found['host']}{found['port'] or ''}"
    place = form.format(commit=commit, path=quote(path, errors="surrogateescape"), line=line or 1)
    return f"{site}/{found['repository']}/{place}"
