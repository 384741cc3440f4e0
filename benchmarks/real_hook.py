"""See a rule that we merged fire in Citadel's own quality gate, with and without a receipt.

real_hook.py CITADEL_CHECKOUT
"""

import os
import shutil
import sys
from pathlib import Path

from scratch import ROOT, commit_all, learn, run, scratch


def fires(citadel, folder, *, receipt):
    project = shutil.copytree(ROOT / "fixtures/demo", folder / f"receipt-{receipt}")
    os.environ["CLAUDE_PROJECT_DIR"] = str(project)
    if receipt:
        reconcile = (citadel / "scripts/citadel-config.js", "reconcile", "--apply")
        run("node", *reconcile, "--runtime", "claude-code", cwd=project).check_returncode()
    [rule] = learn(project, "run", "--citadel", citadel)["campaigns"][0]["rules"]
    commit_all(project)
    with (project / "app/jobs/invoices.py").open("a") as file:
        file.write("mailer = smtplib.SMTP(host)\n")
    said = run("node", citadel / "hooks_src/quality-gate.js", cwd=project, given="{}").stdout
    fired = rule["message"] in said
    print(f"receipt {receipt}: the rule is {rule['status']}, and the hook fired: {fired}")
    return fired


if __name__ == "__main__":
    checkout = Path(sys.argv[1]).resolve()
    with scratch() as folder:
        results = [fires(checkout, folder, receipt=receipt) for receipt in (False, True)]
    sys.exit(not all(results))
