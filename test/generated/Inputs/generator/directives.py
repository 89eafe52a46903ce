# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws a directive from its leaf constructs: how it is split, and the clauses that size it."""

from .kernel import Frame, Kernel, Lines, omp

TEAM_SIZES = (1, 2, 3, 7, 16, 31, 32, 33, 48, 64, 64, 65, 96, 100, 128, 128, 129, 192, 256, 257)


class Directive:
    """Such as `target teams distribute`, on one line or on several."""

    def __init__(self, k: Kernel, name: str, frame: Frame | None) -> None:
        self.k, self.frame = k, frame
        self.leaves = name.split()
        self.lines: list[list[str]] = [[]]
        self.clauses: dict[str, list[str]] = {leaf: [] for leaf in self.leaves}
        self.promises: list[str] = []  # of the clauses, about the omp_* routines in the region
        k.tag("-".join(self.leaves))
        split = k.chance(0.3)
        for leaf in self.leaves:
            self.lines[-1].append(leaf)
            may_end = leaf in ("target", "teams") or leaf == "parallel" and "distribute" not in self
            if split and may_end and leaf != self.leaves[-1] and k.chance(0.7, f"split-{leaf}"):
                self.lines.append([])
        if "teams" in self:
            self.size_league()
        elif "target" in self and k.tunes(0.25, "thread-limit"):
            self.limit_threads("target")
        if "parallel" in self:
            self.size_team()
        if "target" in self and k.tunes(0.04, "if-target"):
            self.add("target", f"if(target : {k.at_run_time(1)})")

    def __contains__(self, leaf: str) -> bool:
        return leaf in self.leaves

    def add(self, leaf: str, clause: str) -> None:
        self.clauses[leaf].append(clause)

    def together(self, one: str, other: str) -> bool:
        return any(one in line and other in line for line in self.lines)

    def size_league(self) -> None:
        k = self.k
        if k.tunes(0.6, "num-teams"):
            teams = k.pick(1, 1, 2, 2, 3, 3, 4, 5, 7, 13, 67)
            self.add("teams", f"num_teams({k.number(teams)})")
            self.promises.append(f"omp_get_num_teams() == {teams}")
        if k.tunes(0.45, "thread-limit"):
            self.limit_threads("teams")

    def limit_threads(self, leaf: str) -> None:
        limit = self.k.pick(*TEAM_SIZES)
        self.add(leaf, f"thread_limit({self.k.number(limit)})")
        self.promises += [f"omp_get_thread_limit() <= {limit}", f"omp_get_num_threads() <= {limit}"]

    def size_team(self) -> None:
        k = self.k
        if k.tunes(0.2 if "teams" in self else 0.45, "num-threads"):
            threads = k.pick(*TEAM_SIZES)
            self.add("parallel", f"num_threads({k.number(threads)})")
            self.promises.append(f"omp_get_num_threads() <= {threads}")
        if k.tunes(0.08, "if-parallel"):
            active = k.pick(0, 1)
            condition = k.number(active)
            k.tag(*["if-parallel-0"] * (condition == "0"))
            self.add("parallel", f"if(parallel : {condition})")
            self.promises += ["omp_get_num_threads() == 1"] * (not active)
        if k.tunes(0.03, "proc-bind"):
            self.add("parallel", f"proc_bind({k.pick('close', 'spread')})")
        if k.chance(0.06, "shared"):
            self.add("parallel", k.pick("default(shared)", "shared(out, in)"))

    def pragmas(self) -> Lines:
        """Comes last, when the body has made its variables and cells."""
        if "target" in self and self.frame:
            self.add("target", "map(to : in[0:INPUTS]) map(out[0:cells])")
            if self.k.chance(0.04, "target-nowait"):
                self.add("target", "nowait")
                self.frame.after.insert(0, omp("taskwait"))
            if self.frame.mapped:
                self.add("target", f"map({', '.join(self.frame.mapped)})")
        return [omp(*line, *(clause for leaf in line for clause in self.clauses[leaf]))
                for line in self.lines]
