# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes a random C program of cases (see case.h) whose results do not depend on the machine.

Usage: generate.py SEED [CASES]. Compile with -fwrapv -fno-strict-aliasing -ffp-contract=off.

The forms avoid what clang 22 is seen to miscompile:
- bswap64 for gfx11 at -O0, of which it keeps 16 bits of each half;
- clzg of 16 bits with a fallback value, which it counts in 32;
- a 128-bit sum of uniform values, whose carry it takes from a VCC that it never set;
- the square of a value masked to 24 bits, which loses the mask;
- a constant zero: 0.0 - x becomes -x, and a half -0.0 in a vector becomes +0.0;
- a float product rounded to half, where v_fma_mixlo_f16 adds +0.0 to a -0.0.
"""

import random
import re
import sys

INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"]
FLOATS = ["f16", "f32", "f64"]
SCALARS = INTEGERS + FLOATS
VECTORS = ["i8x4", "u8x4", "i16x2", "u16x2", "i32x2", "u32x4", "f16x2", "f32x2", "f64x2"]
CELL_BYTES = 64

# In a form, @ is its type. Each <x> is an expression: of that type (<@>), of a named type, of any
# integer or float type (<int>, <float>), a condition, or a constant. # is the type's last bit, and
# $ the suffix of its libm functions.
INTEGER_FORMS = [
    *(f"<@> {operator} <@>" for operator in "++--*&|^"),
    "(u64)<@> * <@> + <@>", "<@> + <@> + <@>", "<@> * <@> + <@>", "<@> ^ <@> ^ <@>",
    "(<@> & <@>) | <@>", "<@> & ~<@>", "<@> | ~<@>", "~(<@> ^ <@>)", "~(<@> & <@>)", "-<@>", "~<@>",
    "<@> << (<u32> & #)", "<@> >> (<u32> & #)", "<@> << <shift>", "<@> >> <shift>",
    "(<@> << <shift>) + <@>", "(<@> << <shift>) | <@>", "(<@> + <@>) << <shift>",
    "(<@> >> <shift>) & ((1ull << <shift>) - 1)", "(@)(<@> << <shift>) >> <shift>",
    "(<@> & 0xff00ff00) | (<@> >> 8 & 0x00ff00ff)", "<@> | (@)1 << (<u32> & #)",
    "DIVIDE(@, <@>, /, <@>)", "DIVIDE(@, <@>, %, <@>)", "DIVIDE(@, <@>, /, <constant>)",
    *(f"CHECKED({name}, @, <@>, <@>)" for name in ["add", "sub", "mul"]),
    "MIN(<@>, <@>)", "MAX(<@>, <@>)", "MIN(MAX(<@>, <constant>), <constant>)",
    "MIN(MIN(<@>, <@>), <@>)", "MAX(MAX(<@>, <@>), <@>)", "MAX(MIN(<@>, <@>), <@>)",
    "__builtin_elementwise_add_sat(<i32>, <i32>)", "__builtin_elementwise_sub_sat(<u32>, <u32>)",
    "__builtin_elementwise_abs(<i32> | 1)", "__builtin_elementwise_abs(<i64> | 1)",
    "__builtin_popcountg(<u32>)", "__builtin_popcountg(<u64>)",
    *(f"__builtin_{name}(<u{bits}>, -1)" for name in ["clzg", "ctzg"] for bits in [32, 64]),
    *(f"__builtin_bitreverse{bits}(<u{bits}>)" for bits in [16, 32, 64]),
    "__builtin_bswap16(<u16>)", "__builtin_bswap32(<u32>)",
    "__builtin_clrsb(<i32>)", "rotate_32(<u32>, <u32>, <u32>)",
    "__builtin_rotateleft64(<u64>, <u8>)", "__builtin_rotateright16(<u16>, <u8>)",
    "(u64)<u32> * <u32> >> 32", "(i64)<i32> * <i32> >> 32", "(i64)<i32> * <i32> + <i64>",
    "(u128)<u64> * <u64> >> 64", "((u128)<u64> << 64 | <u64>) >> (<u8> & 127)",
    "(u64)(<u32> >> 8) * (<u32> >> 8)", "(i64)(<i32> >> 8) * (<i32> >> 8)",
    "<u8> * <u8> + <u8> * <u8> + <i16> * <i16>", "<condition>", "<@> + <condition>",
    "<@> - <condition>", "<int>", "<int>", "<truncated>", "<truncated>",
    "bits_f16(<f16>)", "bits_f32(<f32>)", "bits_f64(<f64>)",
]
FLOAT_FORMS = [
    *(f"<@> {operator} <@>" for operator in "++--**/"),
    "-<@>", "__builtin_fabs$(<@>)", "-__builtin_elementwise_abs(<@>) * <@>", "fma_@(<@>, <@>, <@>)",
    "fma_@(-<@>, <@>, <constant>)", "fma_@(<@>, <constant>, <@>)", "fma_f32(<f16>, <f16>, <f32>)",
    "__builtin_copysign$(<@>, number_@(<@>))", "__builtin_sqrt$(<@>)",
    *(f"__builtin_{name}$(<@>)" for name in ["floor", "ceil", "trunc", "rint", "round"]),
    # Which zero is the lesser is the machine's choice, until 0 is added.
    "MIN(<@>, <@>) + 0", "MAX(<@>, <@>) + 0", "MIN(MAX(<@>, (@)0), (@)1) + 0",
    "MAX(MAX(<@>, <@>), <@>) + 0", "MIN(MAX(<@>, <@>), <@>) + 0",
    "MIN(MAX(<@>, (@)-2), (@)4) + 0", "__builtin_ldexp(<f64>, <i16>)",
    "(@)__builtin_ldexpf(<f32>, <i8>) + 0", "__builtin_frexp(<f64>, &(int){0})",
    "__builtin_frexpf(<f32>, &(int){0})", "(@)<float> + 0", "<f16>", "<int>", "<int>",
    "from_bits_@(<u64>)",
]
VECTOR_FORMS = ["<@> + <@>", "<@> - <@>", "<@> * <@>", "-<@>", "<@> * <@> + <@>"]
INTEGER_VECTOR_FORMS = [
    "<@> ^ <@>", "<@> << (<@> & 7)", "<@> >> (<@> & 7)", "MIN(<@>, <@>)", "MAX(<@>, <@>)",
    "__builtin_elementwise_add_sat(<@>, <@>)", "__builtin_elementwise_sub_sat(<@>, <@>)",
]
FLOAT_VECTOR_FORMS = [
    "<@>.yx * <@>.xx", "<@> + -<@>.yx", "MIN(<@>, <@>) + 0", "MAX(<@>, <@>) + 0",
    "__builtin_elementwise_abs(<@>)", "__builtin_convertvector(<i16x2>, @)",
    "__builtin_convertvector(<f16x2>, @)", "__builtin_convertvector(<f32x2>, @) + 0",
]
ATOMIC_FORMS = [
    *(f"__atomic_fetch_{name}(CELL, <@>, ORDER)"
      for name in ["add", "sub", "and", "or", "xor", "nand", "min", "max"]),
    "__atomic_exchange_n(CELL, <@>, ORDER)", "__sync_val_compare_and_swap(CELL, <@> & 1, <@>)",
    "__atomic_load_n(CELL, __ATOMIC_ACQUIRE)",
]
# Each total has one operation, so the order of the threads does not matter.
TOTAL_FORMS = [
    "add(&t.totals[0], <u64>", "xor(&t.totals[1], <u64>", "max((i64 *)&t.totals[2], <i64>",
    "add((u32 *)&t.totals[3], <u32>", "min((i32 *)&t.totals[4], <i32>",
    "or((u32 *)&t.totals[5], 1u << (<u32> & 31)", "add((f32 *)&t.totals[6], (f32)<i8>",
    "add((f64 *)&t.totals[7], (f64)<i32>",
]


def bits(type_: str) -> int:
    return int(type_[1:])


def split_vector(type_: str) -> tuple[str, int]:
    element, length = type_.split("x")
    return element, int(length)


def hashed(type_: str, value: str) -> list[str]:
    if type_ in VECTORS:
        element, length = split_vector(type_)
        return [line for i in range(length) for line in hashed(element, f"{value}[{i}]")]
    return [f"hash = mix(hash, {f'bits_{type_}({value})' if type_ in FLOATS else value});"]


class Function:
    """The body of one function: variables, random statements, then a hash of every variable."""

    def __init__(self, rng: random.Random, callees: list[str]) -> None:
        self.rng = rng
        self.callees = callees
        # Few types in a function make long chains of one kind of instruction.
        self.types = rng.sample(SCALARS, 3) + rng.sample(VECTORS, rng.randrange(2))
        self.own_share = rng.choice([0, 0.5, 1, 1])
        self.variables: dict[str, str] = {}
        self.loops = 0

    def constant(self, type_: str) -> str:
        rng = self.rng
        if type_ in FLOATS:
            usual = [0.5, 1.0, -1.0, 2.0, -4.0, 0.15915494309189532, 255.0, 1e-7]
            return f"(({type_}){rng.choice([*usual, rng.uniform(-99, 99)]).hex()})"
        power = 1 << rng.randrange(bits(type_))
        value = rng.choice([rng.randint(-17, 65), power, power - 1, -power, rng.getrandbits(64),
                            rng.getrandbits(32), rng.randint(-40000, 40000)])
        return f"(({type_}){value % 2**64:#x}ull)"

    def input(self, type_: str) -> str:
        source = "own" if self.rng.random() < self.own_share else "common"
        field = {"f16": "h", "f32": "f", "f64": "d"}.get(type_, "i")
        return f"(({type_})t.{source}->{field}[{self.rng.randrange(4)}])"

    def leaf(self, type_: str) -> str:
        names = [name for name, declared in self.variables.items() if declared == type_]
        names += [f"{name}[{self.rng.randrange(2)}]" for name, declared in self.variables.items()
                  if declared.startswith(type_ + "x")]
        roll = self.rng.random()
        if names and roll < 0.7:
            return self.rng.choice(names)
        if type_ in VECTORS:
            element, length = split_vector(type_)
            return f"(({type_}){{{', '.join(self.leaf(element) for _ in range(length))}}})"
        return self.constant(type_) if roll > 0.85 else self.input(type_)

    def condition(self, depth: int) -> str:
        type_ = self.rng.choice([name for name in self.types if name in SCALARS])
        compare = f"<@> {self.rng.choice(['<', '<=', '>', '>=', '==', '!='])} <@>"
        forms = [compare, compare, f"!({compare})"]
        if type_ in FLOATS:
            forms += [f"__builtin_isfpclass(<@>, {self.rng.getrandbits(8) << 2})",
                      "__builtin_isunordered(<@>, <@>)", "__builtin_islessgreater(<@>, <@>)"]
        else:
            forms += ["<@> >> (<u8> & #) & 1"]
        if depth > 0:
            forms += [f"<condition> {self.rng.choice(['&&', '||', '^'])} <condition>"]
        return f"(bool)({self.expand(self.rng.choice(forms), type_, depth)})"

    def truncated(self, type_: str, depth: int) -> str:
        power = bits(type_) - (type_[0] == "i")
        least = f"-0x1p{power}" if type_[0] == "i" else "-1.0"
        value = self.expression(self.rng.choice(FLOATS), depth)
        return f"TRUNCATE({type_}, {value}, {least}, 0x1p{power})"

    def expand(self, form: str, type_: str, depth: int) -> str:
        def fill(match: re.Match[str]) -> str:
            name = match[1]
            if name == "condition":
                return self.condition(depth - 1)
            if name == "truncated":
                return self.truncated(type_, depth - 1)
            if name == "constant":
                return self.constant(type_)
            if name == "shift":
                return str(self.rng.randrange(bits(type_)))
            choices = {"int": INTEGERS, "float": FLOATS}.get(name, [name])
            return self.expression(self.rng.choice(choices), depth - 1)

        form = form.replace("@", type_).replace("$", "" if type_ == "f64" else "f")
        if type_ in INTEGERS:
            form = form.replace("#", str(bits(type_) - 1))
        return re.sub(r"<(\w+)>", fill, form)

    def expression(self, type_: str, depth: int) -> str:
        if depth <= 0 or self.rng.random() < 0.1:
            return self.leaf(type_)
        if type_ in VECTORS:
            forms = VECTOR_FORMS + (FLOAT_VECTOR_FORMS if type_[0] == "f" else INTEGER_VECTOR_FORMS)
        else:
            forms = FLOAT_FORMS if type_ in FLOATS else INTEGER_FORMS
        form = "<condition> ? <@> : <@>" if self.rng.random() < 0.08 else self.rng.choice(forms)
        return f"(({type_})({self.expand(form, type_, depth)}))"

    def cell(self, type_: str, aligned: bool = True) -> str:
        """A pointer into private, local or global memory, or into a choice of them."""
        space = self.rng.choice(["stack", "t.local", "t.global",
                                 "(<condition> ? stack : <condition> ? t.local : t.global)"])
        if aligned:
            return f"((@ *){space} + <u8> % {CELL_BYTES * 8 // bits(type_)})"
        return f"((u8 *){space} + <u8> % {CELL_BYTES - 16})"

    def simple_statement(self) -> list[str]:
        rng = self.rng
        name, type_ = rng.choice(list(self.variables.items()))
        forms = [f"{name} = <@>;"] * 8
        forms += [f"{{ @ value = <@>; {' '.join(hashed(type_, 'value'))} }}"] * 4
        forms += [f"__atomic_fetch_{rng.choice(TOTAL_FORMS)}, __ATOMIC_RELAXED);"]
        if type_ in INTEGERS:
            form = rng.choice(ATOMIC_FORMS)
            atomic = form.replace("CELL", self.cell(type_).replace("stack", "t.local"))
            order = rng.choice(["RELAXED", "ACQ_REL", "SEQ_CST"])
            forms += [f"*{self.cell(type_)} = <@>;", f"{name} += *{self.cell(type_)};",
                      f"{name} ^= {atomic.replace('ORDER', '__ATOMIC_' + order)};",
                      f"__builtin_memcpy({self.cell(type_, False)}, &{name}, sizeof {name});",
                      f"table[<u8> % 8] = {name};", f"{name} += table[<u8> % 8];"]
        if type_[0] != "f":
            forms += [f"__builtin_memcpy(&{name}, {self.cell(type_, False)}, sizeof {name});"]
        if self.callees and not self.loops:
            first, second = rng.choice(self.callees), rng.choice(self.callees)
            forms += [f"hash = {first}(t, hash, <u8> % 3);",
                      f"hash = (<condition> ? {first} : {second})(t, hash, 1);"]
        return [self.expand(rng.choice(forms), type_, rng.randint(2, 3))]

    def block(self, depth: int) -> list[str]:
        return [line for _ in range(self.rng.randint(1, 3)) for line in self.statement(depth)]

    def loop(self, depth: int) -> list[str]:
        counter = f"n{self.loops}"
        limit = self.expression("u8", 1)
        self.loops += 1
        leave = f"if ({self.condition(1)}) {self.rng.choice(['break', 'continue'])};"
        body = [*self.block(depth), leave, *self.block(0)]
        self.loops -= 1
        return [f"for (int {counter} = {limit} % 6; {counter} > 0; {counter}--) {{", *body, "}"]

    def statement(self, depth: int) -> list[str]:
        roll = self.rng.random() if depth > 0 else 1
        if roll < 0.12:
            return [f"if ({self.condition(1)}) {{", *self.block(depth - 1), "} else {",
                    *self.block(depth - 1), "}"]
        if roll < 0.24:
            return self.loop(depth - 1)
        if roll < 0.3:
            lines = [f"switch ({self.expression('u8', 1)} % 6) {{"]
            for label in self.rng.sample(range(6), 3):
                lines += [f"case {label}:", *self.block(0), self.rng.choice(["break;", ";"])]
            return [*lines, "}"]
        return self.simple_statement()

    def body(self, statements: int) -> list[str]:
        lines = ["u64 stack[CELLS];", "u32 table[8] = {1, 2, 3, 4, 5, 6, 7, 8};",
                 "for (int i = 0; i < CELLS; i++) stack[i] = t.own->i[i % 4] + i;"]
        declared = {f"v{i}": type_ for i, type_ in enumerate(self.types * 2)}
        lines += [f"{type_} {name} = {self.leaf(type_)};" for name, type_ in declared.items()]
        self.variables = declared
        for _ in range(statements):
            lines += self.statement(2)
        for name, type_ in declared.items():
            lines += hashed(type_, name)
        return [*lines, "for (int i = 0; i < CELLS; i++) hash = mix(hash, stack[i]);"]


def program(seed: int, cases: int) -> str:
    rng = random.Random(seed)
    lines = [f"// Generated from seed {seed}.", '#include "generated.h"']
    callees: list[str] = []
    for name in ["first", "second"]:
        lines += [f"__attribute__((noinline)) u64 {name}(thread t, u64 hash, int depth) {{",
                  f"if (depth > 0) hash = mix(hash, {name}(t, hash + 1, depth - 1));",
                  *Function(rng, []).body(3), "return hash;", "}"]
        callees.append(name)
    for index in range(cases):
        function = Function(rng, callees if index % 3 == 0 else [])
        lines += [f"CASE(case_{index}) {{", "u64 hash = 0;", "fill_cells(t);", *function.body(8),
                  "return mix_cells(hash, t);", "}"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.write(program(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 8))
