"""The files that a text names."""

from analyzer.base.lazy_regex import lazy_regex

_MOST_FILES = 10
_FILE = lazy_regex(
    r"(?<![\w./*~$:{}<>@-])(?:\./)?((?:[\w.-]{1,80}/){0,12}[\w-][\w.-]{0,80}\."
    r"(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|php|cs|c|cc|cpp|h|s?css|html|vue|sql|sh|tf"
    r"|ya?ml|toml|ini|cfg|conf|json|lock|md|txt)|(?:[\w.-]{1,80}/){0,12}(?:Docker|Make)file)"
    r"(?![\w(/*-]|\.\w)"
)
_LIBRARY = lazy_regex(r"[A-Z]\w+\.js")


def files_named(text: str) -> tuple[str, ...]:
    words = " ".join(word for word in text.split() if "." in word[:-1] or "file" in word)
    named = (path for path in _FILE.findall(words) if not _LIBRARY.fullmatch(path))
    return tuple(dict.fromkeys(named))[:_MOST_FILES]
