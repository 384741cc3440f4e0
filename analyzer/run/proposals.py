"""Check what an agent proposes against the project's files, and keep what holds for reruns."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from analyzer.base import bundled, limits
from analyzer.base.encoding import tidy
from analyzer.base.errors import LearnError
from analyzer.base.evidence import Evidence
from analyzer.base.files import read_bytes
from analyzer.base.git import Git
from analyzer.base.jsonl import parse_rows
from analyzer.base.project import KNOWLEDGE, Project
from analyzer.base.tail import lines_backwards
from analyzer.base.worktree import WorkTree, is_ours
from analyzer.campaigns.findings import Findings
from analyzer.campaigns.sources import StatedRule
from analyzer.jsregex.matching import matcher
from analyzer.review.kinds import retells
from analyzer.review.passages import quoted
from analyzer.rules.proof import prove
from analyzer.rules.redaction import secret_spelled_by
from analyzer.rules.sources.sites import Changes
from analyzer.rules.sources.stated import stated_candidate
from analyzer.run import quotes
from analyzer.run.quotes import FINDING_KINDS, as_finding, as_rule, label, proposal_id
from analyzer.run.result import Verdict
from analyzer.store.from_findings import lessons
from analyzer.store.model import Learning
from analyzer.store.store import Store
from analyzer.text.prose import collapse

PROPOSALS = f"{KNOWLEDGE}/proposals.jsonl"
Row = dict[str, Any]


def parse_proposal(text: str, shown: str) -> Row:
    try:
        proposal: Row = json.loads(text)
        errors = bundled.schema_errors(proposal, "proposal")
    except (ValueError, RecursionError) as error:
        raise LearnError(
            f"{shown} is not valid JSON: {error}. Mend it and send it again."
        ) from None
    if errors:
        listed = "".join(f"\n  {error}" for error in errors[:20])
        raise LearnError(f"{shown} does not fit proposal.schema.json, so nothing was done:{listed}")
    return proposal


@dataclass
class WithProposals:
    findings: Findings
    rules: list[StatedRule] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)


class Proposals:
    def __init__(self, project: Project, tree: WorkTree) -> None:
        self._project, self._tree = project, tree
        self.notices: list[str] = []
        self._kept: defaultdict[str, dict[str, Row]] = defaultdict(dict)
        self._new: list[Row] = []
        self._unquoted: list[Learning] = []
        self._examples: dict[str, Row] = {}
        """Of the rules proposed in this run: whole, for the proof."""
        data = read_bytes(project.path(PROPOSALS), PROPOSALS, limits.IMPORT_BYTES) or b""
        for row in parse_rows(data, PROPOSALS, _stored, self.notices):
            self._kept[row["campaign"]][row["id"]] = row

    def carry_over(self, former: Mapping[str, str]) -> None:
        """From each renamed campaign's old slug to its new one."""
        for slug, old in former.items():
            for id, row in self._kept[old].items():
                if id not in self._kept[slug]:
                    self._kept[slug][id] = row | {"campaign": slug}
                    self._new.append(self._kept[slug][id])

    def applied_to(self, slug: str, found: Findings, proposal: Row | None) -> WithProposals:
        """The extracted findings, with the earlier proposals and then the new ones that hold."""
        proposed, kept = WithProposals(found), self._kept[slug]
        for kind in (*FINDING_KINDS, "rules") if proposal else ():
            for item in (proposal or {}).get(kind, ()):
                try:
                    status, reason = self._judge(slug, kind, item, found)
                except LearnError as refusal:
                    status, reason = "refused", str(refusal)
                name = bundled.secrets().redact(label(kind, item))
                proposed.verdicts.append(Verdict(kind, name, status, reason))
        for id, row in kept.items():
            kind, item = row["kind"], row["item"]
            evidence = tuple(map(self._followed, map(Evidence.from_json, item["evidence"])))
            if kind == "rules":
                proposed.rules.append(as_rule(item | self._examples.get(id, {}), evidence))
                continue
            finding = as_finding(id, kind, item, evidence)
            if not any(retells(finding, other) for other in getattr(found, kind)):
                grown: Row = {kind: (*getattr(proposed.findings, kind), finding)}
                proposed.findings = replace(proposed.findings, **grown)
        return proposed

    def save(self, store: Store) -> None:
        """Call it under the project's lock."""
        self._project.append(PROPOSALS, self._new)
        for draft in self._unquoted:
            from analyzer.store.add import remember_locked

            remember_locked(store, draft)

    def _judge(self, slug: str, kind: str, item: Row, found: Findings) -> tuple[str, str]:
        id, secrets = proposal_id(slug, kind, item), bundled.secrets()
        cited = dict(self._verified(e) for e in item.get("evidence") or () if e.get("quote"))
        evidence = tuple(cited)
        if kind == "rules":
            clean, examples = self._clean_rule(item), self._given_examples(item)
            clean |= self._storable(slug, clean, examples)
            self._examples[id] = examples
        else:
            clean = {
                name: secrets.redact(tidy(item[name]))
                for name in FINDING_KINDS[kind].fields
                if item.get(name)
            }
            finding = as_finding(id, kind, clean, evidence or (Evidence(""),))
            if not evidence:
                return self._hold_for_review(slug, kind, finding)
            if twin := next((f for f in getattr(found, kind) if retells(finding, f)), None):
                return "duplicate", f"{twin.evidence[0].place} already gave it."
            from analyzer.review.grounding import Cited

            if Cited("\n".join(cited.values())).check(
                clean, suggestion=bool(item.get("suggestion"))
            ):
                clean["suggestion"] = True
        row = {"id": id, "campaign": slug, "kind": kind, "item": clean}
        clean["evidence"] = [each.as_json() for each in evidence]
        if self._kept[slug].get(id) != row:
            self._kept[slug][id] = row
            self._new.append(row)
        where = f"Its quote is at {evidence[0].place}." if evidence else "It cites no source."
        return "proposed", where + " The proof decides on it." * (kind == "rules")

    def _hold_for_review(self, slug: str, kind: str, finding: Any) -> tuple[str, str]:
        drafts = list(lessons(Findings(**{kind: (finding,)}), bundled.secrets().anonymise))
        if not drafts:
            raise LearnError("A follow-up needs a quote.")
        pending: Row = {"status": "pending-review", "source": "proposed", "evidence": ()}
        self._unquoted.append(drafts[0]._replace(**pending, confidence=5))
        return "pending-review", "It has no quote, so it waits in the store for `learn prune`."

    def _clean_rule(self, item: Row) -> Row:
        redact = bundled.secrets().redact
        if redact(item["pattern"]) != item["pattern"]:
            raise LearnError("Its pattern holds a secret or a home path.")
        clean: Row = {
            key: item[key] for key in ("pattern", "filePattern", "confidence") if key in item
        }
        return clean | {"message": redact(tidy(item["message"]))}

    def _given_examples(self, item: Row) -> Row:
        examples = {}
        for side in ("bad", "good"):
            if example := item.get(side):
                path = self._inside(example["path"]) if example.get("path") else None
                examples[side] = {"path": path, "text": example["text"]}
        return examples

    def _storable(self, slug: str, rule: Row, examples: Row) -> Row:
        """The examples without their secrets. Reruns see only these, so a failure is final now."""
        secrets = bundled.secrets()
        kept = {side: e | {"text": secrets.redact(e["text"])} for side, e in examples.items()}
        if kept == examples:
            return kept
        whole = stated_candidate(as_rule(rule | examples, ()), Changes([]), [], self._tree.paths)
        if (proven := prove(whole, slug, self._tree)).status == "rejected":
            raise LearnError(proven.reason)
        if whole.bad and (kind := secret_spelled_by(whole.pattern, [whole.bad.text], secrets)):
            raise LearnError(f"Its pattern holds a secret or personal data ({kind}).")
        if "good" in kept and matcher(whole.pattern).test(kept["good"]["text"]):
            del kept["good"]  # Redacted, it would fail the proof that it has passed.
        return kept

    def _inside(self, path: str) -> str:
        try:
            return self._project.relative(str(self._project.root / path))
        except (OSError, ValueError, RuntimeError):
            raise LearnError(f"{path!r} is not a usable path.") from None

    def _verified(self, claim: Row) -> tuple[Evidence, str]:
        """The evidence in the source's own spelling, and the whole lines that hold it."""
        quote = collapse(tidy(claim["quote"]))
        if max(map(len, quotes.quote_pieces(quote)), default=0) < quotes.SHORTEST_QUOTE:
            raise LearnError(
                f"The quote “{quote}” is too short to show anything. Quote a whole clause."
            )
        if commit := claim.get("commit"):
            git, where = Git.at(self._project.root), Evidence("", commit=commit)
            lines = git.commit_text(commit).split("\n") if git else []
        elif not claim.get("path"):
            raise LearnError("Its quote names no path or commit.")
        else:
            path, time = self._citable(claim["path"]), claim.get("timestamp") or None
            where = Evidence("", path, timestamp=time)
            logged = (line for line in lines_backwards(self._project, path) if str(time) in line)
            lines = list(logged) if time else self._lines(path)
        if not (span := quotes.locate(quote, lines, claim.get("line") or 1)):
            source = f"commit {commit}" if commit else where.path
            raise LearnError(f"Its quote is not in {source}. Copy the words exactly.")
        redact, text = bundled.secrets().redact, "\n".join(lines[span[0] - 1 : span[1]])
        copied = redact(quote) if quotes.is_verbatim(quote, text) else quoted(redact(text))
        line = None if where.commit or where.timestamp else span[0]
        return where._replace(quote=copied, line=line), redact(text)

    def _citable(self, given: str) -> str:
        path = self._inside(given)
        if is_ours(path):
            raise LearnError(f"{path} is what learn writes, not a source.")
        if not (self._project.root / path).is_file():
            raise LearnError(f"{path} does not exist.")
        if not (self._tree.may_quote(path) or path.startswith(".planning/")):
            raise LearnError(f"{path} is ignored by git or holds settings, so it is not quoted.")
        return path

    def _lines(self, path: str) -> list[str]:
        return tidy(self._project.read_text(path) or "").split("\n")

    def _followed(self, evidence: Evidence) -> Evidence:
        """Where the quote is today. If it has gone, where it was when we checked it."""
        if not (evidence.path and evidence.line and quotes.quote_pieces(evidence.quote)):
            return evidence
        for path in _places(evidence.path):
            try:
                span = quotes.locate(evidence.quote, self._lines(path), evidence.line)
            except LearnError:
                continue
            if span:
                return evidence._replace(path=path, line=span[0])
        return evidence


def _places(path: str) -> Iterator[str]:
    yield path
    folder, _, name = path.rpartition("/")
    if folder == ".planning/campaigns":
        yield f"{folder}/completed/{name}"


def _stored(row: Row) -> Row:
    """A line of proposals.jsonl, which a person may have edited."""
    if row["kind"] not in (*FINDING_KINDS, "rules") or not re.fullmatch(
        r"[A-Z]-[0-9a-f]{10}", row["id"]
    ):
        raise ValueError("its id or kind is unknown")
    if errors := bundled.schema_errors({row["kind"]: [row["item"]]}, "proposal"):
        raise ValueError(errors[0])
    given = [each["quote"] for each in row["item"]["evidence"]]
    if not isinstance(row["campaign"], str) or not (
        all(given) and (given or row["kind"] == "rules")
    ):
        raise ValueError("it has no campaign or no quote")
    return {key: row[key] for key in ("id", "campaign", "kind", "item")}
