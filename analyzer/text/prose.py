"""Sentences, clauses and short names, cut without breaking a word or a code span."""

import re
from functools import lru_cache

from analyzer.base.lazy_regex import lazy_regex
from analyzer.text.markup import unmarked

CODE_SPAN = lazy_regex(r"(?<!`)(`{1,3})(?!`)(.{1,600}?)(?<!`)\1(?!`)")
_SIGN = lazy_regex(r"[*\\`]|<[a-z!/]|~~|\]\(|(?<![^\W_])_")
# What markdown-it would certainly read as a code span, and as bold.
_SIMPLE_CODE = lazy_regex(r"(?<![`\\])`[^`\s](?:[^`]{0,600}[^`\s])?`(?!`)")
_SIMPLE_BOLD = lazy_regex(r"(?<!\S)\*\*([^\W_](?:[^*]{0,300}[^*\s])?)\*\*(?=[:,.]?(?: |$))")
_BRACKETS = lazy_regex(r"\([^()]*\)|(?<!\w)[\"“][^\"“”()]{1,200}(?<![.!?])[\"”]")
_ASIDE_SIGN = lazy_regex('[("“]')
_SENTENCE_END = lazy_regex(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\bz\.B)(?<!\.\.)(?<! )[.!?][\"”')]? (?=\S)"
    r"|[。！？](?=.)"
)
_CLAUSE_CUTS = (
    r" [—–] | --? |; |: ",
    r",? (?:because|so|which|while|whereas|since|rather than|even though) |, (?:but|and|then) ",
    r",? (?:but|after|before|when|until|without|instead of|and then) ",
    r", |[，；]",
    r" (?:and|with|for|by|via|that|during|from|in) ",
)
_ORDINARY_OPENING = lazy_regex(
    r"(?:an?|the|its?|we|they|this|that|now?|one|two|all|both|each|every|use|only"
    r"|[a-z]{3,}(?:ed|ing|tion|ment|ors|al|ly))[ ,]"
)
_OPENING_CLAUSE = lazy_regex(r"(Although|Though|While|When|If|Because|After|Before) [^,]+, ")
_MARKERS = r"^(?:(?:#+|[-*+>]|\d+[.)]|\[[ xX]\]) +)+"
_NAME_CHARS = 100
_NAME_WORDS = 4


def collapse(text: str) -> str:
    return " ".join(text.split())


def plain(text: str) -> str:
    """One line without emphasis or links. Code spans stay, as they carry meaning."""
    text = collapse(text)
    if not _SIGN.search(text):
        return text
    # Most text has only these two, and is spared the parser's import and its time.
    masked = _SIMPLE_CODE.sub(_blank, text)
    if _SIGN.search(_SIMPLE_BOLD.sub(r"\1", masked)):
        return collapse(unmarked(text))
    cuts = [mark.start() for mark in re.finditer(r"\*\*", masked)]
    return "".join(text[a + 2 : b] for a, b in zip([-2, *cuts], [*cuts, len(text)], strict=True))


def readable(quote: str) -> str:
    """Plain, and without the signs that make it a heading, a list's item or a table's row."""
    text = quote.strip()
    if text.startswith("|") or " | " in mask_code(text):
        bars = [bar.start() for bar in re.finditer(r"(?<!\\)\|", mask_code(text))]
        cells = (text[a + 1 : b] for a, b in zip([-1, *bars], [*bars, len(text)], strict=True))
        text = " · ".join(filter(None, (re.sub(_MARKERS, "", cell.strip()) for cell in cells)))
    return re.sub(_MARKERS, "", plain(text)) or quote


def code_spans(text: str) -> list[str]:
    return [match[2].strip() for match in CODE_SPAN.finditer(text)]


def _blank(match: re.Match[str]) -> str:
    return "\0" * len(match[0])


def mask_code(text: str) -> str:
    return CODE_SPAN.sub(_blank, text) if "`" in text else text


@lru_cache(maxsize=1024)
def mask(text: str) -> str:
    """Blank out code, asides and quotations, so that a search finds only top-level signs."""
    masked = mask_code(text)
    return (
        _BRACKETS.sub(_blank, _BRACKETS.sub(_blank, masked))
        if _ASIDE_SIGN.search(masked)
        else masked
    )


def split_once(text: str, separator: str, min_words: int = 1) -> tuple[str, str] | None:
    """The text before and after the first top-level separator with enough words before it."""
    for match in re.finditer(separator, mask(text)):
        before, after = text[: match.start()], text[match.end() :]
        if len(before.split(maxsplit=min_words)) >= min_words and after.strip():
            return before.strip(), after.strip()
    return None


def sentences(text: str) -> list[str]:
    ends = [match.end() for match in _SENTENCE_END.finditer(mask(text))]
    pieces = (text[a:b].strip() for a, b in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]


def shorten(text: str, limit: int) -> str:
    """At most about `limit` characters, cut between words and marked with an ellipsis."""
    if len(text) <= limit:
        return text
    cut = mask_code(text[: limit + 600]).rfind(" ", 0, limit)
    if cut < limit // 3:
        cut = text.rfind(" ", 0, limit)
    return text[: cut if cut > 0 else limit].rstrip(" ,;:—–-") + "…"


def whole_sentences(text: str, limit: int) -> str:
    """As many opening sentences as fit."""
    if len(text) <= limit:
        return text
    first, *rest = sentences(text)
    for sentence in rest:
        if len(first) + len(sentence) >= limit:
            break
        first += " " + sentence
    return shorten(first, limit)


def capitalised(text: str) -> str:
    """With a capital, unless it opens with something that is spelled that way on purpose."""
    ordinary = _ORDINARY_OPENING.match(text)
    return text[0].upper() + text[1:] if ordinary else text


def short_name(text: str) -> str:
    """The first sentence, cut back to its main clause if it is long."""
    name = next((each for each in sentences(text) if re.search(r"\w", each)), "")
    if len(name) > _NAME_CHARS:
        asides = [m.span() for m in re.finditer(r" \([^()]*\)", mask_code(name))]
        for start, end in reversed(asides):
            name = name[:start] + name[end:]
    # "When X, Y" says nothing without some of Y.
    opening = _OPENING_CLAUSE.match(mask(name)) if len(name) > _NAME_CHARS else None
    if opening and opening[1] in ("Although", "Though", "While"):
        name, opening = name[opening.end() :], None
    clause = name[: opening.end()] if opening else ""
    for separator in _CLAUSE_CUTS if len(name) > _NAME_CHARS else ():
        cuts = [m.start() for m in re.finditer(separator, mask(name)) if m.start() <= _NAME_CHARS]
        if cuts and len(name[len(clause) : cuts[-1]].split()) >= _NAME_WORDS:
            name = name[: cuts[-1]]
            break
    return capitalised(shorten(name, _NAME_CHARS).rstrip(".,:;。： ")) or text[:_NAME_CHARS]


def beyond(name: str, text: str | None) -> str | None:
    """The text, unless it only repeats the name."""
    return text if text and text.rstrip(".:。").casefold() != name.casefold() else None


def join_sentences(*pieces: str | None) -> str:
    joined = ""
    for piece in filter(None, pieces):
        if joined and joined[-1] not in ":;：；":
            joined, piece = (
                joined + "." * (joined[-1] not in ".!?…。！？" and joined[-2:] != '."'),
                capitalised(piece),
            )
        joined = f"{joined} {piece}" if joined else piece
    return joined
