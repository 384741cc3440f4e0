"""Diagnose, repair, enforce and learn rules on a scratch clone of a real project.

rules.py CHECKOUT [--gate gate.js] [--sarif-schema sarif-schema-2.1.0.json]
"""

import argparse
import json
from pathlib import Path

import jsonschema
from scratch import LEARN, clone, learn, run, scratch


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("--gate", type=Path, help="an independent model of the hook")
    parser.add_argument("--sarif-schema", type=Path)
    arguments = parser.parse_args()
    with scratch() as folder:
        project = clone(arguments.checkout, folder / "project")

        def live(when):
            rules = learn(project, "rules", "doctor")["rules"]
            dead = [rule for rule in rules if not rule["live"]]
            explained = sum(bool(rule["problems"]) for rule in dead)
            print(f"{when}: {len(rules) - len(dead)} of {len(rules)} live, {explained} explained")
            if arguments.gate:
                print("  gate:", run("node", arguments.gate, project).stdout.split("\n")[-2])
            return rules

        live("as found")
        print("check enforces", learn(project, "check")["rules"])
        if arguments.sarif_schema:
            log = json.loads(run(LEARN, "check", "--format", "sarif", cwd=project).stdout)
            jsonschema.validate(log, json.loads(arguments.sarif_schema.read_bytes()))
            print("valid SARIF with", len(log["runs"][0]["results"]), "results")
        for result in learn(project, "run", "--all", "--dry-run")["campaigns"]:
            for rule in result["rules"]:
                print(
                    result["slug"],
                    *(rule[k] for k in ("source", "confidence", "status", "pattern")),
                )
        learn(project, "rules", "doctor", "--fix")
        left = [rule["name"] for rule in live("after --fix") if rule["repairable"]]
        learn(project, "rules", "doctor", "--fix", *left)
        live("after every repair")


if __name__ == "__main__":
    main()
