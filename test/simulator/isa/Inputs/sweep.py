# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds programs of cases (see case.h) for the host and for GPUs, and compares them.

A program is a C file or a seed for generate.py. Each of its builds runs in the simulator.
"""

import argparse
import itertools
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import generate

HERE = Path(__file__).parent
ALL_TARGETS = ("gfx900,gfx906,gfx908,gfx90a,gfx90c,gfx942,gfx950,gfx1030,gfx1031,gfx1100,gfx1101,"
               "gfx1102,gfx1150,gfx1151,gfx1200,gfx1201,gfx1030/64,gfx1100/64,gfx1201/64")
BARE_DEVICE = ["--target=amdgcn-amd-amdhsa", "-nogpulib", "-ffreestanding", "-nostdlibinc"]
# With these, nothing that a generated program does is undefined or left to the compiler.
LANGUAGE = ["-std=gnu17", "-D_GNU_SOURCE", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off",
            "-fno-math-errno", "-Xclang", "-ffloat16-excess-precision=none", "-w", f"-I{HERE}",
            "-flax-vector-conversions=all"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", help="C files, seeds, or ranges such as 1-20")
    parser.add_argument("--clang", type=shlex.split, required=True, help="the command")
    parser.add_argument("--simulator", required=True, help="the folder of libhsa-runtime64.so")
    parser.add_argument("--device-libs", help="link ROCm's math library from this folder")
    parser.add_argument("--targets", help="NAME/64 asks for wave64 on RDNA; by default, all")
    parser.add_argument("--levels", default="0123", help="of optimisation")
    parser.add_argument("--spread", action="store_true",
                        help="build each program once, taking targets and levels in turn")
    parser.add_argument("--cases", type=int, default=8, help="in a generated program")
    parser.add_argument("--flags", type=shlex.split, default=[], help="for both compilations")
    return parser.parse_args()


def sources(options: argparse.Namespace) -> list[tuple[Path, int]]:
    found = []
    for program in options.programs:
        if program.endswith(".c"):
            found.append((Path(program), 0))
            continue
        first, _, last = program.partition("-")
        for seed in range(int(first), int(last or first) + 1):
            path = Path(f"seed-{seed}.c")
            path.write_text(generate.program(seed, options.cases))
            found.append((path, seed))
    return found


def targets(options: argparse.Namespace) -> list[str]:
    if options.targets:
        return str(options.targets).split(",")
    known = subprocess.run([*options.clang, *BARE_DEVICE, "--print-supported-cpus"],
                           capture_output=True, text=True, check=True).stderr.split()
    return [target for target in ALL_TARGETS.split(",") if target.partition("/")[0] in known]


def device_flags(options: argparse.Namespace, target: str) -> list[str]:
    gfx, _, wave = target.partition("/")
    flags = [*BARE_DEVICE, f"-mcpu={gfx}", *(["-mwavefrontsize64"] if wave else [])]
    if options.device_libs:
        for name in ["ocml", "oclc_daz_opt_off", "oclc_finite_only_off", "oclc_unsafe_math_off",
                     "oclc_correctly_rounded_sqrt_on", f"oclc_isa_version_{gfx[3:]}"]:
            flags += ["-Xclang", "-mlink-builtin-bitcode",
                      "-Xclang", f"{options.device_libs}/{name}.bc"]
    return flags


def chip_macros(target: str) -> list[str]:
    gfx, _, wave = target.partition("/")
    generation = int(gfx[3:-2])
    return [f"-DCHIP=0x{gfx[3:]}", f"-DGENERATION={generation}",
            f"-DWAVE={wave or (64 if generation == 9 else 32)}"]


def main() -> int:
    options = parse_arguments()
    clang = [*options.clang, *LANGUAGE, *options.flags]
    builds = list(itertools.product(options.levels, targets(options)))
    link = ["compare.o", "-lm", f"-L{options.simulator}", f"-Wl,-rpath,{options.simulator}",
            "-lhsa-runtime64", "-o", "compare"]
    subprocess.run([*clang, "-c", HERE / "compare.c"], check=True)
    failures = 0
    for source, seed in sources(options):
        host_macros = None
        for level, target in [builds[seed % len(builds)]] if options.spread else builds:
            uses_macros = re.search("CHIP|WAVE|GENERATION", source.read_text())
            macros = chip_macros(target) if uses_macros else []
            if macros != host_macros:
                subprocess.run([*clang, *macros, source, *link], check=True)
                host_macros = macros
            build = [*clang, *macros, *device_flags(options, target), f"-O{level}", source]
            environment = {**os.environ, "OMPWAVE_SIM": target.partition("/")[0]}
            failed = (subprocess.run([*build, "-o", "code"]).returncode or
                      subprocess.run(["./compare", "code", str(seed)], env=environment).returncode)
            print(f"{'FAILED' if failed else 'same'}: {source.name} {target} -O{level}", flush=True)
            failures += bool(failed)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
