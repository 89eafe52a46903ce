# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""How each runtime compiles a benchmark."""

import configparser
import subprocess
from pathlib import Path

from workloads import Program

GCC_OFFLOAD = "-foffload-options=nvptx-none=-misa=sm_80 -mptx=7.0 -latomic"


def clang_command(build: Path, runtime: str, arch: str) -> list[str]:
    """`runtime` is ompwave-N, ompwave-N-plain, or llvm-N for clang N with LLVM's own libraries."""
    kind, version = runtime.split("-")[:2]
    site = configparser.ConfigParser(interpolation=None)
    if not site.read(build / "test/site.ini") or f"clang-{version}" not in site:
        raise SystemExit(f"{build} is no build of ompwave for clang {version}: run scripts/test")
    clang = site[f"clang-{version}"]
    command = [clang["path"], "-O2", "-fopenmp", f"--offload-arch={arch}"]
    if kind == "ompwave":
        return [*command, f"--config={build}/{runtime.replace(kind, 'clang')}.cfg"]
    stock = build / "test" / runtime
    package = (stock / "libomptarget.devicertl.a").resolve().parent
    return [
        *command,
        "--no-default-config",
        f"-isystem{clang['omp_headers']}",
        f"--rocm-device-lib-path={build}/lib/ompwave/clang-{version}/device-libs",
        f"--libomptarget-nvptx-bc-path={package}",
        f"-L{stock}",
        f"-Wl,-rpath,{stock}",
    ]


def compile_command(build: Path, runtime: str, arch: str) -> list[str]:
    if runtime == "cuda":
        return ["nvcc", "-O2", f"-arch={arch}", "--default-stream=per-thread"]
    if runtime == "gcc-12":
        return ["gcc-12", "-O2", "-fopenmp", "-foffload=nvptx-none", GCC_OFFLOAD]
    if runtime == "flang-22":
        modules = build / "bench-modules"
        modules.mkdir(exist_ok=True)
        return [runtime, "-O2", "-fopenmp", f"--offload-arch={arch}",
                f"--config={build}/{runtime}.cfg", f"-J{modules}"]
    return clang_command(build, runtime, arch)


def compile_program(command: list[str], source: Path, program: Program, folder: Path) -> bool:
    """Leaves the program in `folder`, or else the compiler's messages in a .log file there."""
    output = folder / program.name
    log = output.with_suffix(".log")
    folder.mkdir(parents=True, exist_ok=True)
    output.unlink(missing_ok=True)
    log.unlink(missing_ok=True)
    defines = [f"-D{define}" for define in program.defines]
    done = subprocess.run(
        [*command, *defines, str(source), "-o", str(output)],
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        log.write_text(done.stderr)
    return done.returncode == 0
