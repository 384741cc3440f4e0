"""A model's answer, as JSON."""

import json
import re
from typing import NamedTuple

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.lazy_regex import lazy_regex
from analyzer.review.verdict import PARTS, Item, Verdict

_FENCED = lazy_regex(r"(?ms)^```\w*\n(.*?)^```")


class MalformedError(LearnError):
    """Nothing of the answer can be used."""


class Answer(NamedTuple):
    edits: dict[str, Item]
    """By their place in the answer. Only those that fit the schema."""
    guards: dict[str, Item]
    rules: dict[str, Item]
    repeats: dict[str, Item]
    misshapen: list[Verdict]

    def unwanted(self, *asked: str) -> list[Verdict]:
        """The refusals of what is misshapen, or in a part that the worksheet did not ask for."""
        places = ((part, at) for part in PARTS if part not in asked for at in getattr(self, part))
        why = f"This worksheet takes {' and '.join(asked)} alone. Send this with"
        return self.misshapen + [
            Verdict(at, "refused", f"{why} {'--repeats' if part == 'repeats' else 'a TARGET'}.")
            for part, at in places
        ]


def parse_answer(text: str, shown: str) -> Answer:
    """An item that does not fit the schema is refused alone."""
    fenced = _FENCED.findall(text) if not text.lstrip().startswith("{") else []
    try:
        whole = json.loads(fenced[-1] if fenced else text)
        errors = bundled.schema_errors(whole, "answer")
    except (ValueError, RecursionError) as error:
        raise MalformedError(f"{shown} is not valid JSON: {error}. Nothing was done.") from None
    faults: dict[str, str] = {}
    for fault in errors:
        if not (place := re.match(r"\w+\[\d+\]", fault)):
            raise MalformedError(
                f"{shown} does not fit answer.schema.json: {fault}. Nothing was done."
            )
        faults.setdefault(place[0], fault[place.end() :].lstrip(".: ") + ".")
    items = (
        {f"{part}[{at}]": item for at, item in enumerate(whole.get(part, ()))} for part in PARTS
    )
    edits, guards, rules, repeats = ({k: v for k, v in e.items() if k not in faults} for e in items)
    redact = bundled.secrets().redact
    misshapen = [Verdict(place, "refused", redact(fault)) for place, fault in faults.items()]
    return Answer(edits, guards, rules, repeats, misshapen)
