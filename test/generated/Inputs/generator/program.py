# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Puts kernels together as the text of one program."""

import re
from pathlib import Path

from .kernel import Kernel, Lines


def indented(lines: Lines) -> Lines:
    result, depth = [], 0
    for line in lines:
        depth -= line.startswith("}")
        result.append(line if line.startswith("#") else "  " * depth + line)
        depth += line.endswith("{")
    return result


def definition(k: Kernel) -> Lines:
    constants = [f"{ctype} {name} = OPAQUE({ctype}, {text});" for ctype, name, text in k.scopes[0]]
    helpers = ["#pragma omp begin declare target", *k.helpers, "#pragma omp end declare target"]
    return [f"// {k.tag_list}", *(helpers if k.helpers else []), *k.host_helpers,
            f"static void {k.name}(unsigned *out, const unsigned *in, int cells) {{",
            *constants, *k.region, *k.host_checks, "}", ""]


def with_support(text: str) -> str:
    """Puts in front the parts of support.h that the text needs."""
    for part in reversed(Path(__file__).with_name("support.h").read_text().split("\n\n")):
        optional = re.match(r"// For ([\w ]+):", part)
        if not optional or re.search(rf"\b({optional[1].replace(' ', '|')})\b", text):
            text = f"{part.rstrip()}\n\n{text}"
    return text


def source(kernels: list[Kernel]) -> str:
    """The text stands alone, so that it can be cut down and sent as a bug report."""
    lines = [line for k in kernels for line in definition(k)]
    lines += ["int main(int argc, char **argv) {", "static const struct kernel kernels[] = {",
              *(f'{{"{k.name}", {k.name}, {max(k.cells, 1)}}},' for k in kernels), "};",
              f"return run_kernels(kernels, {len(kernels)}, argc, argv);", "}", ""]
    return with_support("\n".join(indented(lines)))
