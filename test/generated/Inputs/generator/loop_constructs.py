# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws any construct with a loop, from `simd` to the longest combined one, with its clauses."""

from collections.abc import Callable
from dataclasses import replace

from .directives import Directive
from .kernel import Frame, Kernel, Lines, Place, Reduction, omp
from .loops import draw_nest
from .reductions import draw_reductions
from .sharing import draw_guarded


class LoopConstruct:
    """`frame` declares the variables of the clauses. An orphaned worksharing loop has none."""

    def __init__(self, k: Kernel, name: str, place: Place, frame: Frame | None, trips: int) -> None:
        self.k, self.outer, self.frame = k, place, frame
        self.directive = Directive(k, name, frame)
        self.last = self.directive.leaves[-1]
        self.nest = draw_nest(k, place, trips)
        self.head, self.place = k.visit(place, self.nest.trips, self.nest.ordinal)
        self.tail: Lines = []
        self.ordered = False

    def has(self, *leaves: str) -> bool:
        return any(leaf in self.directive for leaf in leaves)

    def add(self, clause: str, *tags: str) -> None:
        self.directive.add(self.last, clause)
        self.k.tag(*tags)

    def build(self, body: Callable[[Kernel, Place], Lines], reduce: float = 0.5) -> Lines:
        k, outer = self.k, self.outer
        concurrent = outer.concurrent or self.has("loop")
        if self.has("for") and k.chance(0.03):
            self.add("order(concurrent)", "order-concurrent")
            concurrent = True
        self.place = replace(
            self.place, in_simd=outer.in_simd or self.has("simd"), concurrent=concurrent,
            level=outer.level + self.has("parallel"), reductions=(),
            guarded=() if self.has("taskloop") else outer.guarded)
        if len(self.nest.loops) > 1:
            self.add(f"collapse({len(self.nest.loops)})")
        if self.frame:
            self.reduce(self.frame, reduce)
            self.privatize(self.frame)
            if self.has("for") and not self.has("teams", "distribute") and self.place.unrestricted:
                self.synchronize(self.frame)
        self.schedule()
        self.tune()
        if self.directive.promises and self.place.unrestricted and k.chance(0.3, "routines"):
            self.head += k.require(self.place, " && ".join(self.directive.promises))
        if not self.ordered and k.chance(0.1, "continue"):
            self.head.append(f"if ({self.place.value} % {k.pick(2, 3, 64)} == 1) continue;")
        lines = body(k, self.place)
        lines += [reduction.update(self.place) for reduction in self.place.reductions]
        return [*self.directive.pragmas(), *self.nest.around([*self.head, *lines, *self.tail])]

    def reduce(self, frame: Frame, probability: float) -> None:
        k = self.k
        if self.directive.leaves == ["distribute"]:  # which takes no reduction clause
            self.place = replace(self.place, reductions=self.outer.reductions)
            return
        apart = self.has("teams") and not self.directive.together("teams", self.last)
        if apart and self.last == "loop":  # nor does a loop that binds to teams
            return
        reductions: list[Reduction] = []
        # A worksharing loop cannot reduce what is private in its parallel region.
        if self.directive.leaves[0] not in ("for", "taskloop") and self.outer.reductions and \
                (self.has("distribute") or k.chance(0.7)):
            k.tag("reduction-at-two-levels")
            reductions += self.outer.reductions
        if k.chance(probability):
            reductions += draw_reductions(k, frame)
        for reduction in reductions:
            # A combined construct maps its reduction variables by itself.
            if self.directive.together("target", self.last) and k.chance(0.5, "implicit-map"):
                frame.mapped.remove(reduction.name)
            clause = f"reduction({reduction.clause})"
            if apart:
                self.directive.add("teams", clause)
            if not (apart and self.last == "distribute"):
                self.add(clause)
            kinds = {"teams": "teams", "simd": "simd", "taskloop": "task", "loop": "loop"}
            for kind in (kinds[leaf] for leaf in self.directive.leaves if leaf in kinds):
                k.tag(f"{kind}-reduction")
            if self.has("teams") and "array-reduction" in reduction.tags:
                k.tag("teams-array-reduction")
            if self.directive.leaves in (["simd"], ["loop"]):
                if "array-reduction" in reduction.tags:
                    k.tag("simd-array-reduction")
                elif reduction.tags & {"user-reduction", "reduction-in-helper"}:
                    k.tag("simd-reduction-escapes")
        self.place = replace(self.place, reductions=tuple(reductions))

    def privatize(self, frame: Frame) -> None:
        """The serial build writes to the originals, so none is read that OpenMP leaves alone."""
        k, place, nest = self.k, self.place, self.nest
        if k.chance(0.12):
            x = k.fresh("p")
            declared, item = k.pick((x, x), (f"{x}[3]", f"{x}[{place.value} % 3]"))
            frame.before.append(f"unsigned {declared};")
            self.add(f"private({x})", "private")
            self.head.append(f"{item} = {place.value} * 5;")
            self.tail += k.record(place, item)
        # `distribute` copies only from and to a variable that the teams share.
        if self.directive.leaves[0] == "distribute":
            return
        if self.has("for", "distribute", "taskloop") and k.chance(0.15):
            x = k.fresh("f")
            self.add(f"firstprivate({x})", "firstprivate")
            if k.chance(0.5):
                frame.before.append(f"{k.pick('int', 'double', 'char', 'long')} {x} = 9;")
                self.tail += k.record(place, f"(unsigned){x}")
            else:
                frame.before.append(f"unsigned {x}[3] = {{{frame.place.value}, 8, 0}};")
                self.tail += k.record(place, f"{x}[{place.value} & 1]")
                if place.unrestricted:
                    self.head.append(f"{x}[2] = {place.value};")
                    self.tail += k.record(place, f"{x}[2]")
        if not nest.has_last_iteration:
            return
        if not self.has("loop") and k.chance(0.14):
            x = self.result(frame, k.pick("unsigned", "double", "unsigned char", "long"))
            self.add(f"lastprivate({x})", "lastprivate")
            self.head.append(f"{x} = {place.value};")
        # clang takes neither `conditional` nor `linear` with these.
        in_one_team = self.has("for", "simd") and not self.has("distribute", "taskloop")
        if in_one_team and k.chance(0.08):
            x = self.result(frame, "unsigned")
            self.add(f"lastprivate(conditional : {x})", "lastprivate-conditional")
            self.head.append(f"if ({nest.ordinal} % 37 == {k.between(0, min(nest.trips, 37) - 1)})"
                             f" {x} = {place.value};")
        if all("*" not in loop.ctype for loop in nest.loops) and k.chance(0.05):
            nest.declares_indices = False
            for loop in nest.loops:
                self.result(frame, loop.ctype, loop.index)
                self.add(f"lastprivate({loop.index})", "lastprivate-index")
            if self.has("taskloop") and self.has("simd"):
                k.tag("lastprivate-index-of-taskloop-simd")
        if in_one_team and k.chance(0.1):
            ctype = k.pick("int", "long")
            x, step = self.result(frame, ctype), k.number(k.pick(1, 2, -3))
            # clang would multiply a narrower step by an unsigned count, and lose its sign.
            self.add(f"linear({x} : ({ctype}){step})", "linear")
            self.head += [*k.record(place, f"(unsigned){x}"), f"{x} += {step};"]

    def result(self, frame: Frame, ctype: str, name: str = "") -> str:
        name = name or self.k.fresh("x")
        frame.share(name, f"{ctype} {name} = 3;")
        frame.after += self.k.record(frame.place, f"FOLD({name})")
        return name

    def synchronize(self, frame: Frame) -> None:
        k = self.k
        if self.place.visits <= 1500 and k.chance(0.2):
            guarded = draw_guarded(k, frame)
            self.place = replace(self.place, guarded=(*self.place.guarded, guarded))
            self.tail += guarded(self.place)
        if self.place.visits <= 500 and k.chance(0.1):
            self.ordered = True
            x = self.result(frame, "unsigned")
            self.add("ordered", "ordered")
            self.tail += [f"if ({self.place.value} % {k.pick(2, 5, 1000)}) {{", omp("ordered"),
                          f"{x} = {x} * 31 + {self.place.value};", "}"]

    def schedule(self) -> None:
        """Also checks who runs each iteration, as far as OpenMP says."""
        k, ordinal = self.k, self.nest.ordinal
        checked = self.place.unrestricted and self.nest.has_last_iteration
        checks: Lines = []
        team_chunk = 0
        if self.has("distribute") and k.tunes(0.3, "dist-schedule"):
            team_chunk = k.pick(0, 0, 1, 3, 32, 64, 100, 128, 256, 500)
            size = f", {k.number(team_chunk)}" if team_chunk else ""
            self.directive.add("distribute", f"dist_schedule(static{size})")
            if checked and team_chunk:
                checks += k.require(self.place, "omp_get_team_num() == "
                                    f"{ordinal} / {team_chunk} % omp_get_num_teams()")
            elif checked:
                checks += self.note_owners("omp_get_team_num()", 0)
        if self.has("for") and k.tunes(0.4 if self.has("distribute") else 0.65):
            kind = k.pick("static", "static", "static", "dynamic", "dynamic", "guided", "runtime",
                          "auto")
            chunk = 0 if kind in ("runtime", "auto") else k.pick(0, 0, 1, 1, 2, 5, 16, 70)
            modifiers = ["monotonic"] * (not self.place.concurrent) + ["simd"] * self.has("simd")
            if kind in ("dynamic", "guided") and not self.ordered:
                modifiers.append("nonmonotonic")
            modifier = f"{k.pick(*modifiers)} : " if modifiers and k.chance(0.2) else ""
            size = f", {k.number(chunk)}" if chunk else ""
            self.directive.add("for", f"schedule({modifier}{kind}{size})")
            k.tag(f"schedule-{kind}")
            known_start = team_chunk or not self.has("distribute")
            if checked and kind == "static" and chunk and known_start:
                within = f"{ordinal} % {team_chunk}" if team_chunk else ordinal
                checks += k.require(self.place, "omp_get_thread_num() == "
                                    f"{within} / {chunk} % omp_get_num_threads()")
            elif checked and not self.has("distribute") and \
                    (kind == "static" or kind == "dynamic" and chunk):
                checks += self.note_owners("omp_get_thread_num()", chunk)
        if checks:
            k.tag("checks-schedule")
            self.head += checks

    def note_owners(self, owner: str, chunk: int) -> Lines:
        first = self.k.allocate(self.place.visits)
        self.k.host_checks.append(
            f"check_owners(out + {first}, {self.outer.visits}, {self.nest.trips}, {chunk});")
        return [f"out[{first} + {self.place.key}] = {owner};"]

    def tune(self) -> None:
        k = self.k
        if self.has("simd"):
            if k.chance(0.2, "simdlen"):
                self.add(k.pick("simdlen(4)", "simdlen(8)", "simdlen(2) safelen(16)")
                         if not self.place.concurrent else "simdlen(4)")
            if k.chance(0.04, "nontemporal"):
                self.add("nontemporal(in)")
            if k.chance(0.04, "aligned"):
                self.add("aligned(in : 4)")
            if k.chance(0.05, "if-simd"):
                self.add(f"if(simd : {k.number(k.pick(0, 1))})")
        if self.has("taskloop") and k.chance(0.7):
            self.add(f"{k.pick('grainsize', 'num_tasks')}({k.number(k.pick(1, 3, 8, 50))})")
        if self.directive.leaves[0] == "for" and k.chance(0.3):
            self.add("nowait", "nowait")
