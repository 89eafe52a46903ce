#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds every workload for each runtime, into a folder that runs on a machine with no compiler."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

from compilers import compile_command, compile_program
from workloads import RUNTIMES, WORKLOADS

# The other machine has its own of these.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def copy_libraries(runtime: str, program: Path) -> None:
    libraries = re.findall(r"=> (/.+) \(0x", output_of("ldd", str(program)))
    if runtime == "gcc-12":
        libraries.append(output_of("gcc-12", "-print-file-name=libgomp-plugin-nvptx.so.1").strip())
    folder = program.parent / "lib"
    folder.mkdir(exist_ok=True)
    for library in map(Path, libraries):
        if not SYSTEM_LIBRARY.match(library.name):
            shutil.copy(library, folder)


def build_runtime(runtime: str, command: list[str], folder: Path) -> bool:
    """A peer may fail on a workload, which run.py reports; ompwave may not."""
    if not shutil.which(command[0]):
        print(f"{runtime}: left out, as {command[0]} is not installed")
        return True
    programs = dict.fromkeys(workload.program for workload in WORKLOADS)
    wanted = [program for program in programs if program.source_for(runtime).exists()]
    built = []
    for program in wanted:
        if compile_program(command, program.source_for(runtime), program, folder):
            built.append(program)
        else:
            print(f"{runtime}: {program.name} does not build, see {folder / program.name}.log")
    if built:
        copy_libraries(runtime, folder / built[0].name)
    print(f"{runtime}: {len(built)} programs")
    return built == wanted or not runtime.startswith(("ompwave", "flang"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="ompwave's build folder")
    parser.add_argument("--out", type=Path, help="default: bench in the build folder")
    parser.add_argument("--arch", default="sm_90")
    parser.add_argument("--runtimes", nargs="+", choices=RUNTIMES)
    parser.add_argument(
        "--llvm-cuda", type=Path, help="a CUDA 12 for LLVM 19, whose host rejects CUDA 13's cubins"
    )
    options = parser.parse_args()
    build = options.build.resolve()
    nvidia_only = [] if options.arch.startswith("sm_") else ["cuda", "gcc-12"]
    succeeded = True
    for runtime in options.runtimes or [name for name in RUNTIMES if name not in nvidia_only]:
        command = compile_command(build, runtime, options.arch)
        if runtime == "llvm-19" and options.llvm_cuda:
            command.append(f"--cuda-path={options.llvm_cuda}")
        succeeded &= build_runtime(runtime, command, (options.out or build / "bench") / runtime)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
