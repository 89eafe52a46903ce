#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Turns a page of the manual into a bash script that follows it and fails where it is wrong.

A `diff` block edits solver.c. In a `console` block, the lines under a command must appear in its
output, in order.
"""

import re
import shlex
import sys
from pathlib import Path


def edit(block):
    lines = block.splitlines()
    before = "\n".join(line[1:] for line in lines if line[0] != "+")
    after = "\n".join(line[1:] for line in lines if line[0] != "-")
    source = Path("solver.c").read_text()
    if source.count(before) != 1:
        sys.exit(f"solver.c does not have this once:\n{before}")
    Path("solver.c").write_text(source.replace(before, after))


def compare(expected):
    output = Path("output").read_text()
    rest = iter(output.splitlines())
    for line in expected.splitlines():
        pattern = ".*".join(map(re.escape, line.split("…")))
        if not any(re.fullmatch(pattern, each) for each in rest):
            sys.exit(f"expected: {line}\nin:\n{output}")


def script(page):
    def call(step, text):
        print(shlex.join([sys.executable, __file__, step, text]), "|| exit")

    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", Path(page).read_text(), re.M | re.S):
        if kind == "diff":
            call("edit", block)
        for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
            print(f"{{ {command}\n}} > output 2>&1")
            call("compare", expected)


{"edit": edit, "compare": compare, "script": script}[sys.argv[1]](sys.argv[2])
