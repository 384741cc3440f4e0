"""What a campaign's failures say about code, for the sources of rules to judge."""

from typing import NamedTuple

from analyzer.campaigns.findings import AntiPattern
from analyzer.rules.languages import language_of, named_files
from analyzer.text.prose import join_sentences
from analyzer.text.vocabulary import Vocabulary

NOT_WEIGHTY = "It is not recorded as repeated or severe."


class FailureText(NamedTuple):
    failure: AntiPattern
    text: str
    """The whole account, cure included."""
    files: list[str]
    weighty: bool
    """It happened more than once, or was severe."""

    @classmethod
    def of(cls, failure: AntiPattern, vocabulary: Vocabulary) -> "FailureText":
        text = join_sentences(failure.story, failure.avoidance)
        files = list(dict.fromkeys(named_files(f"{text} {failure.evidence[0].quote}")))
        weighty = (
            len({path.rpartition("/")[2] for path in named_files(failure.story)}) > 1
            or bool(failure.seen_before)
            or vocabulary.says("repeated", text)
            or vocabulary.says("severe", failure.story)
        )
        return cls(failure, text, files, weighty)

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(language_of, self.files))))

    def files_in(self, language: str) -> list[str]:
        return [path for path in self.files if language_of(path) == language]
