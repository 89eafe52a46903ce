# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws the headers of a loop nest: trip counts, index types, steps and comparisons."""

import math
from dataclasses import dataclass

from .kernel import INPUTS, MOST_VISITS, Kernel, Lines, Place

# Weight, type, bits, whether it is signed.
INDEX_TYPES = [(12, "int", 32, True), (3, "long", 64, True), (2, "unsigned", 32, False),
               (3, "unsigned long long", 64, False), (1, "short", 16, True),
               (1, "unsigned short", 16, False), (1, "signed char", 8, True),
               (1, "unsigned char", 8, False)]


@dataclass
class Loop:
    ctype: str
    index: str
    control: str  # the header, less the type of the index
    trips: int
    ordinal: str


@dataclass
class Nest:
    loops: list[Loop]
    rectangular: bool = True
    declares_indices: bool = True

    @property
    def trips(self) -> int:
        """An upper bound, if the nest is not rectangular."""
        return math.prod(loop.trips for loop in self.loops)

    @property
    def has_last_iteration(self) -> bool:
        return self.rectangular and self.trips > 0

    @property
    def ordinal(self) -> str:
        text = self.loops[0].ordinal
        for loop in self.loops[1:]:
            text = f"({text} * {loop.trips} + {loop.ordinal})"
        return text

    def around(self, body: Lines) -> Lines:
        headers = [f"for ({loop.ctype + ' ' if self.declares_indices else ''}{loop.control})"
                   for loop in self.loops]
        return [*headers[:-1], headers[-1] + " {", *body, "}"]


def trip_count(k: Kernel, place: Place, most: int = MOST_VISITS) -> int:
    most = max(1, min(most, MOST_VISITS // place.visits))
    if k.chance(0.04):
        return 0
    edge = k.pick(1, 2, 32, 64, 128, 256, 1024) + k.pick(-1, 0, 0, 1)
    trips = k.weighted([(2, k.between(1, 30)), (2, edge), (2, k.between(30, 400)),
                        (4, k.between(most // 4, most))])
    return trips if 0 < trips <= most else k.between(1, most)


def counting_loop(k: Kernel, trips: int, ctype: str = "int") -> Loop:
    i = k.fresh("i")
    return Loop(ctype, i, f"{i} = 0; {i} < {k.number(trips, ctype)}; {i}++", trips, f"(int){i}")


def any_loop(k: Kernel, trips: int) -> Loop:
    """Neither the index nor the distance between the bounds ever overflows."""
    stride = k.pick(1, 1, 1, 2, 3, 7)
    span = (trips + 2) * stride
    _, ctype, bits, signed = k.weighted(
        [(row[0], row) for row in INDEX_TYPES if span + stride < 2 ** (row[2] - 1)])
    pointer = span < INPUTS and k.chance(0.05)
    k.tag("index-pointer" if pointer else "index-" + ctype.replace(" ", "-"))
    if not pointer and k.chance(0.55):
        return counting_loop(k, trips, ctype)

    least = -2 ** (bits - 1) + 1 if signed else 0
    highest = 2 ** (bits - signed) - 1 - span
    low = stride + (0 if pointer else min(highest, k.pick(0, 0, 5, -span // 2 if signed else 1)))
    if not pointer and k.chance(0.2, "extreme-bounds"):
        low = stride + k.pick(least, highest, highest // 2)
    sign = -1 if k.chance(0.4, "negative-step") else 1
    first = low if sign > 0 else low + trips * stride
    comparison = k.pick("<", "<=", "!=" if stride == 1 else "<")
    # The bound may lie anywhere between the last iteration and the one that does not run.
    bound = first + sign * (trips * stride - (comparison == "<=") - k.between(0, stride - 1))
    if sign < 0:
        comparison = comparison.replace("<", ">")

    def value(number: int) -> str:
        if pointer:
            return f"(in + {k.number(number)})"
        return k.number(f"({ctype}){number}{'LL' if signed else 'ULL'}", ctype)

    i, start = k.fresh("i"), value(first)
    step = f"{i}{'++' if sign > 0 else '--'}"
    if stride > 1:
        k.tag("stride")
        operator, amount = "+" if sign > 0 else "-", k.number(stride)
        step = k.pick(*[f"{i} {operator}= {amount}"] * 3, f"{i} = {i} {operator} {amount}")
    distance = f"{i} - {start}" if sign > 0 else f"{start} - {i}"
    return Loop("const unsigned *" if pointer else ctype, i,
                f"{i} = {start}; {i} {comparison} {value(bound)}; {step}", trips,
                f"(int)(({distance}) / {stride})")


def ragged_loop(k: Kernel, place: Place, most: int) -> Loop:
    """Like a row of a sparse matrix: its bounds differ from one visit to the next."""
    k.tag("ragged")
    ctype, i = k.pick("int", "int", "long", "unsigned", "size_t"), k.fresh("i")
    start = k.pick("0", f"({ctype})({place.value} % 1000)")
    end = f"{start} + ({ctype})({place.value} / 8 % {most + 1})"
    return Loop(ctype, i, f"{i} = {start}; {i} < {end}; {i}++", most, f"(int)({i} - {start})")


def leaning_loop(k: Kernel, outer: Loop) -> Loop:
    """Its bounds depend on `outer`, which counts from 0. Its index stays below its `trips`."""
    j, i, n = k.fresh("i"), outer.index, outer.trips
    size = k.number(n, outer.ctype)
    shapes = [(f"{j} = 0; {j} <= {i}; {j}++", n), (f"{j} = 0; {j} < {i}; {j}++", n),
              (f"{j} = {i}; {j} < {size}; {j}++", n), (f"{j} = {i} + 1; {j} < {size}; {j}++", n),
              (f"{j} = 0; {j} < {size} - {i}; {j}++", n),
              (f"{j} = {i}; {j} < {i} + 3; {j}++", n + 2),
              (f"{j} = {i}; {j} <= 2 * {i}; {j}++", 2 * n), (f"{j} = {i}; {j} > 0; {j}--", n)]
    return Loop(outer.ctype, j, *k.pick(*shapes), f"(int){j}")


def non_rectangular(k: Kernel, trips: int, depth: int) -> Nest:
    third = k.between(1, 4) if depth == 3 else 1
    rows = counting_loop(k, math.isqrt(trips // third // 2), k.pick("int", "int", "long"))
    loops = [rows, leaning_loop(k, rows)]
    if depth == 3:
        loops.insert(k.between(0, 2), any_loop(k, third))
    return Nest(loops, rectangular=False)


def draw_nest(k: Kernel, place: Place, trips: int) -> Nest:
    """Has at most `trips` iterations."""
    if trips == 0:
        k.tag("empty-loop")
    if place.visits > 1 and k.chance(0.25):
        return Nest([ragged_loop(k, place, trips)], rectangular=False)
    if not k.chance(0.3 if place.on_host else 0.15, "collapse"):
        return Nest([any_loop(k, trips)])
    depth = k.pick(2, 2, 2, 3, 3)
    k.tag(f"collapse-{depth}")
    if trips >= 32 and k.chance(0.25, "non-rectangular"):
        return non_rectangular(k, trips, depth)
    counts = []
    for _ in range(depth - 1):
        counts.append(k.between(1, max(2, math.isqrt(trips)) if trips != 1 else 1))
        trips //= counts[-1]
    counts.append(trips)
    k.random.shuffle(counts)
    return Nest([any_loop(k, count) for count in counts])
