import pytest

from analyzer.review.grounding import Cited

LINES = """\
- **Cause:** `deploy.yml` ran `git push --force-with-lease` three times in 2.5 hours, on Python 3.11.
- About 10_000 rows (12%) in app/jobs/nightly_sync.py were lost; `load_rows()` timed out after 30s.
- Commit 4f9c2ab71e mended it — see RETRY_LIMIT and the “slow” `PoolError`. Both workers stopped.
- Only Ed25519 keys are taken.
"""


@pytest.mark.parametrize(
    "wording",
    [
        "It pushed 3 times, and two workers stopped",
        "It lost 10K or 10,000 rows, or 12 percent, within 2.5 hours",
        "`load_rows` and load_rows() wait 30 seconds",
        "See jobs/nightly_sync.py, nightly_sync.py and app/jobs/",
        "Mended in 4f9c2ab, on Python 3.11.",
        "`git push … --force-with-lease`, or `git push <flags>`, in `DEPLOY.YML`",
        "Raise retry_limit when PoolErrors show, e.g. in one of the read/write jobs",
        "It refuses non-Ed25519 keys",
        "A 30-second wait and/or a well-known, long-running job",
    ],
)
def test_honest_wording_passes(wording):
    assert list(Cited(LINES).lacking(wording)) == []


def test_the_two_is_no_figure():
    cited = Cited("The backend and the worker share an image.")
    assert list(cited.lacking("The two containers share an image")) == []
    assert list(cited.lacking("It failed two times")) == ["two"]


@pytest.mark.parametrize(
    ("wording", "invented"),
    [
        ("It pushed six times", "six"),
        ("It pushed 4 times", "4"),
        ("It lost 1,000 rows", "1,000"),
        ("It took 5 hours", "5"),
        ("It waits 300s", "300"),
        ("It ran on Python 3.1", "3.1"),
        ("See ci.yml", "ci.yml"),
        ("See `ci.yml`", "ci.yml"),
        ("Pass --force", "--force"),
        ("Pass `-f`", "-f"),
        ("Run `push git`", "push git"),
        ("See app/tasks/nightly_sync.py.", "app/tasks/nightly_sync.py"),
        ("See src/billing", "src/billing"),
        ("Look in /etc/cron", "/etc/cron"),
        ("Call `load`", "load"),
        ("Call loadRows first", "loadRows"),
        ("Set MAX_RETRY_LIMIT", "MAX_RETRY_LIMIT"),
        ("It raises TimeoutError", "TimeoutError"),
        ("Mended in 4f9c2ac", "4f9c2ac"),
    ],
)
def test_an_invention_is_named(wording, invented):
    assert list(Cited(LINES).lacking(wording)) == [invented]


def test_a_source_may_name_its_subject_anywhere():
    assert list(Cited(LINES, "SyncHub " * 3).lacking("SyncHub lost rows")) == []
    assert list(Cited(LINES, "SyncHub").lacking("SyncHub lost rows")) == ["SyncHub"]
