# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws updates of variables that several threads share, and atomic operations on the output."""

from collections.abc import Callable

from .kernel import Frame, Kernel, Lines, Place, block, omp


def draw_guarded(k: Kernel, frame: Frame) -> Callable[[Place], Lines]:
    """For one team only: `critical` and locks need not exclude the threads of another."""
    x = k.fresh("s")
    kind = k.weighted([(3, "critical"), (3, "atomic"), (2 * (not frame.place.on_host), "lock")])
    ctype = k.pick("unsigned", "unsigned long long", "double")
    k.tag(kind, "team-variable")
    frame.share(x, f"{ctype} {x} = 1;")
    frame.after += k.record(frame.place, f"FOLD({x})")
    enter, leave = [omp(kind)], []
    if kind == "critical" and k.chance(0.5):
        enter = [omp(f"critical({k.name}_{x})", k.pick("", "hint(omp_sync_hint_contended)"))]
    elif kind == "lock":
        nest, lock = "nest_" * k.chance(0.3, "nest-lock"), k.fresh("lock")
        frame.before += [f"omp_{nest}lock_t {lock};", f"omp_init_{nest}lock(&{lock});"]
        frame.after.append(f"omp_destroy_{nest}lock(&{lock});")
        take = k.pick(f"omp_set_{nest}lock(&{lock});",
                      f"while (!omp_test_{nest}lock(&{lock})) {{}}")
        times = 2 if nest else 1
        enter, leave = [take] * times, [f"omp_unset_{nest}lock(&{lock});"] * times
    return lambda place: block(*enter, f"{x} += {place.value} % 1000;", *leave)


def atomic(k: Kernel, place: Place) -> Lines:
    """Naturally aligned words are atomic across the whole device."""
    bins = k.pick(1, 3, 16)
    cell, v = f"out[{k.allocate(bins)} + {place.value} % {bins}]", place.value
    kind = k.pick("update", "update", "capture", "compare", "write")
    k.tag("atomic", f"atomic-{kind}")
    order = k.pick("", "", "", "relaxed", "seq_cst" if kind != "write" else "release")
    if kind == "update":
        return [omp("atomic", order), f"{cell} {k.pick('+=', '+=', '-=', '^=', '|=')} {v};"]
    if kind == "compare":
        return [omp("atomic compare", order), f"if ({cell} < {v}) {{ {cell} = {v}; }}"]
    mine = k.fresh("t")
    if kind == "write":
        return [f"unsigned {mine};", omp("atomic write", order), f"{cell} = 7;",
                omp("atomic read"), f"{mine} = {cell};", *k.record(place, mine)]
    # The tickets differ from run to run, but their set does not.
    return [f"unsigned {mine};", omp("atomic capture", order), f"{mine} = {cell}++;",
            f"ADD(out[{k.allocate(1)}], {mine} * {mine});"]
