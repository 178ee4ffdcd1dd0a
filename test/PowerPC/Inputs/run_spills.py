# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: run_spills.py SCRATCH LLC...

Executes a spill and a reload of each class on each machine, with every register of the value's
kind overwritten in between. Then again in a frame too large for a 16-bit offset, with every
general register live, where frame lowering needs the scavenging slots that a spill asks for.
"""
import sys

import mir
import model
from machine import MACHINES, execute

LARGE = "stack:\n  - { id: 0, size: 70000, alignment: 16 }\n"


def classes(machine):
    """(class, source, destination)"""
    yield from [("gprc", "r4", "r3"), ("crrc", "cr5", "cr1"), ("crbitrc", "cr5eq", "cr1gt"),
                ("crbitrc", "cr5gt", "cr1gt"), ("crbitrc", "cr5lt", "cr1gt")]
    if machine.unit == "spe":
        yield "sperc", "s4", "s3"
        return
    yield from [("f8rc", "f2", "f1"), ("f4rc", "f2", "f1"), ("vrrc", "v2", "v3")]
    if machine.unit == "vsx":
        yield from [("g8rc", "x4", "x3"), ("g8prc", "g8p2", "g8p4"), ("vsrc", "vsl2", "v3"),
                    ("vslrc", "v2", "vsl3"), ("vsfrc", "f2", "vf3"), ("vfrc", "vf2", "f1"),
                    ("vrrc_with_sub_64_in_spilltovsrrc", "v2", "v3")]
    if machine.unit == "vsx" and machine.cpu != "pwr7":
        yield from [("vssrc", "f2", "vf3"), ("spilltovsrrc", "x4", "x3")]
    if machine.cpu == "pwr10":
        yield from [("vsrprc", "vsrp1", "vsrp17"), ("uaccrc", "uacc1", "uacc2"),
                    ("accrc", "uacc1", "uacc2")]


def wipe(machine):
    """Zeroes the registers that the allocator tries first."""
    lines = [f"$r{n} = LI 0" for n in range(3, 11)]
    lines += [f"$cr{n}{bit} = CRUNSET" for n in (0, 1, 5) for bit in model.BITS]
    if machine.unit == "spe":
        return lines + [f"$s{n} = EVSPLATI 0" for n in range(3, 11)]
    lines += [f"$v{n} = V_SET0" for n in range(8)]
    if machine.unit == "vsx":
        return lines + [f"$vsl{n} = XXLXORz" for n in range(14)]
    return lines + [f"$f{n} = FMR $f13" for n in range(13)]


def function(machine, label, case, large):
    kind, source, dest = case
    lines, hold, use = [], [], []
    if kind in ("f4rc", "vssrc"):
        # Only a value that is exact as a float survives a four-byte slot.
        lines = ["$f2 = FRSP $f2, implicit $rm", "$f13 = FMR $f2"]
    if large:
        # Leave room for the value itself, and no more.
        taken = {"g8prc": (4, 5, 8, 9)}.get(kind, (3, 4) if source[0] in "rxs" else ())
        r, wide = ("x", "8") if machine.wide else ("r", "")
        busy = [n for n in [0, *range(3, 13), *range(14, 30)] if n not in taken]
        hold = [f"${r}{n} = LI{wide} {n}" for n in busy]
        use = ["NOP " + ", ".join(f"implicit ${r}{n}" for n in busy)]
    lines += [*hold, f"%0:{kind} = COPY ${source}", *use, "B %bb.1", "bb.1:",
              *["liveins: $f13"] * (machine.unit != "spe"), *wipe(machine),
              *hold, "NOP implicit %0", *use, f"${dest} = COPY %0"]
    if kind in ("f4rc", "vssrc"):
        lines = [line for line in lines if not line.startswith("$vsl13")]
    live = [source] + ["f13"] * (machine.unit != "spe")
    return mir.function(label, live, lines, [dest], LARGE * large)


def check(name, machine, llc, scratch):
    cases = {f"{case[0]}_{case[1]}_{'large' if large else 'small'}": (case, large)
             for case in classes(machine) for large in (False, True)}
    functions = {label: function(machine, label, *case) for label, case in cases.items()}
    done, start, ends = execute(machine, [*llc, "-O0", "-start-before=regallocfast"], functions,
                                scratch)
    assert mir.fired(done, "ppc-spill") >= len(cases) <= mir.fired(done, "ppc-reload")
    wrong = []
    for label, ((kind, source, dest), _) in cases.items():
        end = ends[label]
        if not (model.copied(end, end, dest, "f13") if kind in ("f4rc", "vssrc")
                else model.copied(start, end, dest, source)):
            wrong.append(label)
    print(f"{name}: {len(cases)} spills, wrong: {wrong}")
    return not wrong


sys.exit(not all([check(*item, sys.argv[2:], sys.argv[1]) for item in MACHINES.items()]))
