"""A review from end to end: the worksheet goes out, and the answer comes in."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Protocol

from analyzer.base import bundled
from analyzer.base.errors import LearnError
from analyzer.base.project import Project
from analyzer.campaigns.discover import WriteUps
from analyzer.campaigns.resolve import NONE_COMPLETED
from analyzer.review import worksheet
from analyzer.review.answer import Answer
from analyzer.review.citable import citable
from analyzer.review.guarding import Guarding
from analyzer.review.judge import Judge
from analyzer.review.kinds import kind_of, name_of
from analyzer.review.log import ReviewLog
from analyzer.review.passages import Sources, cited, digest_of
from analyzer.review.sources import sources_of
from analyzer.review.verdict import Item, Verdict, in_order
from analyzer.rules.guards.book import GuardBook
from analyzer.rules.guards.model import Guard
from analyzer.rules.model import Rule
from analyzer.run import pipeline
from analyzer.run.result import Result
from analyzer.run.template_values import guarding
from analyzer.store import correct
from analyzer.store.from_findings import lesson_id
from analyzer.store.guarded import guarded_ids
from analyzer.store.model import Learning
from analyzer.store.store import Store


@dataclass
class Reviewed:
    target: str
    verdicts: list[Verdict]
    guards: list[Guard] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    result: Result | None = None
    notices: list[str] = field(default_factory=list)
    about: str = ""
    """What it was of, if not of a target."""


class Sheet(Protocol):
    """One page of a worksheet."""

    def text(self) -> str: ...
    def apply(self, answer: Answer) -> Reviewed: ...


@dataclass
class CampaignSheet:
    project: Project
    options: pipeline.Options
    """Of the run that drafts it, with one target or none."""
    page: int | None = None
    """None for an answer to every page."""
    chars: int = worksheet.SOURCE_CHARS

    @cached_property
    def draft(self) -> Result:
        return self._run(dry_run=True, rules=False).results[0]

    @cached_property
    def sources(self) -> Sources:
        return sources_of(self.project, self.draft.campaign)

    @cached_property
    def citable(self) -> Sources:
        return citable(WriteUps(self.project), [self.draft.campaign])[self.draft.slug]

    @cached_property
    def pages(self) -> list[list[worksheet.Line]]:
        return worksheet.paged(self.citable, self.chars)

    def text(self) -> str:
        with Store(self.project) as store:
            notes = {id: [f"a person has {did} it; leave it"] for id, did in self._by_person(store)}
            active = {g: guarded_ids(store, g) for g in self.draft.guards if g.state == "active"}
            for each in self.draft.findings.antipatterns:
                own = (g for g, ids in active.items() if lesson_id(each.id) in ids)
                notes.setdefault(each.id, []).extend(f"a guard {guarding(g)}" for g in own)
            return worksheet.for_campaign(
                store, self.draft.campaign, self.draft.findings, self.pages, self.page or 1, notes
            )

    def apply(self, answer: Answer) -> Reviewed:
        slug, digest = self.draft.slug, digest_of(self.sources)
        worksheet.within(self.page or 1, len(self.pages))
        with Store(self.project) as store:
            judge = Judge(
                slug,
                self.draft.findings,
                self.citable,
                earlier=ReviewLog(self.project).edits(slug),
                by_person=dict(self._by_person(store)),
                redact=bundled.secrets().redact,
            )
        done = Reviewed(slug, [judge.verdict(*each) for each in answer.edits.items()])
        rules = self._proposed(answer, done)
        proposal = {"rules": list(rules.values())} if rules else None
        ran = self._run(edits=judge.accepted, proposal=proposal)
        done.result, done.notices = ran.results[0], [*ran.notices, *filter(None, [ran.error])]
        for (place, item), quoted in zip(rules.items(), done.result.proposals, strict=True):
            done.verdicts.append(_rule_verdict(place, item, quoted.status, quoted.reason, done))
        with Store(self.project, dry_run=self.options.dry_run) as store, store.changing():
            apply_guards(
                store, answer, done, partial(_lesson, store, judge, done.result), self.options
            )
            log = ReviewLog(self.project)
            log.note_read(slug, digest, *((self.page, len(self.pages)) if self.page else (1, 1)))
            if not self.options.dry_run:
                log.save()
        if done.guards and not self.options.dry_run:
            self._run(rules=False)  # The knowledge file shows each failure's guards.
        done.verdicts = in_order(done.verdicts + answer.unwanted("edits", "guards", "rules"))
        return done

    def _run(self, **changed: object) -> pipeline.Run:
        ran = pipeline.run(self.project, replace(self.options, **changed))  # type: ignore[arg-type]
        if len(ran.results) != 1:
            several = "A review is of one write-up. Name one, or use --all with --with."
            forgotten = ran.notices[-1] if ran.left_out else NONE_COMPLETED
            raise LearnError(several if ran.results else forgotten)
        return ran

    def _by_person(self, store: Store) -> list[tuple[str, str]]:
        if self.draft.files and not any(self.project.path(p).exists() for p in self.draft.files):
            return []  # Deleting both files only pauses their lessons, until this run.
        stored = ((each.id, correct.find(store, each.id)) for each in self.draft.findings)
        return [
            (id, "corrected" if lesson.corrected else "removed")
            for id, lesson in stored
            if lesson and (lesson.corrected or lesson.status in ("deprecated", "superseded"))
        ]

    def _proposed(self, answer: Answer, done: Reviewed) -> dict[str, Item]:
        """The rules as --propose takes them, with quotes in the place of citations."""
        rules = {}
        for place, item in answer.rules.items():
            try:
                quotes = [cited(each, self.citable).evidence for each in item.get("cite", ())]
            except LearnError as refusal:
                done.verdicts.append(Verdict(place, "refused", str(refusal)))
                continue
            evidence = [*(each.as_json() for each in quotes), *(item.get("evidence") or ())]
            rules[place] = item | {"evidence": evidence}
        return rules


def apply_guards(
    store: Store,
    answer: Answer,
    done: Reviewed,
    lesson: Callable[[str], Learning],
    options: pipeline.Options,
) -> None:
    book = GuardBook(store.project, dry_run=options.dry_run)
    guards = Guarding(book, lesson, done.target, hold=options.hold_rules)
    done.verdicts += guards.verdicts(answer.guards)
    done.guards, done.notices = list(guards.kept.values()), done.notices + book.notices


def stored_lesson(store: Store, word: str) -> Learning:
    lesson = correct.find(store, word)
    if not (lesson and lesson.status == "active"):
        raise LearnError(f"for has “{word[:80]}”, which is no standing finding or lesson.")
    return lesson


def _lesson(store: Store, judge: Judge, result: Result, word: str) -> Learning:
    """The run has given each finding its lifelong id. A dry one has not stored it."""
    if meant := judge.named(word):
        if kind_of(meant).name == "follow_up":
            raise LearnError(f"for has “{word[:80]}”, a follow-up, which is no lesson to tell.")
        alike = (each for each in result.findings if name_of(each) == name_of(meant))
        word = lesson_id(max(alike, key=lambda each: each.id == meant.id, default=meant).id)
        if store.dry_run and not correct.find(store, word):
            return Learning(word, kind_of(meant).name, name_of(meant))
    return stored_lesson(store, word)


def _rule_verdict(place: str, item: Item, status: str, reason: str, done: Reviewed) -> Verdict:
    rules = done.result.rules if done.result and status != "refused" else ()
    message, name = " ".join(item["message"].split()), bundled.secrets().redact(item["pattern"])
    rule = next((r for r in rules if r.pattern == name or r.message.endswith(message)), None)
    if status == "refused" or (rule and rule.status == "rejected"):
        return Verdict(place, "refused", rule.reason if rule else reason, name)
    if not rule:
        return Verdict(place, "applied", "Another rule of this campaign covers it.", name)
    done.rules.append(rule)
    waits = f"It waits for `learn rules accept {rule.id}`. {rule.reason}"
    is_active = rule.status in ("added", "duplicate")
    return Verdict(place, "applied", "It is active." if is_active else waits, name, rule.id)
