"""A checked edit, and what a list of them makes of the extracted findings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from analyzer.base.evidence import Evidence
from analyzer.campaigns.findings import Finding, Findings, Pattern
from analyzer.review.kinds import KINDS, Kind, fields_of, kind_of, name_of
from analyzer.review.passages import Passage, Sources, followed
from analyzer.text.similarity import likeness
from analyzer.text.terms import terms

OPS = ("add", "reword", "rekind", "merge", "drop")
_REWORDED, _REWORDED_IN_PLACE = 0.75, 0.5


class Target(NamedTuple):
    """A finding as the model saw it. Its name finds it after a rename, which changes ids."""

    id: str
    name: str
    place: str = ""


class Edit(NamedTuple):
    op: str
    kind: str
    targets: tuple[Target, ...]
    """For `add`: the finding that it makes."""
    fields: Mapping[str, str | None]
    passages: tuple[Passage, ...] = ()
    suggestion: bool = False


@dataclass
class Draft:
    findings: list[Finding]
    dropped: set[str] = field(default_factory=set)

    @property
    def by_kind(self) -> Findings:
        kinds: dict[str, Any] = {
            kind.plural: tuple(each for each in self.findings if isinstance(each, kind.type))
            for kind in KINDS.values()
        }
        return Findings(**kinds)

    def apply(self, edit: Edit, sources: Sources) -> Finding | None:
        """Returns the finding that it leaves. One whose findings have gone does nothing."""
        today = [followed(each, sources) for each in edit.passages]
        quotes = [(now or then).evidence for now, then in zip(today, edit.passages, strict=True)]
        if edit.op == "add":
            return self._add(edit, quotes, stale=not all(today))
        found = {at: each for each in edit.targets if (at := self._position(each)) is not None}
        old = [self.findings[at] for at in found]
        made = None
        if old and edit.op != "drop":
            made = _edited(old, edit, quotes, next(iter(found.values())).id, all(today))
        first = next(iter(found), None)
        kept = made if made and kind_of(made) == kind_of(old[0]) else None
        self.findings = [
            each
            for at, was in enumerate(self.findings)
            if (each := kept if at == first else None if at in found else was)
        ]
        self.findings += [made] if made and not kept else []
        self.dropped |= {each.id for each in found.values()}
        self.dropped -= {made.id} if made else set()
        return made

    def _add(self, edit: Edit, quotes: list[Evidence], *, stale: bool) -> Finding:
        id, given = edit.targets[0].id, _given(edit, KINDS[edit.kind])
        worded = tuple(name for name, text in edit.fields.items() if text)
        made = KINDS[edit.kind].type(
            id=id, evidence=tuple(quotes), origin="proposed", by_model=worded, stale=stale, **given
        )
        at = next(
            (at for at, each in enumerate(self.findings) if each.id == id), len(self.findings)
        )
        self.findings[at : at + 1] = [made]
        self.dropped.discard(id)
        return made

    def _position(self, target: Target) -> int | None:
        alike = (at for at, each in enumerate(self.findings) if each.id[0] == target.id[0])
        nearness, at = max(
            ((_nearness(self.findings[at], target), -at) for at in alike), default=(0, 0)
        )
        return -at if nearness >= 1 else None


def _nearness(finding: Finding, target: Target) -> float:
    """1 or more if it is the target, perhaps after a small change in the source."""
    name = name_of(finding)
    if sure := 4 * (name == target.name) + 3 * (finding.id == target.id):
        return sure
    needed = _REWORDED_IN_PLACE if finding.evidence[0].place == target.place else _REWORDED
    return likeness(terms(target.name).words, terms(name).words) / needed


def _given(edit: Edit, kind: Kind) -> dict[str, Any]:
    given: dict[str, Any] = dict(edit.fields)
    if "avoidance" in given:
        given["suggestion"] = edit.suggestion and bool(given["avoidance"])
    if kind.name == "pattern" and edit.op in ("add", "rekind"):
        given["observation"] = False
    return given


def _edited(
    old: Sequence[Finding], edit: Edit, quotes: Sequence[Evidence], id: str, holds: bool
) -> Finding:
    kind, first = KINDS[edit.kind], old[0]
    carried: dict[str, Any] = {}
    for each in reversed(old):
        carried |= _as_kind(each, kind)
    evidence = {each.place: each for each in (*quotes[::-1], *_evidence(old)[::-1])}
    places = dict.fromkeys(each.place for each in (*_evidence(old), *quotes))
    worded = {*(name for each in old for name in each.by_model), *edit.fields}
    fields = carried | _given(edit, kind)
    fields |= {
        "id": kind.letter + id[1:],
        "evidence": tuple(evidence[place] for place in places),
        "origin": first.origin,
        "by_model": tuple(name for name in kind.fields if name in worded and fields.get(name)),
        "stale": not holds or (first.stale and not edit.passages),
    }
    if kind.type is Pattern and edit.op == "merge":
        # It stays a mere observation only if none of them says that it worked.
        fields["observation"] = all(getattr(each, "observation", False) for each in old)
    return replace(first, **fields) if kind_of(first) == kind else kind.type(**fields)


def _evidence(findings: Iterable[Finding]) -> list[Evidence]:
    return [quote for each in findings for quote in each.evidence]


def _as_kind(finding: Finding, kind: Kind) -> dict[str, str]:
    was, fields = kind_of(finding), fields_of(finding)
    if was == kind:
        return fields
    body = {kind.body: fields[was.body]} if kind.body and was.body and was.body in fields else {}
    common = {name: text for name, text in fields.items() if name in kind.fields[1:]}
    return {kind.fields[0]: name_of(finding), **body, **common}
