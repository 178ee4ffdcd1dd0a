# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Random sums of products in C. They find the losses that a few chosen kernels hide."""
from collections.abc import Callable
from random import Random


def _sum(random: Random, operand: Callable[[], str], terms: int, nested: bool = False) -> str:
    def term() -> str:
        draw = random.random()
        if draw < 0.2:
            return operand()
        if draw < 0.35 and not nested:
            return f"{operand()} * ({_sum(random, operand, random.randint(2, 3), nested=True)})"
        return f"{operand()} * {operand()}"
    return term() + "".join(f" {random.choice('++-')} {term()}" for _ in range(terms - 1))


def _function(real: str, name: str, parameters: str, lines: list[str]) -> str:
    arrays = "".join(f"const {real} *restrict {array}, " for array in "abc")
    return "\n  ".join([f"{real} {name}({real} *restrict out, {arrays}{parameters}) {{",
                        *lines]) + "\n}\n"


def _loop(random: Random, name: str) -> str:
    real, stride = random.choice(["double", "float"]), random.choice([1, 1, 2, 3])
    carried = [f"s{n}" for n in range(random.choice([0, 1, 1, 2, 3, 4]))]
    outputs = random.choice([0, 1, 1, 2]) or int(not carried)
    feedback = random.choice([0, 0.1, 0.25])

    def operand() -> str:
        if carried and random.random() < feedback:
            return random.choice(carried)
        return random.choice([f"c[{random.randrange(8)}]",
                              f"a[{stride} * i + {random.randrange(4)}]",
                              f"b[{stride} * i + {random.randrange(2)}]"])

    # The first value sums an array, or there might be no loop left.
    body = [f"{value} {random.choice(['=', '+=', '+=']) if n else '+= a[i] +'} "
            f"{_sum(random, operand, random.randint(1, 5))};" for n, value in enumerate(carried)]
    body += [f"out[{outputs} * i + {n}] = {_sum(random, operand, random.randint(2, 7))};"
             for n in range(outputs)]
    return _function(real, name, "long n", [
        *(f"{real} {value} = c[{8 + n}];" for n, value in enumerate(carried)),
        "for (long i = 0; i < n; i++) {", *body, "}", f"return {' * '.join(carried) or 0};"])


def _straight(random: Random, name: str) -> str:
    real, width = random.choice(["double", "float"]), random.choice([2, 4, 12])
    shared: list[str] = []

    def operand() -> str:
        if shared and random.random() < 0.25:
            return random.choice(shared)
        return random.choice([f"a[{random.randrange(width)}]", f"b[{random.randrange(width)}]",
                              random.choice("xyzw"),
                              random.choice(["x", f"({real})1.{random.randrange(1, 99)}"])])

    lines = []
    for n in range(random.choice([0, 0, 1, 3])):
        lines.append(f"{real} t{n} = {_sum(random, operand, random.randint(2, 5))};")
        shared.append(f"t{n}")
    lines += [f"out[{n}] = {_sum(random, operand, random.randint(2, 8))};"
              for n in range(random.choice([0, 0, 1, 3, 6]))]
    lines.append(f"return {_sum(random, operand, random.randint(3, 9))};")
    return _function(real, name, ", ".join(f"{real} {scalar}" for scalar in "xyzw"), lines)


def source(loops: bool, count: int) -> str:
    """The same kernels every time; a larger count adds to them."""
    names = (f"{'loop' if loops else 'straight'}{n}" for n in range(count))
    return "".join((_loop if loops else _straight)(Random(name), name) for name in names)
