#!/usr/bin/env python3
"""Counts what each workload costs on the simulator, beside LLVM 19, and checks the bounds."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from compilers import clang_command, compile_program
from workloads import JUDGED, Program

PEER = "llvm-19"
RESOURCES = ("vgprs", "lds_bytes", "scratch_bytes")
METRICS = ("instructions", "barriers", *RESOURCES)
Counts = dict[str, int]


@dataclass(frozen=True)
class Row:
    title: str
    program: Program
    size: int
    share: float | None = 1  # of LLVM's instructions; None where LLVM does less than the job
    ceilings: Counts = field(default_factory=dict)  # each takes the place of LLVM's count


NOTHING_LEFT = {"barriers": 0, "lds_bytes": 0, "scratch_bytes": 0}
ROWS = [
    Row("Empty `target`", Program("empty"), 0),
    Row("Map one int", Program("map_int"), 0),
    Row("Map 8 × 256 bytes", Program("map_arrays"), 0),
    Row("Triad, 2^13", Program("triad"), 2**13, ceilings=NOTHING_LEFT),
    Row("Triad, 2^20", Program("triad"), 2**20, ceilings=NOTHING_LEFT),
    Row("Dot, 2^13", Program("dot"), 2**13, 0.5),
    Row("Dot, 2^20", Program("dot"), 2**20, 0.5),
    Row("64 bins over 2^18", Program("bins"), 2**18, 0.5),
    Row("4,096 row sums", Program("rows"), 4096, 0.5),
    Row("1,024 mallocs", Program("heap"), 1024, None),
    Row("Dynamic, 2^12", Program("dynamic"), 2**12),
    Row("256 criticals", Program("critical"), 256, None),
    Row("10 dependent kernels", Program("chain"), 10),
]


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
    return {
        metric: (max if metric in RESOURCES else sum)(launch[metric] for launch in launches)
        for metric in METRICS
    }


def excesses(row: Row, ours: Counts, peer: Counts) -> list[str]:
    bounds: dict[str, float] = {}
    if row.share is not None:
        bounds.update({metric: peer[metric] for metric in RESOURCES})
        bounds["instructions"] = row.share * peer["instructions"]
    bounds.update(row.ceilings)
    return [f"{metric} over {bound:g}" for metric, bound in bounds.items() if ours[metric] > bound]


def report(build: Path, arch: str, folder: Path) -> bool:
    print(f"| {arch}: ompwave / LLVM 19 | Instructions | Barriers | VGPRs | LDS | Scratch |")
    print("|---|---|---|---|---|---|")
    holds = True
    for row in ROWS:
        counts: dict[str, Counts] = {JUDGED: {}, PEER: {}}
        for runtime in counts:
            program = folder / runtime / row.program.name
            command = clang_command(build, runtime, arch)
            source = row.program.source_for(runtime)
            if program.exists() or compile_program(command, source, row.program, program.parent):
                counts[runtime] = count(build, program, row.size, arch)
            elif runtime == JUDGED or row.share is not None:
                raise SystemExit(program.with_suffix(".log").read_text())
        cells = [
            " / ".join(f"{side[metric]:,}" if side else "–" for side in counts.values())
            for metric in METRICS
        ]
        print("| " + " | ".join([row.title, *cells]) + " |", flush=True)
        for excess in excesses(row, counts[JUDGED], counts[PEER]):
            print(f"{row.title} on {arch}: {excess}", file=sys.stderr)
            holds = False
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="ompwave's build folder")
    parser.add_argument("--arch", default="gfx90a")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return 0 if report(options.build.resolve(), options.arch, Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main())
