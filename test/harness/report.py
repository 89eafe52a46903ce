# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Turns LIT's results into the closing line and a report that a user can send."""

import json
import platform
import subprocess
from operator import itemgetter
from pathlib import Path
from typing import Any

from .plan import Plan
from .vocabulary import environment

PASSED = {"PASS"}
SKIPPED = {"UNSUPPORTED", "EXCLUDED", "SKIPPED"}


def devices(plan: Plan) -> str:
    env = environment(plan, plan.chosen[0])
    command = ["timeout", "60", "ompwave-info"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    return done.stdout + done.stderr


def read(results: Path) -> list[dict[str, Any]]:
    return sorted(json.loads(results.read_text())["tests"], key=itemgetter("name"))


def failures(tests: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [test for test in tests if test["code"] not in PASSED | SKIPPED]


def write(plan: Plan, results: Path, report: Path) -> bool:
    """Gives whether the run passed."""
    tests = read(results)
    passed = sum(test["code"] in PASSED for test in tests)
    failed = failures(tests)
    skipped = len(tests) - passed - len(failed)
    summary = f"{passed} passed, {len(failed)} failed, {skipped} skipped"
    report.write_text("\n".join([
        f"ompwave {plan.site.version} on {platform.platform()}",
        summary,
        devices(plan),
        *(f"{test['code']:12}{test['elapsed'] or 0:6.1f} s  {test['name']}" for test in tests),
        *(f"\n==== {test['name']}\n{test['output']}" for test in failed),
        "",
    ]))
    print(f"Report: {report}\n{summary}")
    return passed > 0 and not failed
