# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws inner `simd` and `loop` constructs whose data flows into and out of the code around them.

Each goes wrong if the lanes that share such a loop do not also share the thread's memory, or do not
wait for each other.
"""

from .kernel import Kernel, Lines, Place, omp
from .loops import Nest, any_loop, trip_count


def sweep(k: Kernel, place: Place, trips: int) -> tuple[Nest, Lines, Place]:
    nest = Nest([any_loop(k, trips)])
    return (nest, *k.visit(place, trips, nest.ordinal))


def pragma(name: str, *clauses: str) -> str:
    return omp(name, "bind(thread)" * (name == "loop"), *clauses)


def through_a_row(k: Kernel, place: Place, name: str) -> Lines:
    """One loop writes a row, and the thread and a second loop read it in another order."""
    trips, row, lines = max(1, trip_count(k, place, 70)), k.fresh("a"), []
    if k.chance(0.5, "lanes-share-a-local-array"):
        lines.append(f"unsigned {row}[{trips}];")
    else:
        k.tag("lanes-share-a-row")
        first = k.allocate(place.visits * trips)
        lines.append(f"unsigned *{row} = &out[{first} + {place.key} * {trips}];")
    nest, head, at = sweep(k, place, trips)
    lines += [pragma(name), *nest.around([*head, f"{row}[{nest.ordinal}] = {at.value};"]),
              f"{row}[{place.value} % {trips}] += {row}[{trips - 1}];"]
    nest, head, at = sweep(k, place, trips)
    return [*lines, pragma(name),
            *nest.around([*head, *k.record(at, f"{row}[{trips - 1} - {nest.ordinal}]")])]


def normalize(k: Kernel, place: Place, name: str) -> Lines:
    """The second loop needs the first one's result, and a value that the thread replaces."""
    k.tag("lanes-use-a-reduction", "reduction", f"{name}-reduction")
    trips, total, old, cell = trip_count(k, place, 200), k.fresh("r"), k.fresh("t"), k.cell(place)
    nest, head, at = sweep(k, place, trips)
    lines = [f"const unsigned {old} = {cell}++;",
             f"{k.pick('unsigned', 'double', 'float', 'long')} {total} = {old};",
             pragma(name, f"reduction(+ : {total})"),
             *nest.around([*head, f"{total} += {at.value} % 64;"])]
    nest, head, at = sweep(k, place, trips)
    return [*lines, f"if ((unsigned){total} % 4) {{", pragma(name),
            *nest.around([*head, *k.record(at, f"(unsigned){total} + {old} + {cell}")]), "}"]


def recurrence(k: Kernel, place: Place, _: str) -> Lines:
    """An iteration needs the one that lies `safelen` before it."""
    k.tag("safelen-matters")
    trips, distance, i = max(1, trip_count(k, place, 200)), k.pick(1, 2, 4, 8, 32), k.fresh("i")
    at = f"out[{k.allocate(place.visits * trips)} + {place.key} * {trips} + {i}"
    return [omp(f"simd safelen({distance})"),
            f"for (int {i} = {distance}; {i} < {k.number(trips)}; {i}++) {{",
            f"{at}] = {at} - {distance}] * 3 + {place.value} + {i};", "}"]


def gather(k: Kernel, place: Place, _: str) -> Lines:
    """An iteration reads, by way of an index, what a later one writes."""
    k.tag("gather-in-place")
    trips, row, i = max(1, trip_count(k, place, 200)), k.fresh("a"), k.fresh("i")
    first = k.allocate(place.visits * (trips + 3))
    loop = f"for (int {i} = 0; {i} < {k.number(trips)}; {i}++)"
    return [f"unsigned *{row} = &out[{first} + {place.key} * {trips + 3}];",
            omp("simd"), f"{loop} {row}[{i}] = {place.value} + {i} * 7;", omp("simd"),
            f"{loop} {row}[{i}] = {row}[{i} + {row}[{i}] % 4] * 3 + 1;"]


def in_order(k: Kernel, place: Place, _: str) -> Lines:
    k.tag("ordered-simd")
    x = k.fresh("x")
    nest, head, at = sweep(k, place, trip_count(k, place, 100))
    return [f"unsigned {x} = 1;", omp("simd"),
            *nest.around([*head, omp("ordered simd"), f"{x} = {x} * 31 + {at.value};"]),
            *k.record(place, x)]


def same_thread(k: Kernel, place: Place, _: str) -> Lines:
    """All iterations of a simd loop belong to the thread that meets it."""
    k.tag("routines", "routines-in-simd")
    me = k.fresh("t")
    nest, head, at = sweep(k, place, trip_count(k, place, 100))
    return [f"const int {me} = omp_get_thread_num();", omp("simd"),
            *nest.around([*head, *k.require(at, f"omp_get_thread_num() == {me}")])]


def draw_lanes(k: Kernel, place: Place, name: str = "simd") -> Lines:
    free = place.unrestricted
    shape = k.weighted([(3, through_a_row), (3, normalize), (1.5, recurrence), (2, gather),
                        (0.5 * free, in_order), (free, same_thread)])
    return shape(k, place, name)
