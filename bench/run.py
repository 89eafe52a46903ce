#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs the programs that build.py made, side by side, and prints medians and ratios."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from workloads import JUDGED, RUNTIMES, WORKLOADS, Workload

# A median in microseconds, or why there is none.
Result = float | str
Results = dict[str, dict[str, Result]]


def run_once(folder: Path, workload: Workload, timeout: float) -> Result:
    program = folder / workload.program.name
    if not program.exists():
        return "does not link" if program.with_suffix(".log").exists() else ""
    libraries = os.pathsep.join([str(folder / "lib"), os.environ.get("LD_LIBRARY_PATH", "")])
    environment = {**os.environ, "LD_LIBRARY_PATH": libraries, "OMP_TARGET_OFFLOAD": "mandatory"}
    command = [str(program), str(workload.size)]
    try:
        done = subprocess.run(
            command, env=environment, timeout=timeout, capture_output=True, text=True, check=False
        )
    except subprocess.TimeoutExpired:
        return f"over {timeout:g} s"
    if done.returncode != 0:
        print(f"{' '.join(command)}: {done.stderr.strip()}", file=sys.stderr)
        return "fails"
    return float(done.stdout)


def measure(
    folders: list[Path], workload: Workload, rounds: int, timeout: float
) -> dict[str, Result]:
    """The runtimes take turns, so that a drift of the machine reaches all of them."""
    times: dict[str, list[float]] = {folder.name: [] for folder in folders}
    failures: dict[str, str] = {}
    for _ in range(rounds):
        for folder in folders:
            if folder.name not in failures:
                result = run_once(folder, workload, timeout)
                if isinstance(result, str):
                    failures[folder.name] = result
                else:
                    times[folder.name].append(result)
    return {
        name: failures[name] if name in failures else statistics.median(runs)
        for name, runs in times.items()
    }


def verdict(workload: Workload, results: Results) -> list[str]:
    """The ratio to the target's peer, the target, and whether it holds."""
    target = workload.target
    if target is None:
        return ["", "", ""]
    row = results.get(target.workload or workload.name, {})
    peers = [(time, peer) for peer in target.peers if isinstance(time := row.get(peer), float)]
    ours = results[workload.name].get(JUDGED)
    if not peers or not isinstance(ours, float):
        return ["", "", "not measured"]
    time, peer = min(peers)
    holds = "yes" if ours <= target.factor * time else "no"
    if target.factor < 1:
        return [f"{time / ours:.1f} × faster than {peer}", f"≥ {1 / target.factor:g}", holds]
    return [f"{ours / time:.2f} × {peer}", f"≤ {target.factor:g}", holds]


def cell(result: Result) -> str:
    if isinstance(result, str):
        return result
    return f"{result:.1f}" if result < 100 else f"{result:,.0f}"


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> int:
    names = [workload.name for workload in WORKLOADS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("build/bench"))
    parser.add_argument("--runtimes", nargs="+", choices=RUNTIMES, default=RUNTIMES)
    parser.add_argument("--workloads", nargs="+", choices=names, default=names)
    parser.add_argument("--rounds", type=int, default=3, help="processes for each median")
    parser.add_argument("--timeout", type=float, default=15, help="seconds for each process")
    parser.add_argument("--json", type=Path, help="also write the medians here, for chart.py")
    options = parser.parse_args()
    folders = [options.folder.resolve() / runtime for runtime in options.runtimes]
    folders = [folder for folder in folders if folder.is_dir()]
    if not folders:
        parser.error(f"{options.folder} holds no benchmarks: run bench/build.py first")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    header = ["Workload, µs", *(folder.name for folder in folders), JUDGED, "Target", "Holds"]
    print_row(header)
    print_row(["---"] * len(header))
    results: Results = {}
    for workload in WORKLOADS:
        if workload.name in options.workloads:
            row = measure(folders, workload, options.rounds, options.timeout)
            results[workload.name] = row
            print_row([workload.title, *map(cell, row.values()), *verdict(workload, results)])
    if options.json:
        options.json.write_text(json.dumps(results, indent=1) + "\n")
    ours = [time for row in results.values() for name, time in row.items() if "ompwave" in name]
    ours += [time for row in results.values() if (time := row.get("flang-22"))]  # it has only some
    return 0 if all(isinstance(time, float) for time in ours) else 1


if __name__ == "__main__":
    sys.exit(main())
