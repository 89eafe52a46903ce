#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Counts what each workload costs on the simulator, beside LLVM 19, and checks the bounds."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from compilers import clang_command, compile_program
from workloads import Program

PEER = "llvm-19"
RESOURCES = ("vgprs", "lds_bytes", "scratch_bytes")
METRICS = ("instructions", "barriers", *RESOURCES)
Counts = dict[str, int]


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    program: Program
    size: int
    share: float | None = 1  # of LLVM's instructions; None where LLVM does less than the job


ROWS = [
    Row("empty", "Empty `target`", Program("empty"), 0),
    Row("int", "Map one int", Program("map_int"), 0),
    Row("arrays", "Map 8 × 256 bytes", Program("map_arrays"), 0),
    Row("triad13", "Triad, 2^13", Program("triad"), 2**13),
    Row("triad20", "Triad, 2^20", Program("triad"), 2**20),
    Row("dot13", "Dot, 2^13", Program("dot"), 2**13, 0.5),
    Row("dot20", "Dot, 2^20", Program("dot"), 2**20, 0.5),
    Row("dot18", "Dot, 2^18", Program("dot"), 2**18, 0.4),
    Row("bins", "64 bins over 2^18", Program("bins"), 2**18, 0.5),
    Row("rows", "4,096 row sums", Program("rows"), 4096, 0.5),
    Row("heap", "1,024 mallocs", Program("heap"), 1024, None),
    Row("dynamic", "Dynamic, 2^12", Program("dynamic"), 2**12),
    Row("critical", "256 criticals", Program("critical"), 256),
    Row("chain", "10 dependent kernels", Program("chain"), 10),
]

# Bounds that take the place of LLVM's count: stricter ones, those of the row without a peer, and
# those of the misses that docs/performance.md explains.
COMMON_CEILINGS: dict[str, Counts] = {
    "triad13": {"barriers": 0},
    "triad20": {"barriers": 0},
    "bins": {"lds_bytes": 256},
    "critical": {"lds_bytes": 64},
}
CEILINGS: dict[str, dict[str, Counts]] = {
    "gfx90a": {
        "arrays": {"vgprs": 40},
        "heap": {"instructions": 20_000, "vgprs": 88, "lds_bytes": 4, "scratch_bytes": 24},
    },
    "gfx1100": {
        "triad13": {"instructions": 16_500},
        "dot13": {"instructions": 26_000},
        "heap": {"instructions": 44_000, "vgprs": 72, "lds_bytes": 4, "scratch_bytes": 32},
        "chain": {"instructions": 13_800},
    },
}


def count(build: Path, program: Path, size: int, arch: str) -> Counts:
    """Runs the workload once. Resources are the greatest of any launch, the rest are sums."""
    log = program.with_suffix(".jsonl")
    log.unlink(missing_ok=True)
    environment = {
        **os.environ,
        "LD_LIBRARY_PATH": str(build / "lib/ompwave/sim"),
        "OMP_TARGET_OFFLOAD": "mandatory",
        "OMPWAVE_SIM": arch,
        "OMPWAVE_SIM_COUNTS": str(log),
        "OMPWAVE_SIM_SEED": "1",
    }
    command = [str(program), str(size), "1"]
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    launches = [json.loads(line) for line in log.read_text().splitlines()]
    values = {metric: [launch[metric] for launch in launches] for metric in METRICS}
    return {name: max(each) if name in RESOURCES else sum(each) for name, each in values.items()}


def excesses(row: Row, arch: str, runtime: str, ours: Counts, peer: Counts) -> list[str]:
    bounds: dict[str, float] = {}
    if row.share is not None:
        bounds.update({metric: peer[metric] for metric in RESOURCES})
        share = 1 if runtime.endswith("-plain") else row.share
        bounds["instructions"] = share * peer["instructions"]
    bounds.update(COMMON_CEILINGS.get(row.name, {}))
    bounds.update(CEILINGS[arch].get(row.name, {}))
    return [f"{metric} over {bound}" for metric, bound in bounds.items() if ours[metric] > bound]


def count_row(build: Path, row: Row, runtime: str, arch: str, folder: Path) -> Counts:
    program = folder / runtime / row.program.name
    command = clang_command(build, runtime, arch)
    source = row.program.source_for(runtime)
    if not program.exists() and not compile_program(command, source, row.program, program.parent):
        raise SystemExit(program.with_suffix(".log").read_text())
    return count(build, program, row.size, arch)


def report(build: Path, arch: str, runtimes: list[str], folder: Path) -> bool:
    names = " / ".join([*runtimes, PEER])
    print(f"| {arch}: {names} | Instructions | Barriers | VGPRs | LDS | Scratch |")
    print("|---|---|---|---|---|---|")
    holds = True
    for row in ROWS:
        counts = {name: count_row(build, row, name, arch, folder) for name in (*runtimes, PEER)}
        cells = [" / ".join(f"{each[metric]:,}" for each in counts.values()) for metric in METRICS]
        print("| " + " | ".join([row.title, *cells]) + " |", flush=True)
        for runtime in runtimes:
            for excess in excesses(row, arch, runtime, counts[runtime], counts[PEER]):
                print(f"{row.title} on {arch} with {runtime}: {excess}", file=sys.stderr)
                holds = False
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="ompwave's build folder")
    parser.add_argument("--arch", choices=CEILINGS, default="gfx90a")
    parser.add_argument("--runtimes", nargs="+", default=["ompwave-19", "ompwave-22"],
                        help="such as ompwave-22, or ompwave-19-plain for no passes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        holds = report(options.build.resolve(), options.arch, options.runtimes, Path(folder))
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
