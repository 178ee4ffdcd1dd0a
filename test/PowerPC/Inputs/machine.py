# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs MIR functions under qemu, each on known register contents, and returns what they leave.

A state maps r3-r10 and vs0-vs63 to integers, and "cr" to all eight fields.
"""
import os
import random
import subprocess
from dataclasses import dataclass

import mir

GENERAL = range(3, 11)


@dataclass(frozen=True)
class Machine:
    triple: str
    cpu: str
    qemu: str
    qemu_cpu: str
    unit: str
    """vsx, fpu or spe."""

    @property
    def wide(self):
        return "64" in self.triple

    @property
    def order(self):
        return "little" if "le" in self.qemu else "big"

    @property
    def flags(self):
        return [f"-mtriple={self.triple}", f"-mcpu={self.cpu}"]


# The musl triple gives big-endian code the ELFv2 ABI, which lld can link.
MACHINES = {
    "pwr7": Machine("powerpc64-linux-musl", "pwr7", "qemu-ppc64", "power7", "vsx"),
    "pwr8": Machine("powerpc64le-linux-gnu", "pwr8", "qemu-ppc64le", "power8", "vsx"),
    "pwr9": Machine("powerpc64le-linux-gnu", "pwr9", "qemu-ppc64le", "power9", "vsx"),
    "pwr9-be": Machine("powerpc64-linux-musl", "pwr9", "qemu-ppc64", "power9", "vsx"),
    "pwr10": Machine("powerpc64le-linux-gnu", "pwr10", "qemu-ppc64le", "power10", "vsx"),
    "g4": Machine("powerpc-linux-gnu", "7400", "qemu-ppc", "7400", "fpu"),
    "e500": Machine("powerpc-linux-gnu", "e500", "qemu-ppc", "e500v2", "spe"),
}


def layout(machine):
    """For each register: its name, its size, and the code that loads and stores it at r29."""
    word = ("ld", "std", 8) if machine.wide else ("lwz", "stw", 4)
    load, store, size = ("evldd", "evstdd", 8) if machine.unit == "spe" else word
    rows = [("cr", 4, "lwz 0,0(29); mtcr 0", "mfcr 0; stw 0,0(29)")]
    rows += [(f"r{n}", size, f"{load} {n},0(29)", f"{store} {n},0(29)") for n in GENERAL]
    if machine.unit == "vsx":
        rows += [(f"vs{n}", 16, f"lxvd2x {n},0,29", f"stxvd2x {n},0,29") for n in range(64)]
    if machine.unit == "fpu":
        rows += [(f"vs{n}", 8, f"lfd {n},0(29)", f"stfd {n},0(29)") for n in range(32)]
        rows += [(f"vs{32 + n}", 16, f"lvx {n},0,29", f"stvx {n},0,29") for n in range(32)]
    return rows


def decode(machine, data):
    state = {}
    for index, (name, size, _, _) in enumerate(layout(machine)):
        cell = data[16 * index:][:size]
        state[name] = int.from_bytes(cell[:8], machine.order)
        if name.startswith("vs"):
            state[name] = state[name] << 64 | int.from_bytes(cell[8:], machine.order)
    return state


def driver(machine, names, start):
    rows = layout(machine)

    def address(register, symbol):
        return f"lis {register},{symbol}@ha; addi {register},{register},{symbol}@l\n"

    def walk(label, symbol, column):
        steps = "".join(f"{row[column]}; addi 29,29,16\n" for row in rows)
        return f"{label}: {address(29, symbol)}{steps}"

    return (".abiversion 2\n" * machine.wide + ".globl _start\n_start: addi 1,1,-256\n"
            + "".join(f"bl load; bl {name}; nop; bl report\n" for name in names)
            + "li 0,1; li 3,0; sc\n" + walk("load", "before", 2) + "blr\n"
            + walk("report", "after", 3)
            + f"li 0,4; li 3,1; {address(4, 'after')}li 5,{len(start)}; sc; blr\n"
            + f".data; .p2align 4; before: .byte {','.join(map(str, start))}\n"
            + f"after: .space {len(start)}\n")


def execute(machine, llc, functions, scratch):
    """`functions` maps names to MIR. Returns llc's outcome, the first state and each last one."""
    os.makedirs(scratch, exist_ok=True)
    code, main, program = (os.path.join(scratch, name) for name in ("code.o", "main.o", "program"))
    start = random.Random(1).randbytes(16 * len(layout(machine)))
    done = mir.run([*llc, *machine.flags, "-x=mir", "-refold-stats", "-filetype=obj", "-o", code],
                   "".join(functions.values()))
    mir.run(["llvm-mc", f"-triple={machine.triple}", f"-mcpu={machine.cpu}", "-filetype=obj",
             "-o", main], driver(machine, functions, start))
    mir.run(["ld.lld", main, code, "-o", program])
    output = subprocess.run([machine.qemu, "-cpu", machine.qemu_cpu, program], check=True,
                            stdout=subprocess.PIPE).stdout
    assert len(output) == len(start) * len(functions)
    return done, decode(machine, start), {
        name: decode(machine, output[index * len(start):][:len(start)])
        for index, name in enumerate(functions)}
