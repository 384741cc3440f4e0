"""What a review has said of the stored failures: which are one, and on which occasions."""

from analyzer.store.model import Filter, Learning
from analyzer.store.store import Store

FAILURE_TELLINGS = Filter(
    "antipattern", statuses=("active",), layers=("project",), every_telling=True
)


def compared(store: Store) -> dict[str, Learning]:
    """The tellings on which a model has had its say, by their ids."""
    if not store.index.rows("""SELECT 1 FROM events WHERE instr(body, '"compared"') LIMIT 1"""):
        return {}
    return {each.id: each for each in store.index.select(FAILURE_TELLINGS) if each.occasion}


def is_no_repeat(a: Learning, b: Learning | None) -> bool:
    """Whether a review has found them to be two failures, or one occasion told twice."""
    return bool(b and (a.as_lesson().id != b.as_lesson().id or a.occasion == b.occasion))
