# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws the code that all threads of a parallel region run together."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from .directives import Directive
from .kernel import Frame, Kernel, Lines, Place, block, omp
from .loop_constructs import LoopConstruct
from .loops import Nest, any_loop, trip_count
from .reductions import draw_reductions


@dataclass
class Team:
    """`frame` declares what the threads share. In a helper function there is none."""

    k: Kernel
    place: Place
    frame: Frame | None
    sequential: Callable[[Kernel, Place], Lines]

    def statements(self, directive: Directive | None = None) -> Lines:
        k, lines = self.k, []
        if directive and self.frame and k.chance(0.2, "region-reduction"):
            reductions = draw_reductions(k, self.frame)
            for reduction in reductions:
                directive.add("parallel", f"reduction({reduction.clause})")
            lines += self.by_hand(lambda at: [reduction.update(at) for reduction in reductions])
        choices: list[tuple[float, Callable[[], Lines]]] = [
            (6, self.worksharing_loop), (1.5, self.single), (1, self.copyprivate), (1, self.masked),
            (1.2, self.sections), (1.5 * (self.place.depth < 4), self.orphaned),
            (0.6, lambda: self.by_hand(lambda at: self.sequential(k, at))), (1, self.static_pair),
            (0.4, self.doacross), (0.4, self.levels)]
        if self.frame:
            choices += [(2, self.exchange), (1, self.head_count), (0.6, self.orphaned_reduction),
                        (0.2, self.search), (0.25, self.task_modifier)]
        for _ in range(k.pick(1, 2, 2, 3) if self.place.depth < 3 else 1):
            lines += k.weighted(choices)()
        return lines

    def trips(self, most: int = 400) -> int:
        return trip_count(self.k, self.place, most if self.place.visits <= 40 else 8)

    def shared(self, ctype: str, rest: str, result: bool = False) -> str:
        assert self.frame
        name = self.k.fresh("s")
        self.k.tag("team-variable")
        self.frame.share(name, f"{ctype} {name}{rest};")
        if result:
            self.frame.after += self.k.record(self.frame.place, f"FOLD({name})")
        return name

    def each(self, trips: int, body: Callable[[str, Place], Lines]) -> Lines:
        nest = Nest([any_loop(self.k, trips)])
        head, inner = self.k.visit(self.place, trips, nest.ordinal)
        return nest.around([*head, *body(nest.ordinal, inner)])

    def by_hand(self, body: Callable[[Place], Lines]) -> Lines:
        k, trips = self.k, self.trips()
        k.tag("loop-by-hand")
        i = k.fresh("i")
        head, inner = k.visit(self.place, trips, i)
        return [f"for (int {i} = omp_get_thread_num(); {i} < {k.number(trips)};"
                f" {i} += omp_get_num_threads()) {{", *head, *body(inner), "}"]

    def worksharing_loop(self) -> Lines:
        name = self.k.weighted([(8, "for"), (2, "for simd"), (1, "loop")])
        construct = LoopConstruct(self.k, name, self.place, self.frame, self.trips())
        if name == "loop" and (not self.frame or self.k.chance(0.5)):
            construct.add("bind(parallel)")
        return construct.build(self.sequential)

    def alone(self) -> Lines:
        return block(*self.sequential(self.k, self.place.deeper()))

    def single(self) -> Lines:
        self.k.tag("single")
        return [omp("single", self.k.pick("", "nowait")), *self.alone()]

    def masked(self) -> Lines:
        self.k.tag("masked")
        return [omp(self.k.pick("masked", "master", "masked filter(omp_get_num_threads() - 1)")),
                *self.alone()]

    def copyprivate(self) -> Lines:
        k, x = self.k, self.k.fresh("c")
        k.tag("single", "copyprivate")
        declared, item = k.pick((f"{x} = 0", x), (f"{x}[5] = {{0}}", f"{x}[4]"))
        value = f"{self.place.value} % 100"
        return [f"{k.pick('unsigned', 'double', 'unsigned char')} {declared};",
                omp(f"single copyprivate({x})"), f"{item} = {value};",
                *k.require(self.place, f"{item} == {value}")]

    def sections(self) -> Lines:
        k, clauses = self.k, []
        k.tag("sections")
        bodies = [self.alone() for _ in range(k.between(1, 3))]
        if self.frame and k.chance(0.4, "lastprivate"):
            x = self.shared("unsigned", " = 0", result=True)
            clauses.append(f"lastprivate({x})")
            for number, body in enumerate(bodies):
                body.insert(1, f"{x} = {self.place.value} + {number};")
        if self.frame and k.chance(0.3):
            for reduction in draw_reductions(k, self.frame):
                clauses.append(f"reduction({reduction.clause})")
                for body in bodies:
                    body.insert(1, reduction.update(self.place))
        return [omp("sections", *clauses, k.pick("", "nowait")),
                *block(*(line for body in bodies for line in [omp("section"), *body]))]

    def orphaned(self) -> Lines:
        self.k.tag("orphaned")
        return self.k.call(self.place, lambda at: replace(self, place=at, frame=None).statements())

    def orphaned_reduction(self) -> Lines:
        self.k.tag("orphaned", "reduction", "section-reduction")
        ctype = self.k.pick("long", "double")
        x = self.shared(ctype, " = 2", result=True)

        def body(place: Place) -> Lines:
            return [omp("for reduction(+ : sum[0:1])"), *replace(self, place=place).each(
                self.trips(), lambda _, at: [f"sum[0] += {at.value} % 100;"])]

        return self.k.call(self.place, body, [(f"{ctype} *sum", f"&{x}")])

    def exchange(self) -> Lines:
        """Threads read what others wrote to a team array before a barrier."""
        k, trips = self.k, max(1, self.trips(300))
        k.tag("team-array", "barrier")
        a = self.shared(k.pick("unsigned", "double", "unsigned short"), f"[{trips}]")
        explicit = k.chance(0.5)
        lines = [omp("for", "nowait" * explicit),
                 *self.each(trips, lambda i, at: [f"{a}[{i}] = {at.value};"]),
                 *[omp("barrier")] * explicit, omp("for"),
                 *self.each(trips, lambda i, at: k.record(at, f"FOLD({a}[{trips - 1} - {i}])"))]
        if k.chance(0.4, "serial-loop"):
            return [f"for (int round = 0; round < {k.number(2)}; round++) {{", *lines, "}"]
        return lines

    def static_pair(self) -> Lines:
        """Equal static loops give an iteration to the same thread, so they need no barrier."""
        k, trips = self.k, self.trips()
        k.tag("schedule-static", "nowait", "checks-schedule")
        first = k.allocate(self.place.visits * trips)
        pragma = omp(f"for schedule(static{k.pick('', ', 1', ', 3')}) nowait")
        return [pragma, *self.each(trips, lambda _, at: [
                    f"out[{first} + {at.key}] = {at.value} + omp_get_thread_num();"]),
                pragma, *self.each(trips, lambda _, at: [
                    f"out[{first} + {at.key}] -= omp_get_thread_num();"])]

    def head_count(self) -> Lines:
        kind = self.k.pick("atomic", "critical")
        self.k.tag(kind, "barrier")
        x = self.shared("int", " = 0")
        return [omp(kind), f"{x}++;", *[omp("flush")] * self.k.chance(0.3, "flush"), omp("barrier"),
                *self.k.require(self.place, f"{x} == omp_get_num_threads()")]

    def levels(self) -> Lines:
        self.k.tag("levels")
        return self.k.require(
            self.place, "omp_get_ancestor_thread_num(omp_get_level()) == omp_get_thread_num() && "
            "omp_get_team_size(omp_get_level()) == omp_get_num_threads()")

    def doacross(self) -> Lines:
        k, trips, i = self.k, self.trips(60) + 1, self.k.fresh("i")
        k.tag("doacross")
        row = f"out[{k.allocate(self.place.visits * trips)} + {self.place.key} * {trips} + {i}"
        back = k.pick(1, 1, 2)
        return [omp("for ordered(1)", k.pick("", "schedule(static, 1)", "schedule(dynamic)")),
                f"for (int {i} = {back}; {i} < {k.number(trips)}; {i}++) {{",
                omp(f"ordered depend(sink : {i} - {back})"),
                f"{row}] = {row} - {back}] * 3 + in[{i}];", omp("ordered depend(source)"), "}"]

    def search(self) -> Lines:
        """Has the same result whether or not OMP_CANCELLATION is set."""
        self.k.tag("cancel")
        trips, x = self.trips(), self.shared("unsigned", " = 0", result=True)
        return [omp("for"), *self.each(trips, lambda i, at: [
            f"if ({i} == {trips // 2}) {{", f"{x} = {at.value};", omp("cancel for"), "}",
            omp("cancellation point for")])]

    def task_modifier(self) -> Lines:
        self.k.tag("task", "reduction", "reduction-task-modifier")
        x = self.shared("unsigned", " = 1", result=True)
        return [omp(f"for reduction(task, + : {x})"), *self.each(self.trips(60), lambda _, at: [
            omp(f"task in_reduction(+ : {x})"), f"{x} += {at.value};"])]
