# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The state of a kernel while it is drawn: its random numbers, tags, names and output cells."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

T = TypeVar("T")
Lines = list[str]

INPUTS = 4096  # the length of `in`, as in support.h
MOST_VISITS = 6000  # of one statement in one launch, so that the simulator stays quick


@dataclass(frozen=True)
class Reduction:
    """A variable whose final value does not depend on the order of its updates."""

    name: str  # what stands inside map(...)
    declaration: str
    clause: str  # what stands inside reduction(...)
    update: Callable[["Place"], str]
    results: list[str]  # unsigned expressions
    tags: frozenset[str]


@dataclass(frozen=True)
class Place:
    """A point in the code, and what OpenMP allows there.

    Each visit has its own `key`, below `visits`. A statement writes only the cells of its key, so
    no two visits race. Neither `key` nor `value` depends on the number of teams or threads.
    """

    key: str = "0"
    visits: int = 1
    value: str = "1u"
    depth: int = 0
    on_host: bool = False
    level: int = 0  # of parallel regions
    in_task: bool = False
    in_simd: bool = False
    concurrent: bool = False  # in `loop` or order(concurrent): no routines, and few constructs
    reductions: tuple[Reduction, ...] = ()  # those of which this thread holds a private copy
    guarded: tuple[Callable[["Place"], Lines], ...] = ()  # updates of variables that threads share

    @property
    def in_parallel(self) -> bool:
        return self.level > 0

    @property
    def unrestricted(self) -> bool:
        return not self.in_simd and not self.concurrent

    def deeper(self) -> "Place":
        return replace(self, depth=self.depth + 1)

    def apart(self) -> "Place":
        """For a task or a function, which cannot update the variables around it."""
        return replace(self.deeper(), reductions=(), guarded=())

    def task(self) -> "Place":
        return replace(self.apart(), in_task=True)

    def forked(self) -> "Place":
        return replace(self, level=self.level + 1)


@dataclass
class Frame:
    """The sequential code around a construct, which declares and then reads its variables."""

    place: Place
    before: Lines = field(default_factory=list)
    after: Lines = field(default_factory=list)
    mapped: list[str] = field(default_factory=list)

    def share(self, name: str, declaration: str) -> None:
        self.before.append(declaration)
        self.mapped.append(name)

    def around(self, lines: Lines) -> Lines:
        return [*self.before, *lines, *self.after]


class Kernel:
    def __init__(self, seed: int, index: int) -> None:
        self.name = f"k{seed}_{index}"
        self.cxx = seed % 3 == 0
        self.random = random.Random(self.name)
        self.tags = {"c++" if self.cxx else "c"}
        # Most kernels of applications have no clause that sizes or schedules them.
        self.tuned = not self.chance(0.3, "untuned")
        self.cells = 0
        self.helpers: Lines = []
        self.host_helpers: Lines = []  # outside `declare target`
        self.region: Lines = []
        self.host_checks: Lines = []
        # The run-time constants of each function that is being drawn, the host's first.
        self.scopes: list[list[tuple[str, str, str]]] = [[]]
        self.names = 0

    @property
    def tag_list(self) -> str:
        return " ".join(sorted(self.tags))

    def tag(self, *tags: str) -> None:
        self.tags.update(tags)

    def chance(self, probability: float, *tags: str) -> bool:
        happens = self.random.random() < probability
        if happens:
            self.tag(*tags)
        return happens

    def tunes(self, probability: float, *tags: str) -> bool:
        return self.tuned and self.chance(probability, *tags)

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def weighted(self, choices: Sequence[tuple[float, T]]) -> T:
        return self.random.choices([c for _, c in choices], [float(w) for w, _ in choices])[0]

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def at_run_time(self, value: int | str, ctype: str = "int") -> str:
        """Gives a variable with a value that the compiler cannot see."""
        name = self.fresh("n")
        self.scopes[-1].append((ctype, name, str(value)))
        return name

    def number(self, value: int | str, ctype: str = "int") -> str:
        return self.at_run_time(value, ctype) if self.chance(0.5) else str(value)

    def allocate(self, cells: int) -> int:
        self.cells += max(cells, 1)
        return self.cells - max(cells, 1)

    def cell(self, place: Place) -> str:
        return f"out[{self.allocate(place.visits)} + {place.key}]"

    def record(self, place: Place, *values: str) -> Lines:
        return [f"{self.cell(place)} += {value};" for value in values]

    def require(self, place: Place, condition: str) -> Lines:
        """Any number of threads may check a condition. The serial build takes it as met."""
        return [f"if (BROKEN({condition})) ADD({self.cell(place)}, 1);"]

    def visit(self, outer: Place, count: int, ordinal: str) -> tuple[Lines, Place]:
        """Gives a key and a value to each of `count` iterations."""
        key, value = self.fresh("k"), self.fresh("v")
        first = "" if outer.key == "0" else f"{outer.key} * {count} + "
        operand = f"in[{key} & {INPUTS - 1}]"
        if self.chance(0.12, "pure-helper"):
            operand = self.function("unsigned", [("const unsigned *in", "in"), ("int key", key)],
                                    ["return in[key % INPUTS] ^ in[key * 7 % INPUTS] >> 3;"])
        lines = [f"const int {key} = {first}{ordinal};",
                 f"const unsigned {value} = {operand} + {outer.value};"]
        visits = outer.visits * max(count, 1)
        return lines, replace(outer.deeper(), key=key, value=value, visits=visits, on_host=False)

    def call(self, place: Place, body: Callable[[Place], Lines],
             extra: Sequence[tuple[str, str]] = ()) -> Lines:
        """Puts `body` in a function. `extra` has further parameters, each with its argument."""
        self.scopes.append([])
        lines = body(replace(place.apart(), key="key", value="value"))
        pairs = [("unsigned *out", "out"), ("const unsigned *in", "in"), ("int key", place.key),
                 ("unsigned value", place.value), *extra]
        for ctype, name, value in self.scopes.pop():
            pairs.append((f"{ctype} {name}", self.at_run_time(value, ctype)))
        return [self.function("void", pairs, lines) + ";"]

    def function(self, result: str, pairs: Sequence[tuple[str, str]], body: Lines) -> str:
        """Defines a function, and gives the call. A pair is a parameter and its argument."""
        name = self.fresh(f"{self.name}_helper")
        self.tag("helper")
        attribute = "__attribute__((noinline)) " if self.chance(0.5, "noinline") else ""
        linkage = self.pick("static ", "static ", "")
        parameters, arguments = (", ".join(column) for column in zip(*pairs))
        self.helpers += [f"{attribute}{linkage}{result} {name}({parameters}) {{", *body, "}"]
        return f"{name}({arguments})"


Body = Callable[[Kernel, Place], Lines]
HOST = Place(on_host=True)


def block(*lines: str) -> Lines:
    return ["{", *lines, "}"]


def omp(*words: str) -> str:
    return " ".join(["#pragma omp", *filter(None, words)])
