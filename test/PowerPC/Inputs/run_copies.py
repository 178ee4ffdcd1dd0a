# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: run_copies.py SCRATCH LLC...

Executes copies on each machine. The destination must get the value, and nothing else may change,
the source included unless it is killed.
"""
import itertools
import struct
import sys

import mir
import model
from machine import GENERAL, MACHINES, execute

FIELDS = [f"cr{n}" for n in range(8)]
BITS = [field + bit for field in FIELDS for bit in model.BITS]


def routes(machine):
    """Tuples of registers, from the source to the destination."""
    general = ["r4", "x4"] if machine.wide else ["r4"]
    yield from itertools.product(general, ["r3", "r4", "x3", "x4"] if machine.wide else ["r3"])
    for register, condition in itertools.product(general, FIELDS + BITS):
        yield from [(register, condition), (condition, register)]
    yield from [("cr2", "cr5"), ("cr2eq", "cr5lt"), ("cr2eq", "cr2gt"), ("cr2gt", "cr2eq")]
    yield ("x4", "ctr8", "x3") if machine.wide else ("r4", "ctr", "r3")
    if machine.unit == "spe":
        yield "s4", "s3"
    else:
        yield from [("f2", "f1"), ("v2", "v1"), ("fpair2", "fpair6"), ("r4", "vrsave", "r3")]
    if machine.unit == "vsx":
        sources, dests = ["f2", "vf2", "vsl2", "v2"], ["f1", "vf1", "vsl1", "v1"]
        yield from itertools.product(sources, dests + sources)
        yield from [("g8p2", "g8p4"), ("vsrp2", "vsrp17"), ("vsrp17", "vsrp2")]
        if machine.cpu != "pwr7":
            yield from itertools.product(general, dests)
            yield from itertools.product(sources, general)
    if machine.cpu == "pwr10":
        yield from [("uacc1", "uacc2"), ("uacc1", "acc2", "uacc3"), ("uacc1", "acc1", "uacc2"),
                    ("uacc1", "acc2", "acc0", "uacc0"), ("uacc1", "acc1", "uacc1")]


def as_single(double):
    return struct.unpack(">I", struct.pack(">f", double))[0]


def special_cases(machine):
    """Code whose result is not the source's value: (lines, check of the two states)."""
    wide, r = "8" * machine.wide, "x" if machine.wide else "r"
    mask = (1 << (64 if machine.wide else 32)) - 1
    yield [f"${r}3 = COPY $zero{wide}"], lambda _, end: end["r3"] & mask == 0
    yield ([f"${r}5 = COPY $lr{wide}", f"$lr{wide} = COPY ${r}4", f"${r}3 = COPY $lr{wide}",
            f"$lr{wide} = COPY ${r}5"],
           lambda start, end: (end["r3"] ^ start["r4"]) & mask & ~3 == 0)
    yield ([f"${r}4 = LIS{wide} 8192", f"$carry = COPY ${r}4", f"${r}3 = COPY $carry",
            "$r5 = LI 0", "$r5 = ADDZE $r5, implicit-def $carry, implicit $carry"],
           lambda _, end: (end["r3"] & mask, end["r5"] & mask) == (1 << 29, 1))
    yield (["$cr1 = COPY $r1", "$r3 = COPY $cr1", "$r4 = RLWINM $r1, 0, 28, 31"],
           lambda _, end: end["r3"] & mask == end["r4"] & mask)
    if machine.unit == "spe":
        single = as_single(-2.5)
        yield ([f"$r4 = LIS {(single >> 16) - 65536}", "$s3 = COPY $r4", "$r5 = COPY $s3"],
               lambda _, end: struct.pack(">Q", end["r3"]) == struct.pack(">d", -2.5)
               and end["r5"] & mask == single)


def check(name, machine, llc, scratch):
    # Everything that the state holds is live, so only r0, r11 and r12 are free for the copy.
    live = [f"{'x' if machine.wide else 'r'}{n}" for n in GENERAL] + FIELDS
    functions, checks = {}, {}
    for route, kill in itertools.product(routes(machine), ("killed ", "")):
        if route[0] == route[1]:
            continue
        label = f"copy_{'_'.join(route)}_{kill.strip()}"
        lines = [f"${dest} = COPY {kill}${source}" for source, dest in zip(route, route[1:])]
        gone = {cell for cell, _, _ in model.pieces(route[0])} if kill else set()
        out = [r for r in live if model.pieces(r)[0][0] not in gone]
        if "cr" in gone:
            out += [bit for bit in BITS if not bit.startswith(route[0])]
        functions[label] = mir.function(label, sorted({*live, route[0]}), lines, [*out, route[-1]])
        spared = [register.replace("acc", "uacc").replace("uu", "u")
                  for register in route[0 if kill else 1:]]
        checks[label] = (lambda start, end, route=route, spared=spared:
                         model.copied(start, end, route[-1], route[0])
                         and not model.disturbed(start, end, spared))
    for index, (lines, verdict) in enumerate(special_cases(machine)):
        functions[f"special{index}"] = mir.function(f"special{index}", live, lines, live)
        checks[f"special{index}"] = verdict

    done, start, ends = execute(machine, [*llc, "-start-before=postrapseudos"], functions, scratch)
    assert mir.fired(done, "ppc-copy") >= len(functions)
    wrong = [label for label, end in ends.items() if not checks[label](start, end)]
    print(f"{name}: {len(functions)} copies, wrong: {wrong}")
    return not wrong


sys.exit(not all([check(*item, sys.argv[2:], sys.argv[1]) for item in MACHINES.items()]))
