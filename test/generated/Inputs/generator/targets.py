# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws whole kernels, weighted toward the shapes that applications write."""

from collections.abc import Callable
from dataclasses import replace

from . import corners, tiles
from .directives import Directive
from .kernel import HOST, MOST_VISITS, Body, Frame, Kernel, Lines, Place, block
from .lanes import draw_lanes
from .loop_constructs import LoopConstruct
from .loops import trip_count
from .reductions import draw_reductions
from .statements import (DEEPEST, helper, inner_loop, note_region, parallel_loop, parallel_region,
                         sequential, store)


def target_loop(k: Kernel, name: str, trips: int, body: Body, reduce: float = 0.5) -> Lines:
    frame = Frame(HOST)
    lines = LoopConstruct(k, name, HOST, frame, trips).build(body, reduce)
    if name == "target teams loop":
        if "split-teams" in k.tags:
            k.tag("loop-apart-from-teams")
        elif "split-target" in k.tags:
            k.tag("teams-loop-apart-from-target")
        if "parallel-in-loop" in k.tags:
            k.tag("parallel-in-teams-loop")
    return frame.around(lines)


def flat_loop(k: Kernel) -> Lines:
    name = k.weighted([(16, "target teams distribute parallel for"), (3, "target teams loop"),
                       (3, "target teams distribute parallel for simd"),
                       (1, "target teams distribute simd"), (2, "target parallel for"),
                       (0.5, "target parallel for simd"), (0.5, "target parallel loop"),
                       (0.3, "target simd")])
    most = 6000 if "teams" in name and "distribute simd" not in name else 600
    return target_loop(k, name, trip_count(k, HOST, most),
                       k.pick(store, store, helper, sequential, sequential), 0.6)


def rows_and_lanes(k: Kernel) -> Lines:
    outer, inner = k.weighted([(6, ("target teams distribute parallel for", "simd")),
                               (1, ("target teams distribute parallel for", "loop")),
                               (3, ("target teams loop", "loop")),
                               (1, ("target teams loop", "simd")),
                               (2, ("target teams loop", "parallel for")),
                               (2, ("target teams distribute parallel for", "parallel for")),
                               (1, ("target teams distribute", "simd"))])
    k.tag("rows-and-lanes")

    def columns(k: Kernel, place: Place) -> Lines:
        if inner == "parallel for":
            note_region(k, place)
        elif k.chance(0.4):
            return draw_lanes(k, place, inner)
        implicit = outer == "target teams loop" and len(k.scopes) == 1  # not in a function
        return inner_loop(k, replace(place, depth=DEEPEST), inner, 200,
                          "bind(thread)" * (inner == "loop" and not implicit))

    return target_loop(k, outer, trip_count(k, HOST, k.pick(40, 300)),
                       among_side_effects(columns), 0.3)


def among_side_effects(middle: Body) -> Body:
    """What stands around an inner construct must happen once, however many lanes run that."""
    def effect(k: Kernel, place: Place) -> Lines:
        if k.chance(0.5):
            return []
        k.tag("side-effects-around")
        return k.pick(store, sequential)(k, replace(place, depth=DEEPEST - 1))

    def row(k: Kernel, place: Place) -> Lines:
        lines = effect(k, place)
        for _ in range(k.pick(1, 1, 1, 2)):
            lines += middle(k, place)
            lines += effect(k, place)
        return lines

    return lambda k, place: \
        k.call(place, lambda at: row(k, at)) if k.chance(0.15) else row(k, place)


def short_rows(k: Kernel) -> Lines:
    def entries(k: Kernel, place: Place) -> Lines:
        k.tag("short-inner-region", "inner-parallel")
        return inner_loop(k, replace(place, depth=DEEPEST), "parallel for", k.pick(8, 27, 40, 70))

    return target_loop(k, "target teams distribute", trip_count(k, HOST, k.pick(20, 70)),
                       among_side_effects(entries), 0.3)


def long_loop(k: Kernel) -> Lines:
    """Has enough iterations for many teams, and so does little in each."""
    k.tag("long-loop")
    name = k.pick(*["target teams distribute parallel for"] * 3, "target teams loop")
    return target_loop(k, name, k.between(MOST_VISITS, 70000), store, 0.8)


def row_for_each_team(k: Kernel) -> Lines:
    def row(k: Kernel, place: Place) -> Lines:
        return k.pick(parallel_loop, parallel_loop, parallel_region, sequential)(k, place)

    return target_loop(k, "target teams distribute", trip_count(k, HOST, 20), row, 0.35)


def teams_region(k: Kernel) -> Lines:
    """Every team runs the code between the loops, so that code adds up what the teams find."""
    frame = Frame(HOST)
    directive = Directive(k, "target teams", frame)
    inside, lines = Place(depth=1), []
    if k.chance(0.4, "teams-reduction"):
        inside = replace(inside, reductions=tuple(draw_reductions(k, frame)))
        for reduction in inside.reductions:
            directive.add("teams", f"reduction({reduction.clause})")
    for _ in range(k.pick(1, 2, 2)):
        name, most = k.pick(("distribute parallel for", 3000), ("distribute", 12),
                            ("distribute parallel for simd", 3000))
        own = Frame(inside)
        construct = LoopConstruct(k, name, inside, own, trip_count(k, inside, most))
        if name != "distribute" and k.chance(0.5, "reduction", "partial-sum-of-a-team"):
            x = k.fresh("r")
            ctype = k.pick("unsigned", *(["Counted", "Owner"] if k.cxx else []))
            construct.add(f"reduction(+ : {x})")
            if ctype == "unsigned":
                declaration, update, total = f"unsigned {x} = 0;", f"{x} += %s;", x
            else:
                k.tag("class-reduction", "counted-objects", *["owns-memory"] * (ctype == "Owner"))
                declaration, update, total = f"{ctype} {x};", f"{x}.add(%s, 0);", f"{x}.read()"
            own.before.append(declaration)
            construct.tail.append(update % construct.place.value)
            own.after.append(f"ADD(out[{k.allocate(1)}], {total});")
        lines += own.around(construct.build(sequential, reduce=0))
    return frame.around([*directive.pragmas(), *block(*lines)])


def one_team(k: Kernel) -> Lines:
    frame = Frame(HOST)
    directive = Directive(k, "target", frame)
    body = sequential(k, Place())
    return frame.around([*directive.pragmas(), *block(*body)])


def draw_kernel(seed: int, index: int) -> Kernel:
    k = Kernel(seed, index)
    shapes: list[tuple[float, Callable[[Kernel], Lines]]] = [
        (38, flat_loop), (1.5, long_loop), (15, rows_and_lanes), (9, short_rows),
        (10, row_for_each_team), (7, teams_region), (4, tiles.draw_tiles), (7, one_team),
        (6, lambda k: parallel_region(k, HOST, "target parallel")), (6, corners.draw_corner)]
    k.region = k.weighted(shapes)(k)
    if k.chance(0.15, "launched-twice"):
        k.region = ["for (int launch = 0; launch < 2; launch++) {", *k.region, "}"]
    if (k.tags & {"run-time-section", "section-of-several-rows"}
            and not any(tag.startswith("target-") and "parallel" in tag for tag in k.tags)):
        k.tag("such-a-section-in-a-generic-kernel")
    if "counted-objects" in k.tags:
        k.host_checks.append(f"out[{k.allocate(1)}] = objects_left();")
    return k
