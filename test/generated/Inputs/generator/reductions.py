# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws reduction variables. Real values are small multiples of 1/4, so that sums are exact."""

from collections.abc import Callable

from .kernel import Frame, Kernel, Place, Reduction

Update = Callable[[str, Place], str]

# Weight, type, bytes.
TYPES = [(6, "double", 8), (3, "float", 4), (5, "int", 4), (3, "long", 8), (2, "unsigned", 4),
         (2, "unsigned long long", 8), (1, "short", 2), (1, "unsigned short", 2),
         (1, "signed char", 1), (1, "unsigned char", 1), (0.5, "bool", 1),
         (0.7, "double _Complex", 16), (0.3, "float _Complex", 8)]
OPERATORS = {"+": "add", "*": "multiply", "min": "min", "max": "max", "&&": "and", "||": "or",
             "&": "bit-and", "|": "bit-or", "^": "bit-xor"}


def is_real(ctype: str) -> bool:
    return ctype in ("float", "double")


def draw_operator(k: Kernel, ctype: str) -> str:
    if ctype == "bool":
        return k.pick("&&", "||")
    if "_Complex" in ctype or k.chance(0.4):
        return "+"
    return k.pick("min", "max", "max", "*", "&&", "||", *([] if is_real(ctype) else "&|^"))


def arithmetic(k: Kernel, ctype: str, operator: str) -> tuple[str, Update]:
    """Gives a first value and an update. Operators that saturate get few operands that matter."""
    rare, spelling = k.between(0, 40), k.between(0, 3)
    wide = ctype in ("unsigned", "unsigned long long")
    limit = 101 if "char" in ctype else 30011
    # All operands on one side of zero show a wrong identity.
    offset = 1 if "unsigned" in ctype else k.pick(1, -limit, -limit // 2)

    def update(x: str, place: Place) -> str:
        v, key = place.value, place.key
        if operator in ("min", "max"):
            operand = f"({ctype})((int)({v} % {limit}) + {offset})"
            better = f"{operand} {'<' if operator == 'min' else '>'} {x}"
            if is_real(ctype) and spelling == 0:
                return f"{x} = __builtin_f{operator}{'f' * (ctype == 'float')}({x}, {operand});"
            return f"{x} = {better} ? {operand} : {x};" if spelling == 1 else \
                f"if ({better}) {x} = {operand};"
        if operator in ("&&", "||"):
            return f"{x} = {x} {operator} {key} {'!=' if operator == '&&' else '=='} {rare * 9};"
        small = f"((int)({v} % 16) - 7)"
        bit = f"({key} % 211 == {rare} ? 1 << {v} % 7 : 0)"
        if operator == "*":
            operand = f"({v} | 1)" if wide else f"({key} == {rare} ? 2 : {v} & 4 ? -1 : 1)"
            if ctype == "unsigned short":  # two large ones would overflow their int
                operand = f"({key} == {rare} ? 3 : 1)"
        elif operator == "+" and "_Complex" in ctype:
            return f"__real__ {x} += {small}, __imag__ {x} += {v} % 4;"
        elif operator == "+" and is_real(ctype):
            operand = f"{small} * 0.25f"
        elif operator == "+":
            operand = v if wide or ctype == "long" else small
        else:
            operand = {"&": f"~{bit}", "|": bit, "^": v}[operator]
        if spelling == 1:
            return f"{x} = {operand} {operator} {x};"
        return f"if ({v} & 96) " * (spelling == 0) + f"{x} {operator}= {operand};"

    first = {"&&": 1, "||": 0, "&": 127, "|": 0, "min": offset + limit - 2, "max": offset + 1}
    return f"({ctype}){first.get(operator, k.between(1, 5))}", update


def through_pointer(k: Kernel, ctype: str, update: Update) -> Update:
    """The address of the private copy escapes into a function."""
    body = [update("(*x)", Place(key="key", value="value"))]
    call = k.function("void", [(f"{ctype} *x", "&{}"), ("int key", "{}"), ("unsigned value", "{}")],
                      body)
    return lambda x, place: call.format(x, place.key, place.value) + ";"


def results_of(ctype: str, x: str) -> list[str]:
    if "_Complex" in ctype:
        return [f"FOLD(__real__ {x})", f"FOLD(__imag__ {x})"]
    return [f"FOLD({x} * 4)" if is_real(ctype) else f"FOLD({x})"]


def built_in(k: Kernel, place: Place, scalar: bool) -> Reduction:
    _, ctype, size = k.weighted([(row[0], row) for row in TYPES])
    operator, name = draw_operator(k, ctype), k.fresh("r")
    first, update = arithmetic(k, ctype, operator)
    tags = {f"reduce-{OPERATORS[operator]}", "reduce-" + ctype.replace(" _", " ").replace(" ", "-")}
    if k.chance(0.12):
        tags.add("reduction-in-helper")
        update = through_pointer(k, ctype, update)
    if scalar:
        return Reduction(name, f"{ctype} {name} = {first};", f"{operator} : {name}",
                         lambda at: update(name, at), results_of(ctype, name), frozenset(tags))

    tags.add("array-reduction")
    length = k.pick(1, 2, 3, 4, 5, 8, *([16, 33, 70] if place.visits == 1 else []))
    if place.on_host and not k.tuned and size <= 4 and k.chance(0.25):
        tags.add("many-bins")
        length = k.pick(256, 1000, 1024)
    columns = k.pick(2, 3) if length <= 8 and k.chance(0.25) else 0
    row = f"[{columns}]" if columns else ""
    declaration = f"{ctype} {name}[{length}]{row}; FILL({ctype}, {name}, {first});"
    results = [f"HASH({name})"]
    start, count, item, mapped = 0, length, name, name
    if k.chance(0.5):
        tags.add("section-reduction")
        start = k.pick(0, k.between(0, length - 1))
        count = k.pick(length - start, k.between(1, length - start))
        if not columns and k.chance(0.4):
            tags.add("pointer-reduction")
            array, name = name, k.fresh("r")
            declaration += f" {ctype} *{name} = {array};"
            mapped = f"{name}[{start}:{count}]"
        item = f"{name}[{start}:{count}]"
        if k.chance(0.12):
            tags.add("run-time-section")
            item = f"{name}[{start}:{k.at_run_time(count)}]"
        item += f"[0:{columns}]" * bool(columns)
        if columns and count > 1:
            tags.add("section-of-several-rows")
    if columns:
        tags.add("matrix-reduction")
    elements = count * max(columns, 1)
    if size * elements % 4:
        tags.add("odd-size-reduction")
    if "many-bins" not in tags and (elements > 16 or size * elements > 128) or 16 < count < 256:
        tags.add("array-reduction-of-middle-size")

    def element(at: Place) -> str:
        column = f"[{at.key} % {columns}]" if columns else ""
        return f"{name}[{start} + {at.value} / 16 % {count}]{column}"

    return Reduction(mapped, declaration, f"{operator} : {item}",
                     lambda at: update(element(at), at), results, frozenset(tags))


def user_defined(k: Kernel, place: Place) -> Reduction:
    """The types are in support.h. Only those that may be copied bytewise are mapped."""
    classes = k.cxx and not place.on_host and place.visits <= 40
    ctype, operator, first, tags = k.weighted([
        (3, ("struct best", "best", " = {0, -1}", [])),
        (3, ("struct moments", "merge", " = {1, 2, 3}", [])),
        (0.5, ("struct bytes", "merge", " = {{1, 2, 3}}", ["odd-size-reduction"])),
        (4 * k.cxx, (f"Vector<{k.pick('float, 3', 'double, 2', 'long, 5')}>", "+", "",
                     ["class-reduction"])),
        (6 * classes, ("Counted", "+", "", ["class-reduction", "counted-objects"])),
        (4 * classes, ("Owner", "+", "", ["class-reduction", "counted-objects", "owns-memory"])),
    ])
    name = k.fresh("r")
    stem = ctype.removeprefix("struct ") if "struct" in ctype else None
    add, read = (f"{stem}_add(&{name}, ", f"{stem}_read(&{name})") if stem else \
        (f"{name}.add(", f"{name}.read()")
    return Reduction(name, f"{ctype} {name}{first};", f"{operator} : {name}",
                     lambda at: f"{add}{at.value}, {at.key});", [read],
                     frozenset(["user-reduction", *tags]))


def declare(k: Kernel, frame: Frame, reduction: Reduction) -> Reduction:
    k.tag("reduction", *reduction.tags)
    frame.share(reduction.name, reduction.declaration)
    frame.after += k.record(frame.place, *reduction.results)
    return reduction


def draw_reductions(k: Kernel, frame: Frame) -> list[Reduction]:
    count = k.weighted([(10, 1), (4, 2), (2, 3), (1.5 if frame.place.on_host else 0.3, 5)])
    if count > 1:
        k.tag("several-reductions")
    drawn = []
    for _ in range(count):
        kind = k.weighted([(12, "scalar"), (2.5, "array"), (4 if k.cxx else 1.5, "user")])
        drawn.append(user_defined(k, frame.place) if kind == "user" else
                     built_in(k, frame.place, kind == "scalar"))
    return [declare(k, frame, reduction) for reduction in drawn]
