"""The vocabulary that ships in rules/, with a project's additions."""

from analyzer.base.bundled import read_yaml
from analyzer.base.cache import cached
from analyzer.base.config import CONFIG, Config
from analyzer.base.errors import LearnError
from analyzer.text.vocabulary import Vocabulary


def load_vocabulary(config: Config) -> Vocabulary:
    additions = {name: config[name] for name in ("sections", "fields", "cues") if name in config}

    def build() -> Vocabulary:
        tables = cached("vocabulary-tables", None, lambda: read_yaml("vocabulary.yaml"))
        for name, lists in additions.items():
            table = tables[name]
            for key, phrases in lists.items():
                if key not in table:
                    raise LearnError(f"{CONFIG}: {name} has no `{key}`. Use {', '.join(table)}.")
                # Last in the table, so that the project's meaning of a name wins.
                table[key] = table.pop(key) + phrases
        return Vocabulary(**tables)

    return cached("vocabulary-extended" if additions else "vocabulary", additions, build)
