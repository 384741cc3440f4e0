"""What a campaign or postmortem says about itself: status, dates, scope and commits."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import PurePosixPath

from analyzer.base.lazy_regex import lazy_regex
from analyzer.campaigns.read.document import Document
from analyzer.campaigns.read.outline import Outline
from analyzer.campaigns.sources import Period
from analyzer.text.dates import ambiguous_date, find_dates, first_date, without_leading_date
from analyzer.text.prose import code_spans, plain
from analyzer.text.vocabulary import Vocabulary, plain_label

_HASH = r"(?<![\w/:.#-])(?=[0-9a-f]*\d)[0-9a-f]{7,40}(?![\w/-])"
_COMMITS = lazy_regex(
    rf"({_HASH})(?:`?(?:\.\.\.?| (?:through|to) )`?((?=[0-9a-f]*\d)[0-9a-f]{{7,40}})\b)?"
)
_SESSION_END = lazy_regex(r"<!-- session-end: (\S+)")


def date_notice(path: str, stated: Iterable[str]) -> Iterator[str]:
    for date in filter(None, map(ambiguous_date, stated)):
        yield (
            f"{path}: the date {date} could be day-first or month-first, "
            "so it was not used. Write it as YYYY-MM-DD."
        )


def cited_commits(text: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    cited = []
    for match in _COMMITS.finditer(text):
        before = text[max(0, match.start() - 60) : match.start()].rpartition("\n")[2]
        if match[2]:
            inclusive = "" if ".." in match[0] else "^"
            cited.append(f"{match[1]}{inclusive}..{match[2]}")
        elif not vocabulary.has("starting_point", before):
            cited.append(match[1])
    return tuple(dict.fromkeys(cited))


class Header:
    def __init__(self, document: Document, outline: Outline, vocabulary: Vocabulary) -> None:
        self._document, self._outline, self._vocabulary = document, outline, vocabulary
        self._fields: dict[str, str] = {}
        # The first value wins, so front matter beats the body.
        for label, value in [*document.front_matter.items(), *self._labelled_lines()]:
            field = vocabulary.field(label)
            if field and value and value.lower() not in ("null", "~"):
                self._fields.setdefault(field, value)

    def get(self, field: str) -> str:
        return self._fields.get(field, "")

    @property
    def finished(self) -> bool:
        if PurePosixPath(self._document.path).parent.name.lower() == "completed":
            return True
        status = re.sub(r"^\W+", "", self.get("status"))
        partly = re.match(r"(?i)\w+ (?:phases?|steps?|waves?|through|up to) \w*\d", status)
        return self._vocabulary.opens("finished", status) and not partly

    @property
    def completed(self) -> datetime | None:
        status = self.get("status") if self.finished else ""
        moment = first_date(f"{self.get('completed')} ; {status} ; {self.get('date')}")
        return moment.last if moment else None

    def period(self, finished: bool) -> Period:
        """The recorded start and end; failing those, the span of its dated log entries."""
        started = first_date(self.get("started") or self.get("date"))
        start, end = started.first if started else None, self.completed
        if not start or not end:
            stamps = _SESSION_END.findall(self._document.text) + list(self._log_dates())
            logged = list(find_dates(" ; ".join(stamps)))
            start = start or min((moment.first for moment in logged), default=None)
            if finished:
                end = end or max((moment.last for moment in logged), default=None)
        return Period(start, end) if not (start and end) or start <= end else Period(None, end)

    @property
    def notices(self) -> Iterator[str]:
        return date_notice(self._document.path, map(self.get, ("started", "completed", "date")))

    @property
    def campaign(self) -> str | None:
        """The slug that a postmortem names; "" when it says that it has no campaign."""
        value = self.get("campaign")
        if file := re.search(r"([^/\\`\[(]+)\.md\b", value, re.IGNORECASE):
            return file[1].strip()
        if self._vocabulary.opens("no_campaign", value.lstrip("(_")):
            return ""
        return re.sub(r" \(.*", "", value).strip("` ") or None

    @property
    def campaign_path(self) -> str:
        path = re.search(r"\.planning/[^`\])]+\.md\b", self.get("campaign"))
        return path[0] if path else ""

    @property
    def scope(self) -> tuple[str, ...]:
        texts = [each.item.text for each in self._outline.passages if each.role == "scope"]
        named = (
            code_spans(text) or text.split()[:1] for text in texts + self.get("scope").split(",")
        )
        paths = (path.replace("\\", "/").removeprefix("./") for each in named for path in each)
        return tuple(path for path in paths if re.fullmatch(r"[\w.*/@{},\[\]-]+", path))

    def _labelled_lines(self) -> Iterator[tuple[str, str]]:
        for heading in self._outline.status_headings:
            yield "status", plain(heading).partition(":")[2].strip()
        for passage in self._outline.passages:
            if passage.role not in ("header", "status", "completion", "notes", "direction"):
                continue
            item = passage.item
            if item.kind == "code":
                continue
            if passage.role == "direction":
                yield "direction", plain(item.text)
                continue
            text = item.text.replace(" | ", ": ", 1) if item.kind == "row" else item.text
            for line in re.split(r"\n| [|·•] ", text):
                label, colon, value = re.sub(r"^(\w+) [—–=-] ", r"\1: ", plain(line)).partition(":")
                # Notes give the status of many things, but only one completion date.
                if passage.role == "notes" and plain_label(label) != "completed":
                    continue
                if passage.role == "status" and not (colon and self._vocabulary.field(label)):
                    yield "status", plain(line)
                elif colon:
                    yield label, value.strip()

    def _log_dates(self) -> Iterator[str]:
        for passage in self._outline.passages:
            text = passage.item.text[:60]
            if text.lstrip("*[")[:1].isdigit() and without_leading_date(text) != text:
                yield text.lstrip("*[")
