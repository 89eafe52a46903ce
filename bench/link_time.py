#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Times the link of programs with many kernels, and checks that it grows with their number."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FEW, MANY, MOST_GROWTH = 40, 400, 12

LOOP = """
void kernel_{n}(double *a, int count) {{
#pragma omp target teams distribute parallel for map(a[:count])
  for (int i = 0; i < count; i++)
    a[i] = a[i] * {n} + 1;
}}
"""
REDUCTION = """
void kernel_{n}(double *a, int count) {{
  double sum = 0;
#pragma omp target teams distribute parallel for map(a[:count]) reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += a[i] * {n};
  a[0] = sum;
}}
"""
TASK = """
void with_task(double *a) {
#pragma omp target parallel map(a[:1])
#pragma omp masked
#pragma omp task
  a[0]++;
}
"""


def source(kernels: int, has_task: bool) -> str:
    parts = [(LOOP if n % 4 else REDUCTION).format(n=n) for n in range(kernels)]
    return "".join(parts) + TASK * has_task + "int main(void) {}\n"


def seconds_to_link(command: list[str], kernels: int, has_task: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "x.c").write_text(source(kernels, has_task))
        subprocess.run([*command, "-c", "x.c"], cwd=folder, check=True)
        start = time.monotonic()
        subprocess.run([*command, "x.o"], cwd=folder, check=True)
        return time.monotonic() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="ompwave's build folder")
    parser.add_argument("--clang", default="22")
    parser.add_argument("--arch", default="gfx90a")
    parser.add_argument("--kernels", type=int, help="time only this many, and no task")
    options = parser.parse_args()
    config = options.build.resolve() / f"clang-{options.clang}.cfg"
    command = [f"clang-{options.clang}", f"--config={config}", "-O2", "-fopenmp",
               f"--offload-arch={options.arch}"]
    if options.kernels:
        seconds = seconds_to_link(command, options.kernels, False)
        print(f"{options.kernels} kernels: {seconds:.1f} s")
        return 0
    few, many = (seconds_to_link(command, kernels, True) for kernels in (FEW, MANY))
    print(f"{FEW} kernels and a task: {few:.1f} s; {MANY}: {many:.1f} s, {many / few:.1f} times")
    return 0 if many <= MOST_GROWTH * few else 1


if __name__ == "__main__":
    sys.exit(main())
