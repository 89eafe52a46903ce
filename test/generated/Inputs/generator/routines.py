# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws uses of the omp_* routines whose results do not depend on the sizes of teams."""

from .kernel import Kernel, Lines, Place

SLOTS = 2048


def consistent(k: Kernel, place: Place) -> Lines:
    level = place.level
    conditions = [
        "omp_get_thread_num() >= 0 && omp_get_thread_num() < omp_get_num_threads()",
        "omp_get_team_num() >= 0 && omp_get_team_num() < omp_get_num_teams()",
        "omp_get_num_threads() <= omp_get_thread_limit()", "!omp_is_initial_device()",
        f"omp_get_level() == {level}", f"omp_get_active_level() <= {level}",
        f"omp_get_team_size({level}) == omp_get_num_threads()",
        f"omp_get_ancestor_thread_num({level}) == omp_get_thread_num()",
        "omp_in_parallel() == (omp_get_active_level() > 0)", "omp_get_max_threads() >= 1",
        "omp_get_num_threads() == 1 || omp_in_parallel()"]
    if level == 0:
        conditions += ["omp_get_num_threads() == 1 && omp_get_thread_num() == 0"] * 3
    return k.require(place, " && ".join(f"({c})" for c in k.random.sample(conditions, 2)))


def own_slot(k: Kernel, place: Place) -> Lines:
    """Each thread adds to a cell of its own, so two that have the same numbers lose an update."""
    k.tag("slot-of-a-thread")
    first, slot = k.allocate(SLOTS + 1), k.fresh("t")
    k.host_checks.append(f"add_up(out + {first}, {SLOTS + 1});")
    return [f"const long {slot} = (long)omp_get_thread_num() * omp_get_num_teams() + "
            "omp_get_team_num();",
            f"if ({slot} < {SLOTS}) out[{first} + {slot}] += {place.value};",
            f"else ADD(out[{first + SLOTS}], {place.value});"]


def draw_check(k: Kernel, place: Place) -> Lines:
    k.tag("routines")
    alone = place.level <= 1 and not place.in_task
    return (own_slot if alone and k.chance(0.4) else consistent)(k, place)
