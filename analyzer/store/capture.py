"""Keep the few durable learnings of a finished task."""

from analyzer.base import bundled
from analyzer.base.config import read_config
from analyzer.base.encoding import tidy
from analyzer.store.add import remember_locked
from analyzer.store.distil import MOST_CAPTURED, distil
from analyzer.store.model import Learning
from analyzer.store.store import Store
from analyzer.text.wordings import load_vocabulary


def capture_summary(store: Store, summary: str, namespace: str, *, shared: bool) -> list[Learning]:
    secrets = bundled.secrets()
    drafts = distil(tidy(summary), load_vocabulary(read_config(store.project)))
    # Chosen before duplicates are skipped, so that the same summary twice adds nothing.
    chosen = [draft for draft in drafts if not secrets.kind_in(draft.text)][:MOST_CAPTURED]
    if not chosen:
        return []
    with store.changing():
        layer = "project" if shared else "private"
        drafts = [draft._replace(namespace=namespace, layer=layer) for draft in chosen]
        captured = [remember_locked(store, draft) for draft in drafts]
    return [each.learning for each in captured if each.added]
