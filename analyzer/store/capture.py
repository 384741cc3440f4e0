"""Keep the few durable learnings of a finished task."""

import re
from itertools import islice

from analyzer.base import bundled
from analyzer.base.config import read_config
from analyzer.base.encoding import tidy
from analyzer.repeats.identity import Claim, relate
from analyzer.store.add import remember_locked
from analyzer.store.distil import MOST_CAPTURED, distil
from analyzer.store.model import STATUSES, Filter, Learning, text_id
from analyzer.store.store import Store
from analyzer.text.prose import sentences
from analyzer.text.terms import terms
from analyzer.text.wordings import load_vocabulary

_LOADABLE = Filter(statuses=STATUSES, layers=("project", "private", "portfolio", "skill"))
_ECHOED = 0.7


def capture_summary(store: Store, summary: str, namespace: str, *, shared: bool) -> list[Learning]:
    secrets = bundled.secrets()
    drafts = distil(tidy(summary), load_vocabulary(read_config(store.project)))
    # Chosen before duplicates are skipped, so that the same summary twice adds nothing.
    fresh = (d for d in drafts if not secrets.kind_in(d.text) and not _is_echo(store, d))
    chosen = list(islice(fresh, MOST_CAPTURED))
    if not chosen:
        return []
    with store.changing():
        layer = "project" if shared else "private"
        drafts = [draft._replace(namespace=namespace, layer=layer) for draft in chosen]
        captured = [remember_locked(store, draft) for draft in drafts]
    return [each.learning for each in captured if each.added]


def _is_echo(store: Store, draft: Learning) -> bool:
    """An agent repeats what it was told, and that is no new evidence. A correction is no echo."""
    words = terms(draft.text).words
    names = {*terms(draft.text).code, *re.findall(r"(?<=[a-z,] )[A-Z]\w+|\d+", draft.text)}
    for known in store.index.search(draft.text, _LOADABLE, 5):
        repeated = len(words & terms(known.wording).words) >= _ECHOED * len(words)
        names_more = any(name.casefold() not in known.wording.casefold() for name in names)
        if repeated and not names_more and known.id != text_id(draft.text):
            said = (Claim(each) for each in sentences(known.wording.replace("\n", " ")))
            if all(relate(Claim(draft.text), each) != "opposite" for each in said):
                return True
    return False
