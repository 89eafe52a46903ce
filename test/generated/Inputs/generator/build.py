# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Builds a list of kernels for the device, and serially for its expected checksums."""

import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import judge
from .kernel import Kernel
from .program import source

COMPILE_SECONDS = 300
# Undefined behaviour traps in the serial build, where it can only be the generator's mistake.
SERIAL_FLAGS = ["-O0", "-fsanitize=undefined", "-fsanitize-trap=undefined"]


def suffix(k: Kernel) -> str:
    return ".cpp" if k.cxx else ".c"


def command(compiler: list[str], path: Path, output: Path) -> list[str]:
    mode = ["--driver-mode=g++"] if path.suffix == ".cpp" else []
    return [*compiler, *mode, "-w", "-fno-crash-diagnostics", str(path),
            "-lm", "-latomic", "-o", str(output)]


def complaint(compiler: list[str], path: Path, output: Path) -> str:
    """Compiles, and gives nothing if that works."""
    done = subprocess.run(["timeout", str(COMPILE_SECONDS), *command(compiler, path, output)],
                          capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        return ""
    lines = done.stderr.splitlines()
    errors = [line for line in lines if re.search("error:|ERROR|undefined", line)] or lines
    return f"does not compile (status {done.returncode}): " + "".join(errors[:1])[:400]


@dataclass
class Builder:
    """For one compiler, device and level of optimisation."""

    name: str
    compiler: list[str]
    serial_compiler: list[str]
    simulated: str  # the value of OMPWAVE_SIM, if any

    def build(self, program: Path, kernels: list[Kernel]) -> tuple[list[Path], list[judge.Verdict]]:
        """A program that does not compile is halved until the kernels at fault stand alone."""
        path, serial = program.with_suffix(suffix(kernels[0])), program.with_suffix(".serial")
        path.write_text(source(kernels))
        fault = complaint(self.compiler, path, program) or \
            complaint([*self.serial_compiler, *SERIAL_FLAGS], path, serial)
        if not fault:
            return self.expect(program, serial, kernels)
        if len(kernels) == 1:
            return [], [judge.Verdict(kernels[0].name, kernels[0].tag_list, program.name, fault)]
        half = len(kernels) // 2
        left, right = (self.build(Path(f"{program}{letter}"), part)
                       for letter, part in (("a", kernels[:half]), ("b", kernels[half:])))
        alone = left[1] + right[1]
        return left[0] + right[0], alone or [judge.Verdict("the whole", "", program.name, fault)]

    def expect(self, program: Path, serial: Path,
               kernels: list[Kernel]) -> tuple[list[Path], list[judge.Verdict]]:
        checksums, faults = judge.run(serial, [k.name for k in kernels])
        serial.unlink()
        program.with_suffix(".expected").write_text("".join(
            f"{k.name} {checksums[k.name]} {k.tag_list}\n"
            for k in kernels if k.name not in faults))
        return [program], [
            judge.Verdict(k.name, k.tag_list, program.name, f"has a serial build that {fault}")
            for k in kernels if (fault := faults.get(k.name))]

    def write_alone(self, k: Kernel, folder: Path, fault: str) -> Path:
        path = folder / (k.name + self.name + suffix(k))
        name, device = Path(path.name), f"OMPWAVE_SIM={self.simulated} " * bool(self.simulated)
        steps = [f"{k.name} {fault.splitlines()[0]}",
                 shlex.join(command(self.compiler, name, Path("device"))),
                 shlex.join(command(self.serial_compiler, name, Path("serial"))),
                 "export PRINT_CELLS=1 OMPWAVE_SIM_CUS=2", f"diff <(./serial) <({device}./device)"]
        path.write_text("".join(f"// {step}\n" for step in steps) + source([k]))
        return path


def pack(folder: Path) -> None:
    """Makes the folder one that runs on a machine without ompwave."""
    shutil.copy(judge.__file__, folder / "run")
    (folder / "run").chmod(0o755)
    (folder / "lib").mkdir(exist_ok=True)
    for expected in list(folder.glob("*.expected"))[:1]:
        needed = subprocess.check_output(["ldd", expected.with_suffix("")], text=True)
        for name, path in re.findall(r"(lib(?:omp|elf|z)\S*) => (/.*) \(", needed):
            shutil.copy(path, folder / "lib" / name)
