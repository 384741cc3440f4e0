import pytest

from analyzer.repeats.identity import Claim, relate

OPPOSITE = """
Warm the cache before the traffic switch. / Warm the cache after the traffic switch.
Before the traffic switch, warm the cache. / Warm the cache after the traffic switch.
Compile the assets with source maps. / Compile the assets without source maps.
Compile the assets using source maps. / Compile the assets without source maps.
Switch autovacuum on for the events table. / Switch autovacuum off for the events table.
Sync the fixtures from the laptop to the server. / Sync the fixtures from the server to the laptop.
Convert the report CSV to JSON. / Convert the report JSON to CSV.
Drain the queue, then restart the broker. / Restart the broker, then drain the queue.
Publish the event inside the transaction. / Publish the event after the transaction.
Increase the batch size for imports. / Reduce the batch size for imports.
Pin the base image. / Unpin the base image.
Use synchronous writes for the audit log. / Use asynchronous writes for the audit log.
Vendor the fonts. / Don't vendor the fonts, because the licence forbids it.
Retry the payment call. / Stop retrying the payment call.
Keep five backups of the database. / Keep 9 backups of the database.
Prefer polling over webhooks for billing. / Prefer webhooks over polling for billing.
For billing use polling, not webhooks. / Use webhooks instead of polling for billing.
Run the suites in parallel. / Run the suites sequentially.
迁移之前停止队列 / 迁移之前不停止队列
"""
SAME = """
Deploy the migration before the code. / Migrations are deployed before the code!
Drain the queue before restarting the broker. / After draining the queue, restart the broker.
Restart the worker when settings change. / When settings change, always restart the worker.
Keep five backups of the database. / Keep 5 backups of the database.
Never mock the payment gateway. / Do not mock the payment gateway.
Lint the API and the worker. / Lint the worker and the API.
"""
OTHER = """
Use Redis for the job queue. / Use Postgres for the job queue.
Turn the profiler on in staging. / Turn the profiler off in production.
Rebase feature branches. / Rebase feature branches unless shared.
Sign the installer. / Sign the Windows installer.
Never enable the debug toolbar. / Disable the debug toolbar.
Phase 1 ships the importer. / Phase 2 ships the importer.
Back up the database. / Back up the database every 6 hours.
"""
CASES = [
    (*line.split(" / "), relation)
    for relation, lines in (("opposite", OPPOSITE), ("same", SAME), ("other", OTHER))
    for line in lines.strip().split("\n")
]


@pytest.mark.parametrize(("a", "b", "relation"), CASES)
def test_two_texts(a, b, relation):
    assert relate(Claim(a), Claim(b)) == relate(Claim(b), Claim(a)) == relation


def test_a_reverted_decision_confirms_nothing():
    chosen, reverted = Claim("Cache prices in Redis"), Claim("Cache prices in Redis", reverted=True)
    assert (relate(chosen, reverted), relate(reverted, reverted)) == ("opposite", "other")


@pytest.mark.parametrize(
    ("title", "cure", "relation"),
    [
        ("The release build ran out of memory", "Raise the heap.", "same"),
        ("The release build ran out of memory", "Build the bundle with minification.", "opposite"),
        ("`make bundle-plain` shipped debug symbols", "Strip them.", "opposite"),
        ("The nightly import ran out of disk", "Raise the quota.", "other"),
    ],
)
def test_two_failures(title, cure, relation):
    first = "Build the bundle without minification." if "bundle w" in cure else "Run `make bundle-plain`."  # fmt: skip
    known = Claim("The release build ran out of memory", first, failure=True)
    assert relate(known, Claim(title, cure, failure=True)) == relation
