# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws the code that one thread runs, and the parallel regions in it, each within the other."""

from collections.abc import Callable
from dataclasses import replace

from . import lanes, routines, teamwork
from .directives import Directive
from .kernel import MOST_VISITS, Frame, Kernel, Lines, Place, block, omp
from .loop_constructs import LoopConstruct
from .loops import Nest, any_loop, trip_count
from .sharing import atomic
from .tasks import draw_tasks

DEEPEST = 4


def store(k: Kernel, place: Place) -> Lines:
    if k.chance(0.25):  # lanes that run one iteration in step would hide each other's plain stores
        return [f"ADD({k.cell(place)}, {place.value});"]
    return k.record(place, k.pick(place.value, f"{place.value} * 3 + in[{place.value} % INPUTS]",
                                  f"(unsigned)({place.value} % 4096 * 0.5 + 2)"))


def local_array(k: Kernel, place: Place) -> Lines:
    a, length = k.fresh("a"), k.pick(2, 5, 9)
    k.tag("local-array")
    declaration, release = f"unsigned {a}[{length}];", []
    if place.unrestricted and place.visits <= 300 and k.chance(0.3, "heap"):
        allocate, free = k.pick(
            (f"malloc({4 * length})", f"free({a});"),
            (f"omp_alloc({4 * length}, omp_default_mem_alloc)",
             f"omp_free({a}, omp_default_mem_alloc);"))
        declaration, release = f"unsigned *{a} = (unsigned *){allocate};", [free]
    return [declaration, f"for (int j = 0; j < {length}; j++) {a}[j] = {place.value} >> j;",
            *k.record(place, f"{a}[{place.value} % {length}]"), *release]


def helper(k: Kernel, place: Place) -> Lines:
    return k.call(place, lambda inner: sequential(k, inner))


def branch(k: Kernel, place: Place) -> Lines:
    k.tag("branch")
    return [f"if ({place.value} & {k.pick(1, 6)}) {{", *sequential(k, place.deeper()), "} else {",
            *store(k, place), "}"]


def serial_loop(k: Kernel, place: Place) -> Lines:
    k.tag("serial-loop")
    nest = Nest([any_loop(k, trip_count(k, place, 4))])
    head, inner = k.visit(place, nest.trips, nest.ordinal)
    transform = []
    if place.unrestricted and k.chance(0.15, "loop-transformation"):
        transform = [omp(k.pick("unroll", "unroll partial(2)", "tile sizes(3)"))]
    return [*transform, *nest.around([*head, *sequential(k, inner)])]


def inner_loop(k: Kernel, place: Place, name: str, most: int, bind: str = "") -> Lines:
    frame = Frame(place)
    construct = LoopConstruct(k, name, place, frame, trip_count(k, place, most))
    construct.add(bind)
    return frame.around(construct.build(sequential))


def vector_loop(k: Kernel, place: Place) -> Lines:
    name, bind = k.pick(("simd", ""), ("simd", ""), ("loop", "bind(thread)"))
    return inner_loop(k, place, name, 200, bind)


def note_region(k: Kernel, place: Place) -> None:
    k.tag("nested-parallel" if place.in_parallel else "inner-parallel")
    if place.concurrent:
        k.tag("parallel-in-loop")


def parallel_loop(k: Kernel, place: Place) -> Lines:
    note_region(k, place)
    name = k.weighted([(8, "parallel for"), (2, "parallel for simd"),
                       (1 * (not place.concurrent), "parallel loop")])
    return inner_loop(k, place, name, 12 if place.in_parallel else k.pick(30, 700))


def parallel_and_more(k: Kernel, place: Place) -> Lines:
    """The combined constructs that are not loops."""
    note_region(k, place)
    name = k.pick("parallel sections", "parallel masked", "parallel master")
    directive, inside = Directive(k, name, None), place.apart().forked()
    directive.lines = [directive.leaves]
    parts = [block(*sequential(k, inside)) for _ in range(2 if "sections" in name else 1)]
    return [*directive.pragmas(), *block(*parts[0], *[omp("section")] * (len(parts) - 1),
                                         *(line for part in parts[1:] for line in part))]


def taskloop(k: Kernel, place: Place) -> Lines:
    k.tag("task")
    return inner_loop(k, place.task(), k.pick("taskloop", "taskloop", "taskloop simd"), 40)


def scan(k: Kernel, place: Place) -> Lines:
    name = k.pick("simd", "parallel for")
    k.tag("inscan", "inscan-" + name.replace(" ", "-"))
    nest, x = Nest([any_loop(k, trip_count(k, place, 300))]), k.fresh("r")
    # Neither phase may use a variable that the other declares.
    key = f"({place.key} * {nest.trips} + {nest.ordinal})"
    inner = replace(place, key=key, visits=place.visits * max(nest.trips, 1))
    update, use = [f"{x} += in[{key} % INPUTS];"], k.record(inner, x)
    body = k.pick([*update, omp(f"scan inclusive({x})"), *use],
                  [*use, omp(f"scan exclusive({x})"), *update])
    return [f"unsigned {x} = {k.pick(0, 5)};", omp(name, f"reduction(inscan, + : {x})"),
            *nest.around(body), *k.record(place, x)]


def parallel_region(k: Kernel, place: Place, name: str = "parallel") -> Lines:
    if not place.on_host:
        note_region(k, place)
    frame = Frame(place)
    directive = Directive(k, name, frame)
    inside = replace(place.deeper().forked(), on_host=False, reductions=())
    body = teamwork.Team(k, inside, frame, sequential).statements(directive)
    if directive.promises and k.chance(0.5, "routines"):
        body += k.require(inside, " && ".join(directive.promises))
    return frame.around([*directive.pragmas(), *block(*body)])


def sequential(k: Kernel, place: Place) -> Lines:
    """Nesting grows rarer with depth and with the number of visits."""
    room = (place.depth < DEEPEST) * 0.55 ** place.depth
    loops = room * (place.visits * 3 <= MOST_VISITS)
    free = place.unrestricted
    forks = loops * (not place.in_simd) * (place.visits <= (300 if place.in_parallel else 40))
    forks *= 0.6 if place.in_parallel else 9
    tasks = loops * free * (place.visits <= 300)
    choices: list[tuple[float, Callable[[Kernel, Place], Lines]]] = [
        (4, store), (0.4, local_array), (0.6 * (not place.concurrent), atomic),
        (0.9 * free, routines.draw_check), (0.7 * loops * free, lanes.draw_lanes),
        (1.5 * room, helper), (0.6 * room, branch), (0.8 * loops, serial_loop),
        (2.5 * loops * (not place.in_simd), vector_loop), (1.5 * forks, parallel_loop),
        (forks * free, parallel_region), (0.06 * forks * free, scan), (0.5 * tasks, taskloop),
        (0.15 * forks * free, parallel_and_more),
        (tasks, lambda k, place: draw_tasks(k, place, sequential)),
        (free * bool(place.guarded), lambda k, place: k.pick(*place.guarded)(place)),
    ]
    lines: Lines = []
    for _ in range(k.pick(1, 1, 2) if place.depth < 2 else 1):
        lines += k.weighted(choices)(k, place)
    return lines
