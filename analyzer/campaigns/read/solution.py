"""compound-engineering's `docs/solutions`: one solved bug, or one piece of guidance, a file."""

import re
from collections.abc import Iterator

from analyzer.base.evidence import fingerprint
from analyzer.campaigns.extract.account import subject_of, told_in
from analyzer.campaigns.extract.listed import is_empty, listed_findings
from analyzer.campaigns.findings import Decision, Findings, Pattern
from analyzer.campaigns.read.front_matter import front_items
from analyzer.campaigns.read.layout import Layout
from analyzer.campaigns.read.note import FIELD_CHARS
from analyzer.campaigns.read.outline import Passage, quote
from analyzer.campaigns.read.page import Page
from analyzer.campaigns.read.statement import prose_of
from analyzer.campaigns.sources import Source
from analyzer.text.prose import beyond, short_name, whole_sentences


def claims(page: Page) -> bool:
    if "problem_type" in page.document.front_matter:
        return True
    answered = {"cure", "guidance", "cause", "prevention", "patterns"}
    return page.place == "solution" and bool(answered & page.as_incident.roles)


def read(page: Page) -> Source:
    layout = page.layout("solution")
    if _is_bug(page, layout):
        # Unless it is a sentence, `root_cause` is one of a fixed list of codes.
        front = {
            role: [item for item in front_items(page.document, key) if " " in item.text]
            for role, key in (("effect", "symptoms"), ("cause", "root-cause"))
        }
        findings = told_in(page.document, layout, page.title, front, prevention_is_cure=True)
    else:
        steps = [*layout.passages, *_steps(page, layout)]
        findings = _guidance(page, layout) + listed_findings(steps, layout.vocabulary)
    return page.source("solution", findings, layout)


def _kind(page: Page) -> str:
    front = page.document.front_matter
    named = front.get("problem_type") or front.get("category") or page.path.rpartition("/")[0]
    return re.sub(r"[-_/]", " ", named)


def _is_bug(page: Page, layout: Layout) -> bool:
    """Guidance often keeps a bug's headings, so they decide only if its type does not."""
    if page.vocabulary.has("defect", _kind(page)):
        return True
    if page.vocabulary.has("practice", _kind(page)):
        return False
    if layout.part("cause") or layout.part("effect"):
        return True
    return not layout.part("guidance") and "symptoms" in page.document.front_matter


def _guidance(page: Page, layout: Layout) -> Findings:
    advice = layout.part("guidance") or layout.part("cure") or layout.part("summary")
    advice = advice or layout.opening
    cited = next((item for item in advice if not is_empty(item, page.vocabulary)), None)
    if not cited:
        return Findings()
    text = whole_sentences(prose_of(advice), FIELD_CHARS)
    name = short_name(subject_of(page.title, page.vocabulary) or text)
    evidence, key = (quote(page.path, cited),), fingerprint("guidance")
    if "decision" in _kind(page):
        why = whole_sentences(prose_of(layout.part("reasons")), FIELD_CHARS)
        what = whole_sentences(f"{name}: {text}", FIELD_CHARS // 2)
        chosen = Decision(id=f"D-{key}", evidence=evidence, decision=what, rationale=why or None)
        return Findings(decisions=(chosen,))
    applies = prose_of(front_items(page.document, "applies-when") or layout.part("applies"))
    pattern = Pattern(
        id=f"P-{key}",
        evidence=evidence,
        name=name,
        description=beyond(name, text),
        applicability=whole_sentences(applies, FIELD_CHARS // 2) or None,
    )
    return Findings((pattern,))


def _steps(page: Page, layout: Layout) -> Iterator[Passage]:
    """Each titled part of the advice, and each rule of prevention, stands by itself."""
    titled = [i for role in ("guidance", "cure") for i in layout.part(role) if i.kind == "entry"]
    for item in titled if len(titled) > 1 else ():
        if prose_of(item.children):
            yield Passage(page.path, "successes", item, "guidance")
    for item in layout.part("prevention"):
        if item.kind in ("bullet", "entry"):
            yield Passage(page.path, "successes", item, "prevention")
