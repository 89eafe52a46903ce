# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Generates OpenMP kernels, and compares each on a device with the same source built serially."""

import argparse
import re
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from .build import Builder, pack
from .faults import NEEDS_FEW_REGISTERS, NEEDS_THE_PASSES, NOT_FOR_NVIDIA, NOT_YET_RIGHT
from .judge import Verdict, judge, report
from .kernel import Kernel
from .program import source
from .targets import draw_kernel

Program = tuple[str, Builder, list[Kernel]]

NO_FALLBACK = "-fopenmp-offload-mandatory"  # spares the host its copy of each region
# These slow the link of a whole program and change its other kernels, so only every seventh seed
# mixes them with the rest.
HEAVY = {"task", "nested-parallel"}
DRAWS_FOR_A_KERNEL = 2000  # before a seed is taken to have no more with the required tags


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def commas(text: str) -> list[str]:
    return text.split(",")


def levels(text: str) -> str:
    if not re.fullmatch("[0-3]+", text):
        raise ValueError
    return text


def config_file(text: str) -> tuple[str, Path]:
    """Gives the compiler too."""
    clang = re.match(r"clang-\d+", Path(text).name)
    if not Path(text).is_file() or not clang:
        raise argparse.ArgumentTypeError(f"{text} is no file with a name like clang-22.cfg")
    if not shutil.which(clang[0]):
        raise argparse.ArgumentTypeError(f"cannot find the compiler {clang[0]}")
    return clang[0], Path(text).absolute()


def kernel_name(text: str) -> Kernel:
    seed, index = text.removeprefix("k").split("_")
    return draw_kernel(int(seed), int(index))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="generate", description=__doc__)
    add = parser.add_argument
    add("--seeds", type=seed_range, default=range(1, 2), metavar="FIRST[-LAST]",
        help="every third is C++")
    add("--kernels", type=int, default=20, metavar="N", help="of each seed (default: 20)")
    add("--only", type=kernel_name, action="append", metavar="kSEED_INDEX",
        help="this kernel, in a program of its own, whatever its tags")
    for option, meaning in {"require": "only kernels with all of these tags",
                            "exclude": "no kernel with one of these tags",
                            "include": "also kernels with these tags of faults.py"}.items():
        add(f"--{option}", type=commas, action="extend", default=[],
            metavar="TAG,...", help=meaning)
    add("--config", type=config_file, nargs="+", metavar="FILE",
        help="the seeds take turns among all combinations of config file, arch and level")
    add("--arch", type=commas, default=["gfx90a"], metavar="ARCH,...")
    add("-O", dest="levels", type=levels, default="2", metavar="DIGITS", help="such as -O0123")
    add("--compiler", type=shlex.split, metavar="COMMAND", help="in place of --config and --arch")
    add("--serial-compiler", type=shlex.split, metavar="COMMAND")
    add("--flags", type=shlex.split, default=[], help="further options for the device build")
    add("--simulator", action="store_true", help="set OMPWAVE_SIM to the arch")
    add("-j", dest="jobs", type=int, default=1)
    add("--keep", type=Path, metavar="FOLDER", help="keep the sources and programs there")
    add("--failures", type=Path, default=Path("build/generated-failures"), metavar="FOLDER",
        help="gets a source for each kernel that fails (default: %(default)s)")
    add("--build-only", type=Path, metavar="FOLDER", help="to be judged elsewhere, by FOLDER/run")
    add("--print", action="store_true", help="only print the kernels, as one program")
    add("--tags", action="store_true", help="only count the kernels that have each tag")
    options = parser.parse_args()
    if not (options.config or options.compiler or options.print or options.tags):
        parser.error("name a config file, such as --config build/clang-22.cfg")
    return options


def builders(options: argparse.Namespace) -> list[Builder]:
    devices = [("", options.compiler, ["clang-22"], "")] if options.compiler else [
        (f"-{config.stem}-{arch}",
         [clang, f"--config={config}", "-fopenmp", f"--offload-arch={arch}"], [clang],
         arch * options.simulator)
        for clang, config in options.config or [] for arch in options.arch]
    return [Builder(f"{name}-O{level}", [*compiler, NO_FALLBACK, *options.flags, f"-O{level}"],
                    options.serial_compiler or serial, simulated)
            for level in options.levels for name, compiler, serial, simulated in devices]


def known_faults(compiler: list[str]) -> set[str]:
    faulty = set(NOT_YET_RIGHT)
    if any(word.endswith("-plain.cfg") for word in compiler):
        faulty |= NEEDS_THE_PASSES
    if any(word.startswith("--offload-arch=sm_") for word in compiler):
        faulty |= NOT_FOR_NVIDIA | (NEEDS_FEW_REGISTERS if "-O0" in compiler else set())
    return faulty


def select(options: argparse.Namespace, seed: int, faulty: set[str]) -> list[Kernel]:
    """Tags choose among a seed's kernels, and never change one."""
    excluded = faulty - {*options.require, *options.include} | {*options.exclude}
    kernels: list[Kernel] = []
    index = latest = 0
    while len(kernels) < options.kernels and index < latest + DRAWS_FOR_A_KERNEL:
        k = draw_kernel(seed, index)
        if k.tags.issuperset(options.require) and k.tags.isdisjoint(excluded):
            kernels.append(k)
            latest = index
        index += 1
    return kernels


def check_tags(asked: set[str]) -> None:
    """A misspelt tag would silently filter nothing."""
    for index in range(10 * DRAWS_FOR_A_KERNEL):
        if not asked:
            return
        asked = asked - draw_kernel(index % 3, index).tags
    sys.exit(f"generate: no kernel has the tag {', '.join(sorted(asked))}; --tags lists them")


def programs(options: argparse.Namespace) -> list[Program]:
    """A kernel of --only is built in every way, and a seed in one."""
    ways = builders(options) or [Builder("", [], [], "")]
    if options.only:
        return [(k.name + way.name, way, [k]) for k in options.only for way in ways]
    result = []
    for turn, seed in enumerate(options.seeds):
        # Each round starts one further on, so that no way gets only the seeds that are C++.
        way = ways[(turn + turn // len(ways)) % len(ways)]
        parts: dict[str, list[Kernel]] = {}
        for k in select(options, seed, known_faults(way.compiler)):
            apart = seed % 7 != 0 and not k.tags.isdisjoint(HEAVY)
            parts.setdefault(f"seed{seed}{'-heavy' * apart}{way.name}", []).append(k)
        result += [(name, way, kernels) for name, kernels in parts.items()]
    return result


def process(program: Program, folder: Path, failures: Path, build_only: bool) -> list[Verdict]:
    name, builder, kernels = program
    built, verdicts = builder.build(folder / name, kernels)
    if build_only:
        failed = {verdict.kernel for verdict in verdicts}
        verdicts += [Verdict(k.name, "", name) for k in kernels if k.name not in failed]
    else:
        verdicts += [verdict for path in built for verdict in judge(path, builder.simulated)]
    by_name = {k.name: k for k in kernels}
    for verdict in verdicts:
        if verdict.fault and verdict.kernel in by_name:
            failures.mkdir(parents=True, exist_ok=True)
            k = by_name[verdict.kernel]
            verdict.source = str(builder.write_alone(k, failures, verdict.fault))
    return verdicts


def sweep(options: argparse.Namespace, todo: list[Program], folder: Path) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        jobs = [pool.submit(process, program, folder, options.failures, bool(options.build_only))
                for program in todo]
        batches = (job.result() for job in as_completed(jobs))
        status = report(batches, "are built") if options.build_only else report(batches)
    if options.build_only:
        pack(folder)
    return status


def main() -> int:
    options = parse_arguments()
    check_tags({*options.require, *options.exclude, *options.include})
    todo = programs(options)
    if not todo:
        sys.exit("generate: these seeds and tags leave no kernel")
    if options.print:
        kernels = {k.name: k for _, _, some in todo for k in some}
        print(source(list(kernels.values())), end="")
    elif options.tags:
        counts = Counter(tag for _, _, some in todo for k in some for tag in k.tags)
        print(*(f"{counts[tag]:6} {tag}" for tag in sorted(counts)), sep="\n")
    else:
        with tempfile.TemporaryDirectory() as temporary:
            return sweep(options, todo, options.build_only or options.keep or Path(temporary))
    return 0
