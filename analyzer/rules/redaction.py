"""A proof needs its examples whole, and what is kept of them must hold no secret."""

from dataclasses import replace

from analyzer.base.secrets import REDACTED, Secrets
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
