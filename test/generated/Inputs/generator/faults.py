# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The tags of the shapes that are known to go wrong. See docs/limits.md for the faults.

When a pass repairs one, move its tag to NEEDS_THE_PASSES; when the library does, delete it.
"""

# Compiler faults that the passes repair. A plain configuration leaves these kernels out.
NEEDS_THE_PASSES = {
    "host-function-pointer",
    "inscan-parallel-for",
    "lastprivate-conditional",
    "lastprivate-of-distribute-in-parallel",
    "odd-size-reduction",
    "owns-memory",
    "parallel-in-teams-loop",
    "run-time-section",
    "section-of-several-rows",
    "simd-array-reduction",  # or on an inner `loop`
    "simd-reduction-escapes",  # the variable's address is taken
    "task-reduction-on-a-global",
    "teams-loop-apart-from-target",
    "teams-reduction-is-shared",
    "thread-limit-is-met",
    "variable-of-a-lone-region",
}

# clang refuses these for NVIDIA. At -O0 a kernel there also has too many registers for its threads.
NOT_FOR_NVIDIA = {"run-time-section", "section-of-several-rows"}
NEEDS_FEW_REGISTERS = {"thread-limit-is-met"}

# Left out unless they are asked for, with --require or --include.
NOT_YET_RIGHT = {
    "firstprivate-array-with-nowait",  # the fault is in the host's code
    "lastprivate-index-of-taskloop-simd",  # clang emits no copy, for the host either
    "such-a-section-in-a-generic-kernel",  # clang's front end can crash
    "task-reduction-of-several-rows",  # clang keeps the size in thread-local storage
    "array-reduction-of-middle-size",  # right, but one can take minutes to link
}
