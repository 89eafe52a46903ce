#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs built programs and compares each kernel's checksum with that of the serial build.

As a script it judges the folder that it lies in, which `--build-only` made. It needs nothing else.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

KERNEL_SECONDS = "60"


@dataclass
class Verdict:
    kernel: str
    tags: str
    program: str
    fault: str = ""
    source: str = ""  # the file that has this kernel alone


def run_once(program: Path, names: list[str], simulated: str) -> tuple[dict[str, str], str]:
    """Gives the checksums that were printed and, if the program failed, how."""
    # Few compute units make few teams, so that each gets several chunks.
    env = {"KERNEL_SECONDS": KERNEL_SECONDS, "OMPWAVE_SIM_CUS": "2", "KMP_BLOCKTIME": "0",
           **os.environ, "OMP_TARGET_OFFLOAD": "mandatory"}
    if simulated:
        env["OMPWAVE_SIM"] = simulated
    try:
        done = subprocess.run([program.absolute(), *names], env=env, capture_output=True, text=True,
                              errors="replace", check=False)
    except PermissionError:  # as are the programs of a bundle while it is made
        return {}, "may not be started"
    lines = (line.partition(" ") for line in done.stdout.splitlines())
    checksums = {name: checksum for name, _, checksum in lines if name in names}
    if done.returncode == -signal.SIGALRM:
        return checksums, f"still ran after {env['KERNEL_SECONDS']} s"
    if done.returncode or len(checksums) < len(names):
        return checksums, f"stopped with status {done.returncode}: {done.stderr.strip()[:400]}"
    return checksums, ""


def run(program: Path, names: list[str],
        simulated: str = "") -> tuple[dict[str, str], dict[str, str]]:
    """Gives checksums and failures, by kernel. Starts again after a kernel that fails."""
    checksums: dict[str, str] = {}
    faults = {}
    while names:
        printed, failure = run_once(program, names, simulated)
        checksums |= printed
        unfinished = [name for name in names if name not in printed]
        if failure:
            faults[unfinished.pop(0) if unfinished else names[-1]] = failure
        names = unfinished
    return checksums, faults


def judge(program: Path, simulated: str = "") -> list[Verdict]:
    """PROGRAM.expected has a line for each kernel: its name, its checksum and its tags."""
    rows = [line.split(" ", 2) for line in Path(f"{program}.expected").read_text().splitlines()]
    checksums, faults = run(program, [row[0] for row in rows], simulated)
    return [Verdict(name, tags, program.name, faults.get(name) or
                    "differs from the serial build" * (checksums[name] != expected))
            for name, expected, tags in rows]


def report(batches: Iterable[list[Verdict]],
           success: str = "agree with their serial builds") -> int:
    """Prints each failure as it comes, and gives the exit status."""
    total = failed = 0
    for batch in batches:
        total += len(batch)
        for verdict in (verdict for verdict in batch if verdict.fault):
            failed += 1
            print(f"{verdict.kernel} in {verdict.program} {verdict.fault}",
                  f"    tags: {verdict.tags}",
                  *[f"    source: {verdict.source}"] * bool(verdict.source), sep="\n", flush=True)
    print(f"{total - failed} of {total} kernels {success}")
    return 1 if failed or not total else 0


def main() -> int:
    folder = Path(__file__).resolve().parent
    paths = [str(folder / "lib"), os.environ.get("LD_LIBRARY_PATH", "")]
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, paths))
    return report(judge(path.with_suffix("")) for path in sorted(folder.glob("*.expected")))


if __name__ == "__main__":
    sys.exit(main())
