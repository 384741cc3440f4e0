"""Keys that harness.json has twice, as after keeping both sides of a merge."""

from itertools import count

from analyzer.base import json_splice
from analyzer.base.project import HARNESS
from analyzer.rules.harness import CUSTOM, Harness


class RepeatedKeys:
    def __init__(self, harness: Harness) -> None:
        self._harness = harness
        repeats = list(json_splice.repeats(harness.text))
        self._hiding = [place for place, _ in repeats if place[:2] in (CUSTOM, CUSTOM[:1])]
        self.hide_rules = bool(self._hiding)
        by_object: dict[json_splice.Location, str] = {}
        for place, line in repeats:
            told = f'{HARNESS}:{line} has the key "{place[-1]}" twice, and only the last counts.'
            hidden = " That hides a rule: see `learn rules doctor`." * (place in self._hiding)
            by_object.setdefault(place[:-1], told + hidden)
        self.notices = list(by_object.values())

    def separated(self) -> str:
        """The text, with each entry that a merge made of several rules split into them again."""
        text, names = self._harness.text, [rule.name for rule in self._harness.rules]
        if any(len(place) != 4 for place in self._hiding):  # Not only keys of an entry.
            return text
        for position in dict.fromkeys(place[2] for place in self._hiding):
            given = json_splice.values(text, (*CUSTOM, position))
            rules = len(given.get("pattern", ()))
            if rules < 2 or any(len(each) not in (1, rules) for each in given.values()):
                continue
            # A line that both sides had is there once, and belongs to each.
            *hidden, shown = (
                {key: each[at % len(each)] for key, each in given.items()} for at in range(rules)
            )
            text = json_splice.put(text, (*CUSTOM, position), shown)
            for entry in hidden:
                if (name := entry.get("name")) and name in names:
                    entry["name"] = next(
                        new for n in count(2) if (new := f"{name}-{n}") not in names
                    )
                names.append(str(entry.get("name")))
                text = json_splice.append(text, CUSTOM, entry)
        return text
