"""The vocabulary that ships in rules/, with a project's additions."""

from collections import defaultdict
from typing import Any

from analyzer.base.bundled import read_yaml
from analyzer.base.cache import cached
from analyzer.base.config import CONFIG, Config
from analyzer.base.errors import LearnError
from analyzer.text.vocabulary import Table, Vocabulary, Wordings

_FILES = ("vocabulary.yaml", "write-ups.yaml", "languages.yaml")


def load_vocabulary(config: Config) -> Vocabulary:
    additions = {name: config[name] for name in ("sections", "fields", "cues") if name in config}

    def build() -> Vocabulary:
        citadel, write_ups, languages = cached(
            "vocabulary-tables", None, lambda: list(map(read_yaml, _FILES))
        )
        for name, lists in additions.items():
            keys = citadel[name] | write_ups[name]
            if unknown := next((key for key in lists if key not in keys), None):
                raise LearnError(f"{CONFIG}: {name} has no `{unknown}`. Use {', '.join(keys)}.")
        return _layered(citadel, write_ups, list(languages.values()), additions)

    return cached("vocabulary-extended" if additions else "vocabulary", additions, build)


def _layered(citadel: Any, write_ups: Any, languages: list[Any], project: Any) -> Vocabulary:
    """English wins over a translation, a format over English, and the project over all."""

    def tables(name: str, *layers: Any) -> list[Table]:
        return [layer.get(name, {}) for layer in layers]

    def of_format(own: Any) -> Wordings:
        layers = (*languages, citadel, write_ups, own, project)
        return Wordings(tables("sections", *layers), tables("fields", *layers))

    sections = [
        {role: names for role, names in table.items() if role in citadel["sections"]}
        for table in tables("sections", *languages, citadel, project)
    ]
    cues = defaultdict[str, list[str]](list)
    for table in tables("cues", citadel, write_ups, *languages, project):
        for cue, phrases in table.items():
            cues[cue] += phrases
    formats = {name: of_format(own) for name, own in {"": {}, **write_ups["formats"]}.items()}
    # A label is no part of a finding's id, so a new one would rename what Citadel's files gave.
    return Vocabulary(Wordings(sections, tables("fields", citadel, project)), cues, formats)
