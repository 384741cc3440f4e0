"""Each edit of an answer gets its own verdict."""

from collections.abc import Callable, Mapping, Sequence

from analyzer.base.encoding import tidy
from analyzer.base.errors import LearnError
from analyzer.base.evidence import fingerprint
from analyzer.campaigns.findings import Finding, Findings
from analyzer.review.edits import Draft, Edit, Target
from analyzer.review.grounding import Cited
from analyzer.review.kinds import KINDS, Kind, fields_of, kind_of, name_of, retells
from analyzer.review.passages import Passage, Sources, cited
from analyzer.review.verdict import Item, Verdict
from analyzer.text.overrides import overrides_instructions
from analyzer.text.prose import collapse

_DONE = {
    "add": "Added.",
    "reword": "Reworded.",
    "rekind": "Moved to its new kind.",
    "merge": "Merged.",
    "drop": "Dropped.",
}


class Judge:
    def __init__(
        self,
        slug: str,
        found: Findings,
        sources: Sources,
        *,
        earlier: Sequence[Edit],
        by_person: Mapping[str, str],
        redact: Callable[[str], str],
    ) -> None:
        """`by_person` says, for each finding that a person has settled, what they did."""
        self._slug, self._sources, self._redact = slug, sources, redact
        self._by_person, self._earlier = by_person, earlier
        self._draft = Draft(list(found))
        self._whole = "\n".join(line for lines in sources.values() for line in lines)
        self.accepted: list[Edit] = []
        self._heirs: dict[str, str] = {}
        for edit in earlier:
            if edit.op in ("merge", "rekind"):
                heir = KINDS[edit.kind].letter + edit.targets[0].id[1:]
                self._heirs |= {each.id: heir for each in edit.targets if each.id != heir}

    def named(self, word: str) -> Finding | None:
        """By its id, its lesson's id, the label that this answer gave it, or its name."""
        for _ in self._heirs:
            word = self._heirs.get(word, word)
        known = self._draft.findings
        return next((f for f in known if word in (f.id, "L" + f.id[1:], name_of(f))), None)

    def verdict(self, place: str, item: Item) -> Verdict:
        try:
            if self._was_done(item):
                return Verdict(place, "applied", "It was applied before.")
            edit = self._checked(item)
        except LearnError as refusal:
            return Verdict(place, "refused", self._redact(str(refusal)))
        before = list(self._draft.findings)
        made = self._draft.apply(edit, self._sources)
        if made:
            self._heirs |= dict.fromkeys(item.get("ids", ()), made.id)
            self._heirs.pop(made.id, None)
        changed = self._draft.findings != before
        self.accepted += [edit] * changed
        reason = _DONE[edit.op] if changed else "It was so already."
        reason += " Its advice is marked as a suggestion." * edit.suggestion
        name, id = (name_of(made), made.id) if made else edit.targets[0][1::-1]
        return Verdict(place, "applied", reason, name, id)

    def _was_done(self, item: Item) -> bool:
        """An answer may be sent twice, and what it dropped or merged is gone by then."""
        ids, given = set(item.get("ids", ())), (item.get("fields") or {}).items()
        return not ids <= {each.id for each in self._draft.findings} and any(
            (edit.op, {each.id for each in edit.targets}) == (item["op"], ids)
            and all((edit.fields.get(name) or "") == collapse(text or "") for name, text in given)
            for edit in self._earlier
        )

    def _checked(self, item: Item) -> Edit:
        op = item["op"]
        old = [] if op == "add" else self._findings(op, item.get("ids", ()))
        targets = tuple(Target(f.id, name_of(f), f.evidence[0].place) for f in old)
        if op == "drop":
            return Edit(op, kind_of(old[0]).name, targets, {})
        if "kind" not in item and op in ("add", "rekind"):
            raise LearnError(f"{op} needs a kind.")
        kind = KINDS[item["kind"]] if "kind" in item else kind_of(old[0])
        failure = next((each for each in old if kind_of(each).name == "antipattern"), None)
        if op == "merge" and failure and kind != kind_of(failure):
            # Only a failure is guarded, told at an error, and counted when it strikes again.
            raise LearnError(
                f"{failure.id} is a failure, so this merge needs the kind antipattern. "
                "If it is none, rekind it first."
            )
        undecided = "kind" in item and any(getattr(each, "observation", False) for each in old)
        if op == "reword" and (kind != kind_of(old[0]) or undecided):
            op = "rekind"
        fields = self._fields(kind, item.get("fields") or {}, op)
        if old and op == "reword":  # What it leaves as it was stays the source's wording.
            was = fields_of(old[0]) if not old[0].stale else {}
            fields = {name: text for name, text in fields.items() if text != was.get(name, "")}
        passages = tuple(dict.fromkeys(cited(each, self._sources) for each in item.get("cite", ())))
        if op == "add" and not passages:
            raise LearnError("add needs cite: the lines that tell it.")
        lines = Cited("\n".join(self._lines(passages, old)), self._whole)
        suggestion = lines.check(fields, suggestion=bool(item.get("suggestion")))
        edit = Edit(op, kind.name, targets, fields, passages or self._own(old), suggestion)
        return self._as_new(edit, kind) if op == "add" else edit

    def _findings(self, op: str, ids: Sequence[str]) -> list[Finding]:
        found: dict[str, Finding] = {}
        for id in ids:
            if not (finding := self.named(id)):
                raise LearnError(f"ids has “{id}”, which is not in the draft.")
            if done := self._by_person.get(finding.id):
                raise LearnError(f"A person has {done} {finding.id}, and that stands.")
            found[finding.id] = finding
        fewest, most = {"merge": (2, len(ids)), "drop": (1, len(ids))}.get(op, (1, 1))
        if not fewest <= len(found) <= most:
            raise LearnError(f"{op} takes {fewest}{' or more' * (op in ('merge', 'drop'))} in ids.")
        return list(found.values())

    def _fields(self, kind: Kind, given: Item, op: str) -> dict[str, str | None]:
        if strange := [name for name in given if name not in kind.fields]:
            raise LearnError(
                f"fields has “{strange[0]}”, but a {kind.name} has only {', '.join(kind.fields)}."
            )
        fields = {
            name: collapse(self._redact(tidy(given[name] or ""))) or None
            for name in kind.fields
            if name in given
        }
        if not fields.get(kind.fields[0], op != "add"):
            raise LearnError(f"A {kind.name} needs its {kind.fields[0]}.")
        if op == "reword" and not fields:
            raise LearnError("reword needs fields.")
        for name, text in fields.items():
            if overrides_instructions(text or ""):
                raise LearnError(f"{name} reads like an attempt to override an agent's orders.")
        return fields

    def _lines(self, passages: Sequence[Passage], old: Sequence[Finding]) -> list[str]:
        """With no citation, the wording rests on the finding's quotes and extracted words."""
        quotes = [quote.quote for each in old for quote in each.evidence]
        for each in (one for one in old if one.origin != "proposed"):
            quotes += (text for name, text in fields_of(each).items() if name not in each.by_model)
        return [each.text_in(self._sources) for each in passages] or quotes

    def _own(self, old: Sequence[Finding]) -> tuple[Passage, ...]:
        """So that a change to their first lines is noticed too."""
        places = (each.evidence[0] for each in old)
        return tuple(
            cited(each.place, self._sources)
            for each in places
            if each.line and each.path in self._sources and not old[0].stale
        )

    def _as_new(self, edit: Edit, kind: Kind) -> Edit:
        name = edit.fields[kind.fields[0]] or ""
        id = f"{kind.letter}-{fingerprint(self._slug, 'proposed', name.casefold())}"
        edit = edit._replace(targets=(Target(id, name),))
        made = Draft([]).apply(edit, self._sources)
        if done := self._by_person.get(id):
            raise LearnError(f"A person has {done} {id}, and that stands.")
        for known in self._draft.findings:
            if made and known.id != id and retells(made, known):
                raise LearnError(f"{known.id} says it already. Reword that one.")
        return edit
