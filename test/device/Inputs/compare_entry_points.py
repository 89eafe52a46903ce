# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compares a device library with what a clang can call: OMPKinds.def and omp.h.

usage: compare_entry_points.py LIBRARY.ll OMPKinds.def OMP_H.i LEFT_OUT.txt
"""

import fnmatch
import re
import sys
from pathlib import Path

IR_TYPES = {"Void": "void", "Double": "double", "SizeTy": "i64", "Int1": "i1", "Int8": "i8",
            "Int16": "i16", "Int32": "i32", "Int64": "i64"}


def runtime_functions(text: str) -> dict[str, list[str]]:
    """Each name with its result type, then its parameter types."""
    functions = {}
    for fields in re.findall(r"^__OMP_RTL\((.*?)\)", re.sub(r"/\*.*?\*/", "", text), re.M | re.S):
        name, _, *types = filter(None, map(str.strip, fields.split(",")))
        functions[name] = ["ptr" if "Ptr" in kind else IR_TYPES[kind] for kind in types]
    del functions["__last"]
    return functions


def defined_functions(text: str) -> dict[str, list[str]]:
    functions = {}
    for head, name, rest in re.findall(r"^define (?!internal)(.*) @(\w+)\((.*)", text, re.M):
        while re.search(r"\([^()]*\)", rest):  # the arguments of attributes
            rest = re.sub(r"\([^()]*\)", "", rest)
        parameters = filter(None, rest.split(")")[0].split(","))
        functions[name] = [head.split()[-1], *(text.split()[0] for text in parameters)]
    for name, target in re.findall(r"^@(\w+) = .* alias .* @(\w+)$", text, re.M):
        functions[name] = functions.get(target, [])
    return functions


def main() -> int:
    library, kinds, header, left_out = (Path(path).read_text() for path in sys.argv[1:])
    defined = defined_functions(library)
    typed = runtime_functions(kinds)
    wanted = set(typed) | set(re.findall(r"\b(omp[cx]?_\w+) *\(", header))
    patterns = re.findall(r"^(\S+) {2,}\S", re.sub(r"^#.*", "", left_out, flags=re.M), re.M)

    problems = []
    for name in sorted(wanted):
        is_left_out = any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)
        if name not in defined and not is_left_out:
            problems.append(f"{name} is missing, and has no reason")
        elif name in defined and is_left_out:
            problems.append(f"{name} is listed as left out, but is there")
        elif name in defined and name in typed and defined[name] != typed[name]:
            problems.append(f"{name} has the types {defined[name]}, not {typed[name]}")
    print(*problems, f"{len(wanted & set(defined))} of {len(wanted)} are defined", sep="\n")
    return 1 if problems else 0


sys.exit(main())
