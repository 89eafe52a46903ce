# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws kernels that lean on a promise of OpenMP which a fast runtime is tempted to break."""

from .directives import Directive
from .kernel import HOST, Frame, Kernel, Lines, Place, block, omp
from .loops import Nest, any_loop


def each(k: Kernel, trips: int) -> tuple[Nest, Lines, Place]:
    nest = Nest([any_loop(k, trips)])
    return (nest, *k.visit(Place(), trips, nest.ordinal))


def variable_of_a_lone_region(k: Kernel, frame: Frame) -> Lines:
    """A private variable of `target` or `teams` is shared by the threads of a region in it."""
    k.tag("variable-of-a-lone-region")
    directive = Directive(k, k.pick("target", "target teams"), frame)
    frame.before.append("unsigned message = 0;")
    directive.add(directive.leaves[-1], f"{k.pick('private', 'firstprivate')}(message)")
    return [*directive.pragmas(), *Directive(k, "parallel", None).pragmas(),
            *block(omp("single"), "message = in[3];", *k.require(HOST, "message == in[3]"))]


def lastprivate_of_distribute(k: Kernel, frame: Frame) -> Lines:
    k.tag("lastprivate-of-distribute-in-parallel")
    directive = Directive(k, "target teams distribute", frame)
    directive.add("distribute", "lastprivate(last)")
    frame.share("last", "unsigned last = 0;")
    frame.after += k.record(HOST, "last")
    rows, row_head, row = each(k, k.between(1, 9))
    nest, head, place = each(k, k.between(1, 100))
    return [*directive.pragmas(), *rows.around([
        *row_head, omp("parallel for lastprivate(last)"),
        *nest.around([*head, f"last = {row.value} + {place.value};"])])]


def teams_variable(k: Kernel, frame: Frame) -> Lines:
    """A team's copy of a reduction variable is one object, which any of its threads may update."""
    directive = Directive(k, "target teams", frame)
    ctype = k.pick("int", "double", "long")
    directive.add("teams", "reduction(+ : found)")
    frame.share("found", f"{ctype} found = 0;")
    frame.after += k.record(HOST, "FOLD(found)")
    nest, head, place = each(k, k.between(1, 900))
    if k.chance(0.5, "teams-reduction-one-writer"):
        pragma = omp("distribute parallel for reduction(+ : mine)")
        body = ["mine += 1;", f"if ({place.key} == {k.between(0, nest.trips - 1)}) found = 1;"]
        directive.add("teams", "firstprivate(mine)")
        frame.before.append(f"{ctype} mine = 0;")
    else:
        k.tag("teams-reduction-is-shared")
        pragma, body = omp("distribute parallel for"), [omp("atomic"), "found += 1;"]
    return [*directive.pragmas(), pragma, *nest.around([*head, *body])]


def chunks_in_turn(k: Kernel, frame: Frame) -> Lines:
    """Each chunk is a region that ends in a barrier, so each may update every cell of its team."""
    k.tag("chunks-do-not-overlap")
    size = k.pick(64, 128, 256)
    first = k.allocate(size)
    nest, head, place = each(k, size * k.between(2, 6))
    return [omp("target teams distribute parallel for num_teams(1)",
                f"thread_limit({k.number(size)}) dist_schedule(static, {size})",
                "map(to : in[0:INPUTS]) map(out[0:cells])"),
            *nest.around([
                *head, f"volatile unsigned *cell = &out[{first} + ({place.key} + "
                f"{place.key} / {size} * {size // 2}) % {size}];", "const unsigned old = *cell;",
                f"for (volatile int wait = {place.key} % {size} < {size // 2} ? 100 : 0; wait;)",
                "wait = wait - 1;", f"*cell = old * 3 + {place.value};"])]


def loop_under_a_lock(k: Kernel, frame: Frame) -> Lines:
    """A worksharing loop has no barrier at its start, so a thread may be late for it."""
    k.tag("loop-has-no-entry-barrier", "lock")
    directive = Directive(k, "target", frame)
    nest, head, place = each(k, k.between(1, 100))
    schedule = k.pick("static", "dynamic", "guided", "dynamic, 3", "runtime")
    return [*directive.pragmas(), *block(
        "omp_lock_t lock;", "omp_init_lock(&lock);", omp("parallel"), *block(
            "const int me = omp_get_thread_num();", "if (me == 0) omp_set_lock(&lock);",
            omp("barrier"), "if (me == 1) omp_set_lock(&lock), omp_unset_lock(&lock);",
            omp(f"for schedule({schedule}) nowait"),
            *nest.around([*head, *k.record(place, place.value)]),
            "if (me == 0) omp_unset_lock(&lock);"), "omp_destroy_lock(&lock);")]


def reduction_on_a_global(k: Kernel, frame: Frame) -> Lines:
    k.tag("task", "task-reduction-on-a-global")
    total = f"{k.name}_total"
    k.helpers.append(f"static unsigned {total};")
    nest, head, place = each(k, k.between(2, 60))
    add = k.call(place, lambda at: [omp(f"task in_reduction(+ : {total})"),
                                    f"{total} += {at.value};"])
    return [*Directive(k, "target parallel", frame).pragmas(), *block(
        omp(f"for reduction(task, + : {total})"), *nest.around([*head, *add]),
        omp("single"), *k.record(HOST, total))]


def host_function_pointer(k: Kernel, frame: Frame) -> Lines:
    k.tag("host-function-pointer")
    names = [f"{k.name}_times{factor}" for factor in (3, 5)]
    for name in names:
        k.host_helpers += [f"unsigned {name}(unsigned x) {{ return x * {name[-1]}; }}",
                           omp(f"declare target to({name}) indirect")]
    frame.share("table", f"unsigned (*table[2])(unsigned) = {{{', '.join(names)}}};")
    nest, head, place = each(k, k.between(1, 300))
    return [*Directive(k, "target teams distribute parallel for", frame).pragmas(),
            *nest.around([*head, *k.record(place, f"table[{place.value} & 1]({place.value})")])]


def deferred_array(k: Kernel, frame: Frame) -> Lines:
    """A deferred region sees the values that its firstprivate array had at the construct."""
    k.tag("firstprivate-array-with-nowait")
    frame.before.append("unsigned values[2] = {in[0], in[1]};")
    return [omp("target nowait firstprivate(values) map(out[0:cells])"),
            *k.record(HOST, "values[1]"), "values[1] = 0;", omp("taskwait")]


def draw_corner(k: Kernel) -> Lines:
    frame = Frame(HOST)
    corner = k.pick(variable_of_a_lone_region, lastprivate_of_distribute, teams_variable,
                    teams_variable, chunks_in_turn, loop_under_a_lock, reduction_on_a_global,
                    host_function_pointer, deferred_array)
    return frame.around(corner(k, frame))
