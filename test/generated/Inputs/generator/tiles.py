# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws kernels that work in team arrays between barriers, as ports from CUDA do."""

from .directives import Directive
from .kernel import HOST, Frame, Kernel, Lines, block, omp


def each_cell(cells: int) -> str:
    return f"for (int c = omp_get_thread_num(); c < {cells}; c += omp_get_num_threads())"


def transpose(k: Kernel, frame: Frame, ctype: str, side: int) -> Lines:
    count, cells = k.between(1, 6), side * side
    first = k.allocate(count * cells)
    return [*Directive(k, "target teams", frame).pragmas(), *block(
        f"{ctype} tile[{side}][{side}];", omp("parallel"),
        f"for (int t = omp_get_team_num(); t < {k.number(count)}; t += omp_get_num_teams()) {{",
        each_cell(cells), f"tile[c / {side}][c % {side}] = in[t * {cells} + c] % 4096;",
        omp("barrier"), each_cell(cells),
        f"out[{first} + t * {cells} + c] += (unsigned)tile[c % {side}][c / {side}];",
        omp("barrier"), "}")]


def product(k: Kernel, frame: Frame, ctype: str, side: int) -> Lines:
    """Either right for any number of threads, or in need of one for each cell."""
    tiles, cells = k.between(1, 3 if side < 16 else 2), side * side
    size, count = tiles * side, k.number(tiles)
    directive = Directive(k, "target teams distribute", frame)
    directive.add("distribute", "collapse(2)")
    threads, check = "", []
    if k.chance(0.3, "thread-limit-is-met"):
        directive.clauses["teams"] = [f"thread_limit({cells})"]
        threads = k.pick("", f"num_threads({cells})")
        check = k.require(HOST, f"omp_get_num_threads() == {cells}")
    y, x = f"c / {side}", f"c % {side}"
    first = k.allocate(size * size)
    result = f"out[{first} + (row * {side} + {y}) * {size} + column * {side} + {x}]"
    step = [each_cell(cells) + " {",
            f"a[{y}][{x}] = in[(row * {side} + {y}) * {size} + t * {side} + {x}] % 16;",
            f"b[{y}][{x}] = in[(t * {side} + {y}) * {size} + column * {side} + {x}] >> 28;", "}",
            omp("barrier"), each_cell(cells) + " {", f"{ctype} sum = 0;",
            f"for (int j = 0; j < {side}; j++) sum += a[{y}][j] * b[j][{x}];",
            f"{result} += (unsigned)sum;", "}", omp("barrier")]
    if k.chance(0.3):
        pairs = [("unsigned *out", "out"), ("const unsigned *in", "in"),
                 *((f"{ctype} (*{array})[{side}]", array) for array in "ab"),
                 *((f"int {index}", index) for index in ("row", "column", "t"))]
        step = [k.function("void", pairs, step) + ";"]
    return [*directive.pragmas(), f"for (int row = 0; row < {count}; row++)",
            f"for (int column = 0; column < {count}; column++) {{",
            f"{ctype} a[{side}][{side}], b[{side}][{side}];", omp("parallel", threads),
            *block(*check, f"for (int t = 0; t < {count}; t++) {{", *step, "}"), "}"]


def tree(k: Kernel, frame: Frame, ctype: str, side: int) -> Lines:
    """A sum by halving, whose result the team's main thread reads."""
    count, cells = k.between(1, 9), side * side
    return [*Directive(k, "target teams distribute", frame).pragmas(),
            f"for (int t = 0; t < {k.number(count)}; t++) {{", f"{ctype} part[{cells}];",
            omp("parallel"), *block(
                each_cell(cells), f"part[c] = in[t * {cells} + c] % 256;",
                f"for (int half = {1 << (cells - 1).bit_length() - 1}; half; half /= 2) {{",
                omp("barrier"), each_cell(cells),
                f"if (c < half && c + half < {cells}) part[c] += part[c + half];", "}"),
            f"out[{k.allocate(count)} + t] += (unsigned)part[0];", "}"]


def draw_tiles(k: Kernel) -> Lines:
    k.tag("tiles", "team-array", "barrier")
    frame, shape = Frame(HOST), k.pick(transpose, product, product, tree)
    return frame.around(shape(k, frame, k.pick("unsigned", "float", "double"), k.pick(4, 7, 8, 16)))
