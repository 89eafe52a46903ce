# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws groups of tasks. Each group has ended when its code ends."""

from .kernel import Body, Frame, Kernel, Lines, Place, block, omp
from .reductions import draw_reductions


def independent(k: Kernel, place: Place, body: Body) -> Lines:
    clause = k.pick("", "", "untied", "mergeable", "priority(2)", f"if({k.number(k.pick(0, 1))})",
                    f"final({k.number(k.pick(0, 1))})")
    task = [omp("task", clause), *block(*body(k, place.task()))]
    if k.chance(0.5, "taskgroup"):
        return [omp("taskgroup"), *block(*task)]
    return [*task, *[omp("taskyield")] * k.chance(0.2), omp("taskwait")]


def chain(k: Kernel, place: Place, _: Body) -> Lines:
    k.tag("task-depend")
    x, y, i = k.fresh("d"), k.fresh("d"), k.fresh("i")
    lines = [f"unsigned {x} = {place.value}, {y} = 0;"]
    if k.chance(0.25, "task-detach"):
        event = k.fresh("event")
        lines += [f"omp_event_handle_t {event} = (omp_event_handle_t)0;",
                  omp(f"task shared({x}) depend(out : {x}) detach({event})"), f"{x} ^= 5;",
                  f"omp_fulfill_event({event});"]
    dependence, destroy = f"inout : {x}", []
    if k.chance(0.2, "depobj"):
        handle = k.fresh("handle")
        lines += [f"omp_depend_t {handle};", omp(f"depobj({handle}) depend({dependence})")]
        dependence, destroy = f"depobj : {handle}", [omp(f"depobj({handle}) destroy")]
    return [*lines, f"for (int {i} = 0; {i} < {k.number(k.between(1, 4))}; {i}++) {{",
            omp(f"task shared({x}) firstprivate({i}) depend({dependence})"),
            f"{x} = {x} * 31 + {i};",
            omp(f"task shared({x}, {y}) depend(in : {x})",
                f"depend({k.pick('inout', 'mutexinoutset')} : {y})"), f"{y} += {x};", "}",
            omp("taskwait"), *destroy, *k.record(place, x, y)]


def reducing(k: Kernel, place: Place, _: Body) -> Lines:
    frame, i, count = Frame(place), k.fresh("i"), k.between(1, 5)
    reductions = draw_reductions(k, frame)
    k.tag("taskgroup", "task-reduction")
    if "section-of-several-rows" in k.tags:
        k.tag("task-reduction-of-several-rows")
    head, inner = k.visit(place, count, i)
    return frame.around([
        omp("taskgroup", *(f"task_reduction({r.clause})" for r in reductions)),
        f"for (int {i} = 0; {i} < {count}; {i}++) {{", *head,
        omp("task", *(f"in_reduction({r.clause})" for r in reductions)),
        *block(*(r.update(inner) for r in reductions)), "}"])


def draw_tasks(k: Kernel, place: Place, body: Body) -> Lines:
    k.tag("task")
    return k.pick(independent, independent, chain, reducing)(k, place, body)
