#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Checks the project's own conventions in the files that are named, from the root of the tree."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LICENCE = "SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception"
SOURCE_SUFFIXES = (".c", ".cpp", ".h", ".cu", ".cuh", ".def", ".ll", ".py", ".sh", ".cmake",
                   ".test", ".map", ".s", ".f90")
TEST_SUFFIXES = (".c", ".cpp", ".f90", ".ll", ".s", ".test")


def licence_faults(path: Path, text: str) -> Iterator[str]:
    is_source = path.suffix in SOURCE_SUFFIXES or path.name == "CMakeLists.txt" or text[:2] == "#!"
    if is_source and LICENCE not in "".join(text.splitlines()[:2]):
        yield f"{path}: does not begin with {LICENCE}"


def test_faults(path: Path, text: str) -> Iterator[str]:
    is_test = path.suffix in TEST_SUFFIXES and not {"Inputs", "include"} & set(path.parts)
    if is_test and not re.search(r"\bRUN:", text):
        yield f"{path}: has no RUN line, so it never runs. What tests use goes in Inputs/."
    for number, line in enumerate(text.splitlines(), 1):
        # LIT takes the rest of the line for the command, whatever a reflow has put there.
        if re.search(r"\bRUN:", re.sub(r"^\W*RUN:", "", line)):
            yield f"{path}:{number}: a RUN line must be a line of its own"
        if re.search(r"\bXFAIL:", line):
            yield f"{path}:{number}: XFAIL accepts any failure. Check for the symptom instead."


def workaround_faults(path: Path, text: str) -> Iterator[str]:
    labels = re.findall(r"^\W*(Fault|Compilers|Test): ", text, re.MULTILINE)
    if labels != ["Fault", "Compilers", "Test"] * (len(labels) // 3):
        yield f"{path}: each workaround names its Fault, Compilers and Test, in that order"
    if "workarounds" in path.parts and path.stem != "markers" and not labels:
        yield f"{path}: is among the workarounds, but names no Fault"
    for test in re.findall(r"^\W*Test: ([\w/.-]*\w)", text, re.MULTILINE):
        if not Path(test).exists():
            yield f"{path}: names the test {test}, which does not exist"


def faults(path: Path) -> Iterator[str]:
    text = path.read_text(errors="replace")
    yield from licence_faults(path, text)
    yield from workaround_faults(path, text) if path.suffix != ".md" else []
    if path.parts[0] == "test" and path.parts[1] != "harness":
        yield from test_faults(path, text)


def main() -> int:
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
