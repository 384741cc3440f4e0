"""The same failure, or the same pattern, in several campaigns."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from dataclasses import replace

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.findings import AntiPattern, Pattern
from analyzer.campaigns.findings_of import campaign_failures
from analyzer.campaigns.sources import Campaign
from analyzer.repeats.identity import Claim, relate
from analyzer.repeats.incidents import in_order, independent, when
from analyzer.repeats.model import Episode, Recurrence, Sighting
from analyzer.repeats.pairs import related_pairs
from analyzer.repeats.resemblance import SAME, Resemblance, profile
from analyzer.repeats.splits import join_split
from analyzer.text.prose import join_sentences, whole_sentences
from analyzer.text.similarity import overlap
from analyzer.text.terms import terms

_RECURRENCE_NOTE = lazy_regex(r"(?i) ?\((?:recurr|again|repeat|\d\w\w (?:time|occurr))[^()]*\)")
_COST = lazy_regex(r"(?i)(\d{1,4}(?:\.\d+)?) ?(min|h(?=ours?\b|rs?\b|\b)|day)")
_MINUTES = {"min": 1, "h": 60, "day": 480}
_STORY_CHARS = 500
_NAMED_BEFORE = 3


def episode_of(campaign: Campaign, project: str = "") -> Episode:
    is_campaign = campaign.main.format == "campaign"
    return Episode(project, campaign.slug, campaign.date, campaign.main.after, is_campaign)


def sighting(finding: AntiPattern | Pattern, episode: Episode) -> Sighting:
    evidence = finding.evidence[0]
    if isinstance(finding, Pattern):
        return Sighting(
            episode, finding.name, finding.description or "", None, evidence, finding.id
        )
    story = join_sentences(finding.what_was_done, finding.failure_mode)
    cost = finding.cost or ""
    return Sighting(episode, finding.name, story, finding.avoidance, evidence, finding.id, cost)


def earlier_sightings(
    campaigns: Iterable[Campaign], wanted: Container[str]
) -> dict[str, list[Sighting]]:
    """For each failure of the wanted campaigns, by its id: where earlier ones had it too."""
    dated = (campaign for campaign in campaigns if campaign.date)
    ordered = in_order(
        sighting(failure, episode_of(campaign))
        for campaign in dated
        for failure in campaign_failures(campaign)
        if failure.origin != "derived"
    )
    last = max((at for at, each in enumerate(ordered) if each.episode.slug in wanted), default=-1)
    index, found = Resemblance(), {}
    for each in ordered[: last + 1]:
        new = profile(each)
        if each.episode.slug in wanted:
            earlier = (ordered[at] for at in sorted(at for _, at in index.matches(new)))
            found[each.id] = [other for other in earlier if _precedes(other, each)]
        index.add(new)
    return found


def marked(failure: AntiPattern, earlier: Sequence[Sighting]) -> AntiPattern:
    if not earlier:
        return failure
    slugs = tuple(dict.fromkeys(each.episode.slug for each in earlier))
    return replace(failure, seen_before=slugs[-_NAMED_BEFORE:])


def _precedes(a: Sighting, b: Sighting) -> bool:
    """Known to be earlier. The order of two slugs on one day says nothing."""
    if a.episode.slug == b.episode.slug:
        return False
    return when(a)[:2] < when(b)[:2] or a.episode.slug in b.episode.after


def recurrences(groups: Iterable[list[Sighting]]) -> list[Recurrence]:
    """Ranked by how many campaigns each struck, then by what it cost, then by how lately."""
    found = list(filter(None, map(_recurrence, groups)))
    found.sort(
        key=lambda each: (len(each.sightings), each.minutes, each.sightings[-1].episode.day),
        reverse=True,
    )
    return found


def same_failures(ordered: Sequence[Sighting]) -> list[list[Sighting]]:
    """Two authors never word a failure alike, so here it takes only a resemblance."""
    profiles = list(map(profile, ordered))
    index = Resemblance(profiles)
    groups: list[list[int]] = []
    group_of: list[list[int]] = []
    for at, (each, new) in enumerate(zip(ordered, profiles, strict=True)):
        # It goes where most of its likeness lies: one stray telling must not draw it away.
        pull: defaultdict[int, float] = defaultdict(float)
        for likeness, other in index.matches(new):
            theirs = Claim(ordered[other].title, failure=True)
            if relate(Claim(each.title, failure=True), theirs) != "opposite":
                pull[group_of[other][0]] += likeness
        # It must also resemble the group's first, or a chain of likenesses would drift.
        fitting = (
            group_of[first]
            for first in sorted(pull, key=lambda first: -pull[first])
            if index.likeness(new, profiles[first]) >= SAME / 2
        )
        if (group := next(fitting, None)) is None:
            groups.append(group := [])
        group.append(at)
        group_of.append(group)
        index.add(new)
    join_split(groups, ordered, index)
    return [[ordered[at] for at in sorted(group)] for group in groups if group]


def as_linked(
    groups: Iterable[list[Sighting]], lesson_of: Callable[[Sighting], Hashable]
) -> list[list[Sighting]]:
    """Tellings that the store has linked stay together, in the largest group that has one.

    Lessons that a review has kept apart stay apart.
    """
    homes: dict[Hashable, list[Sighting]] = {}
    linked: list[list[Sighting]] = []
    for group in sorted(groups, key=len, reverse=True):
        linked.append(shared := list[Sighting]())
        for each in sorted(group, key=lambda each: not each.occasion):
            compared = (other.episode.project for other in shared if other.occasion)
            if each.occasion and lesson_of(each) not in homes and each.episode.project in compared:
                linked.append(homes.setdefault(lesson_of(each), []))
            homes.setdefault(lesson_of(each), shared).append(each)
    return [in_order(group) for group in linked if group]


def same_advice(ordered: Sequence[Sighting]) -> list[list[Sighting]]:
    groups = {at: [each] for at, each in enumerate(ordered)}
    first = list(range(len(ordered)))
    for a, b, relation in related_pairs([Claim(each.title, each.story) for each in ordered]):
        if relation == "same" and first[b] == b:
            first[b] = first[a]
            groups[first[a]] += groups.pop(b)
    return list(groups.values())


def _recurrence(group: list[Sighting]) -> Recurrence | None:
    sightings = independent(group)
    if len(sightings) < 2:
        return None
    shown = [each._replace(story=whole_sentences(each.story, _STORY_CHARS)) for each in sightings]
    return Recurrence(_title(group), shown, group, sum(map(_minutes, sightings)))


def _title(group: list[Sighting]) -> str:
    """The title that has most in common with the others."""
    titles = [_RECURRENCE_NOTE.sub("", each.title) or each.title for each in group[-8:]]
    words = [terms(title).words for title in titles]
    scores = [sum(overlap(own, other) for other in words) + min(len(own), 6) / 10 for own in words]
    return titles[scores.index(max(scores))]


def _minutes(each: Sighting) -> int:
    return round(
        sum(float(amount) * _MINUTES[unit.lower()] for amount, unit in _COST.findall(each.cost))
    )
