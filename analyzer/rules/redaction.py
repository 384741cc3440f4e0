"""A proof needs its examples whole, and what is kept of them must hold no secret."""

import re
from collections.abc import Iterable
from dataclasses import replace

from analyzer.base.secrets import REDACTED, Secrets
from analyzer.jsregex.matching import matcher
from analyzer.rules.model import Rule
from analyzer.text.overrides import withheld


def redacted(rule: Rule, secrets: Secrets) -> Rule:
    """Examples and hits are lines of real code."""
    return replace(
        rule,
        message=withheld(secrets.redact(rule.message)),
        evidence=tuple(each._replace(quote=secrets.redact(each.quote)) for each in rule.evidence),
        bad=rule.bad and rule.bad._replace(text=secrets.redact(rule.bad.text)),
        good=rule.good and rule.good._replace(text=secrets.redact(rule.good.text)),
        hits=tuple(hit._replace(text=secrets.redact(hit.text)) for hit in rule.hits),
    )


def is_whole(example: str) -> bool:
    """A redacted example may have lost the very text that it was proven on."""
    return REDACTED not in example


def secret_spelled_by(pattern: str, examples: Iterable[str], secrets: Secrets) -> str | None:
    """The kind of an example's secret that the pattern gives away, escaped or without its key."""
    plain = re.sub(r"\\(\W)", r"\1", pattern.replace(r"\x7c", "|"))
    for text in examples:
        if kind := secrets.kind_in(text):
            spelled = (each for each in _hidden(text, secrets) if each in plain)
            # `(password|secret) = …` holds the value "secret" by chance, and fires on another too.
            if any(not matcher(pattern).test(text.replace(each, each[::-1])) for each in spelled):
                return kind
    return None


def _hidden(text: str, secrets: Secrets) -> tuple[str, ...]:
    kept = (re.escape(each.lstrip("\n")) for each in secrets.anonymise(text).split(REDACTED))
    found = re.fullmatch("(.+?)".join(kept), text.lstrip("\n"), re.DOTALL)
    return found.groups() if found else ()
