# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Where each of LLVM's registers lies in a state of machine.py, and what a copy means."""
import re

BITS = ("lt", "gt", "eq", "un")


def pieces(register):
    """A list of (cell, lowest bit, width), or None if the state does not hold the register."""
    kind, number, bit = re.fullmatch(r"(g8p|[a-z]+)(\d*)([a-z]*)", register).groups()
    n = int(number or 0)
    if kind == "cr":
        return [("cr", 31 - 4 * n - BITS.index(bit), 1) if bit else ("cr", 28 - 4 * n, 4)]
    cell, first, count, low, width = {
        "r": ("r", n, 1, 0, 32), "x": ("r", n, 1, 0, 64), "s": ("r", n, 1, 0, 64),
        "g8p": ("r", 2 * n, 2, 0, 64), "f": ("vs", n, 1, 64, 64), "vf": ("vs", 32 + n, 1, 64, 64),
        "fpair": ("vs", n, 2, 64, 64), "vsl": ("vs", n, 1, 0, 128), "v": ("vs", 32 + n, 1, 0, 128),
        "vsrp": ("vs", 2 * n, 2, 0, 128), "uacc": ("vs", 4 * n, 4, 0, 128),
    }.get(kind, (None, 0, 0, 0, 0))
    return [(f"{cell}{first + index}", low, width) for index in range(count)] or None


def read(state, register, scalar=False):
    """With `scalar`, a vector gives its doubleword 0."""
    values = [state[cell] >> low & (1 << width) - 1 for cell, low, width in pieces(register)]
    return [values[0] >> 64] if scalar and pieces(register)[0][2] == 128 else values


def copied(before, after, dest, source):
    """Whether `dest` holds as much of `source` as it has room for, zero-extended."""
    widths = [pieces(register)[0][2] for register in (dest, source)]
    scalar = widths[0] != widths[1]
    mask = (1 << widths[0]) - 1
    return read(after, dest, scalar) == [value & mask for value in read(before, source, scalar)]


def disturbed(before, after, spared):
    """The cells that changed outside the registers in `spared`."""
    loose = dict.fromkeys(before, 0)
    for register in spared:
        for cell, low, width in pieces(register) or []:
            loose[cell] |= (1 << width) - 1 << low if cell == "cr" else -1
    return [cell for cell in before if (before[cell] ^ after[cell]) & ~loose[cell]]
