# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The benchmark workloads, and the target that each must meet."""

from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Program:
    """A source file of openmp/, and of cuda/ and fortran/ if there is such a version."""

    source: str
    defines: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return "_".join((self.source, *self.defines)).lower().replace("=", "")

    def source_for(self, runtime: str) -> Path:
        if runtime == "cuda":
            return BENCH / "cuda" / f"{self.source}.cu"
        if runtime == "flang-22":
            return BENCH / "fortran" / f"{self.source}.f90"
        return BENCH / "openmp" / f"{self.source}.c"


@dataclass(frozen=True)
class Target:
    """ompwave's time is at most `factor` times that of the fastest of `peers`."""

    factor: float
    peers: tuple[str, ...] = ("cuda",)
    workload: str | None = None  # the peers' workload, where it is another one


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    program: Program
    size: int
    target: Target | None


WORKLOADS = [
    Workload("empty", "Empty `target`", Program("empty"), 0, Target(1.1)),
    Workload("int", "Map one int", Program("map_int"), 0, Target(1.4)),
    Workload("arrays", "Map 8 × 256 bytes", Program("map_arrays"), 0, Target(2, workload="empty")),
    Workload("turns", "The same, each in turn", Program("map_arrays", ("IN_TURN",)), 0,
             Target(2, workload="empty")),
    Workload("triad13", "Triad, 2^13", Program("triad"), 2**13, Target(1.2)),
    Workload("triad27", "Triad, 2^27", Program("triad"), 2**27, Target(1.05)),
    Workload("dot13", "Dot, 2^13", Program("dot"), 2**13, Target(1.15)),
    Workload("dot20", "Dot, 2^20", Program("dot"), 2**20, Target(1.15)),
    Workload("dot27", "Dot, 2^27", Program("dot"), 2**27, Target(1.1)),
    Workload("bins", "64 bins over 2^20", Program("bins"), 2**20, Target(1 / 5, ("llvm-19",))),
    Workload("bins1024", "1,024 bins over 2^20", Program("bins", ("BINS=1024",)), 2**20, Target(3)),
    Workload("simd", "Rows and `simd` columns, 4096²", Program("columns"), 4096, Target(1.3)),
    Workload("loop", "The same with `loop`", Program("columns", ("LOOP",)), 4096, Target(1.3)),
    Workload("sparse", "2^19 sparse rows of 27", Program("sparse"), 2**19, Target(1.3)),
    Workload("moments", "Five reductions, 2^24", Program("moments"), 2**24, Target(1.2)),
    Workload("residual", "`collapse(2)` residual, 4096²", Program("residual"), 4096, Target(1.2)),
    Workload("stencil", "`collapse(3)` stencil, 256³", Program("stencil"), 256, Target(1.1)),
    Workload("tiles", "1024² product in team arrays", Program("tiles"), 1024, Target(1.15)),
    Workload("rows", "65,536 row sums", Program("rows"), 2**16, Target(1.15)),
    Workload(
        "heap", "65,536 mallocs", Program("heap"), 2**16, Target(1 / 30, ("llvm-19", "gcc-12"))
    ),
    Workload("dynamic", "Dynamic, 2^24", Program("dynamic"), 2**24, Target(1 / 10, ("gcc-12",))),
    Workload("critical", "4,096 criticals", Program("critical"), 4096, Target(1 / 2, ("gcc-12",))),
    Workload("chain", "100 dependent kernels", Program("chain"), 100, Target(1.25)),
    Workload("to", "256 MiB to the device", Program("copy"), 2**25, Target(2)),
    Workload("back", "256 MiB back", Program("copy", ("BACK",)), 2**25, Target(2)),
    Workload("maps4", "1,000 look-ups in 10^4 maps", Program("mappings"), 10**4, None),
    Workload("maps5", "1,000 look-ups in 10^5 maps", Program("mappings"), 10**5, None),
]

# Each is a folder of the benchmark build.
RUNTIMES = ["cuda", "llvm-19", "gcc-12", "ompwave-19", "ompwave-22", "flang-22"]
JUDGED = "ompwave-22"
