# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: run_inserts.py SCRATCH LLC...

Commutes RLWIMI with each of the 1,024 masks, checks the result against a model of the
instruction, and executes it.
"""
import itertools
import re
import sys

import mir
from machine import MACHINES, execute

MASKS = list(itertools.product(range(32), repeat=2))


def mask(begin, end):
    """Ones from bit `begin` to bit `end`, wrapping round; bit 0 is the most significant."""
    return sum(1 << 31 - (begin + step) % 32 for step in range((end - begin) % 32 + 1))


def function(opcode, begin, end):
    # The tied input stays live and the other dies, so commuting saves a copy.
    flags = ", implicit-def dead $cr0" * opcode.endswith("_rec")
    return mir.function(f"mask_{begin}_{end}", ["r3", "r4"],
                        ["%0:gprc = COPY $r3", "%1:gprc = COPY $r4",
                         f"%2:gprc = {opcode} %0, %1, 0, {begin}, {end}{flags}",
                         "$r5 = COPY %2", "$r6 = COPY %0"], ["r5", "r6"])


def check(name, opcode, llc, scratch):
    machine = MACHINES[name]
    lowered = mir.run([*llc, *machine.flags, "-x=mir", "-run-pass=livevars,twoaddressinstruction"],
                      "".join(function(opcode, *ends) for ends in MASKS))
    bodies, commuted = mir.bodies(lowered.stdout), 0
    for begin, end in MASKS:
        inserted, *ends = re.search(r"RLWIMI.*%(\d), 0, (\d+), (\d+)",
                                    "\n".join(bodies[f"mask_{begin}_{end}"])).groups()
        from_second = mask(*map(int, ends)) ^ (0xFFFFFFFF if inserted == "0" else 0)
        assert from_second == mask(begin, end), (begin, end)
        commuted += inserted == "0"

    functions = {name: mir.function(name, ["r3", "r4"], body, ["r5", "r6"])
                 for name, body in bodies.items()}
    _, start, ends = execute(machine, [*llc, "-O0", "-start-before=regallocfast"], functions,
                             scratch)
    for begin, end in MASKS:
        wanted = start["r4"] & mask(begin, end) | start["r3"] & ~mask(begin, end)
        assert (ends[f"mask_{begin}_{end}"]["r5"] ^ wanted) & 0xFFFFFFFF == 0, (begin, end)
    print(f"{name} {opcode}: {commuted} commuted, {len(ends)} executed")


for arguments in [("pwr8", "RLWIMI"), ("pwr7", "RLWIMI_rec"), ("g4", "RLWIMI")]:
    check(*arguments, sys.argv[2:], sys.argv[1])
