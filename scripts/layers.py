#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks that no include points up a layer or sideways, and that no modules form a cycle."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# In each stack, a folder may include itself and the rows below its own. Folders on one row know
# nothing of each other. docs/contributing.md has the picture.
STACKS = [
    ["tools", "libomptarget/entry", "libomptarget/process", "libomptarget/launch",
     "libomptarget/mapping", "libomptarget/checks libomptarget/images", "libomptarget/device",
     "libomptarget/services", "libomptarget/observe", "libomptarget/support",
     "plugins/amdgpu plugins/cuda", "plugins/common", "plugins", "include/ompwave"],
    ["tools/link", "libomptarget/images", "libomptarget/support", "plugins/common",
     "include/ompwave"],
    ["deviceRTL/src/routines deviceRTL/src/cxx deviceRTL/src/fortran", "deviceRTL/src/libc",
     "deviceRTL/src/regions",
     "deviceRTL/src/worksharing", "deviceRTL/src/sync", "deviceRTL/src/tasks",
     "deviceRTL/src/memory", "deviceRTL/src/core", "deviceRTL/src/workarounds",
     "deviceRTL/amdgcn deviceRTL/nvptx", "deviceRTL/amdgcn/workarounds deviceRTL/nvptx/workarounds",
     "deviceRTL", "include/ompwave"],
    ["deviceRTL/headers deviceRTL/src/fortran", "deviceRTL/headers/ompwave"],
    ["passes", "passes/fortran", "passes/repair passes/lower passes/link passes/sanitize",
     "passes/support", "include/ompwave"],
    ["simulator/hsa simulator/driver", "simulator/checks", "simulator/gpu", "simulator/memory",
     "simulator/machine", "simulator/isa", "simulator/support"],
]
# The code that serves both vendors sees each vendor's folder only through one header.
VENDORS = {"amdgpu", "cuda", "amdgcn", "nvptx"}
VENDOR_HEADERS = {"libomptarget/": "table.h", "deviceRTL/src/": "target_impl.h"}

# Where the compilers look for a header that is not beside the file that includes it.
SEARCH_PATH = ("include", "libomptarget", "plugins", "deviceRTL/src", "deviceRTL/amdgcn",
               "deviceRTL", "simulator", "simulator/isa", "passes")
SUFFIXES = (".c", ".cpp", ".h", ".def")


def allowed_folders() -> dict[str, set[str]]:
    allowed: dict[str, set[str]] = defaultdict(set)
    for stack in STACKS:
        for height, row in enumerate(stack):
            for folder in row.split():
                allowed[folder] |= {folder, *" ".join(stack[height + 1:]).split()}
    return dict(allowed)


def includes(root: Path, source: Path) -> Iterator[tuple[int, Path]]:
    """Gives the line and the header of each include of one of the project's files."""
    own_part = [folder for folder in SEARCH_PATH if folder.startswith(source.parts[0])]
    for number, line in enumerate((root / source).read_text().splitlines(), 1):
        if name := re.match(r'\s*#\s*include\s*(["<])(.*?)[">]', line):
            beside = [str(source.parent)] if name[1] == '"' else []
            folders = [*beside, *own_part, *SEARCH_PATH, "."]
            found = [path for folder in folders if (path := root / folder / name[2]).is_file()]
            if found:
                yield number, found[0].resolve().relative_to(root)


def faults(root: Path) -> Iterator[str]:
    allowed = allowed_folders()
    parts = sorted({folder.split("/")[0] for folder in allowed})
    files = [path for part in parts for path in sorted((root / part).rglob("*"))]
    uses: dict[Path, set[Path]] = defaultdict(set)  # a module is x.c with x.h
    for source in (path.relative_to(root) for path in files if path.suffix in SUFFIXES):
        folder = str(source.parent)
        if folder not in allowed:
            yield f"{source}: {folder}/ is in no layer. Add it to scripts/layers.py."
            continue
        fronts = [name for part, name in VENDOR_HEADERS.items() if str(source).startswith(part)]
        for line, header in includes(root, source):
            if str(header.parent) not in allowed[folder]:
                yield f"{source}:{line}: includes {header}, which is not below {folder}/"
            elif fronts and VENDORS & set(header.parts) and header.name not in fronts:
                yield f"{source}:{line}: includes {header}, which is behind {fronts[0]}"
            elif header.suffix not in SUFFIXES:
                yield f"{source}:{line}: includes {header}, whose own includes nothing checks"
            elif header.with_suffix("") != source.with_suffix(""):
                uses[source.with_suffix("")].add(header.with_suffix(""))
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield "a cycle of includes: " + " -> ".join(map(str, reversed(error.args[1])))


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent).resolve()
    found = list(faults(root))
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
