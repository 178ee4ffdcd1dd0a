# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sketches as x86-64 machine IR after allocation: input for branch folding and block placement."""
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from .dialect import variants
from .mir import (CLOBBER, COMMON_EXITS, COMPARES, CONSTANT_LOADS, LOADS, STORES, MirWriter,
                  address, branch, call, load, store)
from .sketch import Exit, Step


@dataclass(frozen=True)
class Register:
    """Templates name the narrower parts as {a.e}, {a.w} and {a.l}."""

    whole: str
    e: str
    w: str
    l: str  # noqa: E741

    def __str__(self) -> str:
        return self.whole


def numbered(number: int) -> Register:
    return Register(*(f"$r{number}{width}" for width in ("", "d", "w", "b")))


# Variables survive calls; temporaries do not have to.
VARIABLES = (Register("$rbx", "$ebx", "$bx", "$bl"), numbered(12), numbered(13))
TEMPORARIES = (Register("$rax", "$eax", "$ax", "$al"), Register("$rcx", "$ecx", "$cx", "$cl"),
               Register("$rdx", "$edx", "$dx", "$dl"), numbered(8))
MEMORY = "$r15"
WHOLE = {part: each.whole for each in VARIABLES + TEMPORARIES
         for part in (each.whole, each.e, each.w, each.l)}
WHOLE |= {name: name for name in (MEMORY, "$rdi", "$rsi", "$eflags", "$xmm0")}
NARROW = {part for each in VARIABLES + TEMPORARIES for part in (each.w, each.l)}
OPERAND = re.compile(r"(implicit-def (?:dead )?|undef )?(\$\w+)( =)?")


@lru_cache(maxsize=1 << 16)
def effects(line: str) -> tuple[frozenset[str], frozenset[str]]:
    """The registers that an instruction reads, and those whose old value it ends."""
    reads, writes = set(), set()
    for marker, name, assigned in OPERAND.findall("" if line.startswith("DBG_") else line):
        if name not in WHOLE or marker == "undef ":
            continue
        if not marker and not assigned:
            reads.add(WHOLE[name])
        elif name not in NARROW:
            writes.add(WHOLE[name])
    return frozenset(reads), frozenset(writes)


def live_before(line: str, live_after: frozenset[str]) -> frozenset[str]:
    reads, writes = effects(line)
    return live_after - writes | reads


def with_kills(lines: list[str], live: frozenset[str]) -> list[str]:
    marked = []
    for line in reversed(lines):
        for name in sorted(effects(line)[0] - live):
            before, found, after = line.rpartition(name)
            is_use = not after.startswith(" =") and not before.endswith(("def ", "dead "))
            if found and is_use:
                line = f"{before}killed {name}{after}"
        live = live_before(line, live)
        marked.append(line)
    return marked[::-1]


@lru_cache(maxsize=1 << 16)
def renamable(line: str) -> str:
    """Marks the explicit operands that no calling convention fixes."""
    if re.search(r"\$r[ds]i\b|COPY (killed )?\$rax|^\$rax = COPY|^RET|^DBG_", line):
        return line
    explicit, separator, implicit = line.partition("implicit")
    return re.sub(r"\$\w+", lambda name: "renamable " * (name[0] in WHOLE) + name[0],
                  explicit) + separator + implicit


ARITHMETIC = variants("{d} = ?64rr {d}, {b}, " + CLOBBER, "ADD", "SUB", "XOR", "OR", "IMUL")
KEEP_FLAGS = variants("{d} = ?", "COPY {a}", "MOV64ri32 {i}", "NOT64r {d}",
                      "LEA64r {a}, 2, {b}, {i}, $noreg")
READ_FLAGS = ["{d} = CMOV64rr {d}, {b}, {cc}, implicit $eflags",
              "{d} = ADC64rr {d}, {b}, " + CLOBBER + ", implicit $eflags",
              "{d.l} = SETCCr {cc}, implicit $eflags"]
NEIGHBOURS = [("{d} = MOV64rm " + address("0") + loaded,
               "MOV64mr " + address("8") + ", {a}" + stored)
              for loaded, stored in (("", ""), (" :: (load (s64))", " :: (store (s64))"),
                                     (" :: (load (s64) from %ir.m)",
                                      " :: (store (s64) into %ir.m + 8)"))]


class PhysicalWriter(MirWriter):
    FLAG_READERS = READ_FLAGS
    FAMILIES = [
        ARITHMETIC, ARITHMETIC, KEEP_FLAGS, KEEP_FLAGS,
        ["{d.e} = MOV32r0 " + CLOBBER + ", implicit-def {d}",
         "{d.e} = MOV32ri {i}, implicit-def {d}",
         "{d} = SHL64ri {d}, {i}, " + CLOBBER, "{d} = XOR64rr undef {d}, undef {d}, " + CLOBBER],
        [f"{compare}; {reader}" for compare in COMPARES for reader in READ_FLAGS],
        # Parts of registers.
        variants("?, implicit {d}, implicit-def {d}", "{d.l} = MOV8ri {i}", "{d.w} = MOV16ri {i}",
                 "{d.l} = MOV8rr {a.l}"),
        ["{d.l} = MOV8ri {i}", "{d} = MOVZX64rr8 {a.l}", "{d} = MOVSX64rr32 {a.e}"],
        # Through a temporary, which near copies may name differently.
        variants("{t} = ?; {d} = ADD64rr {d}, {t}, " + CLOBBER, "MOV64ri32 {i}",
                 "MOV64rm " + load("{s}"), "LEA64r {a}, 4, {b}, 0, $noreg"),
        ["{t} = LEA64r {a}, 1, $noreg, {i}, $noreg;" + store("{s}", "{t}")],
        # The same instruction with a real and with an undefined input.
        ["{t} = LEA64r {a}, 1, $noreg, {i}, $noreg;" + store("{s}", "{t}"),
         "{t} = LEA64r undef {a}, 1, $noreg, {i}, $noreg;" + store("{junk}", "{t}")],
        ["{t} = COPY {a};" + store("{junk}", "{t}"), store("{junk}", "undef {t}"),
         "{t} = IMPLICIT_DEF;" + store("{junk}", "{t}")],
        variants("$xmm0 = CVTSI642SDrr {a}, implicit $mxcsr;"
                 "$xmm0 = ? ADDSDrr $xmm0, $xmm0, implicit $mxcsr;"
                 "{d} = CVTTSD2SI64rr $xmm0, implicit $mxcsr", "", "nofpexcept", "nnan nofpexcept"),
        variants("{d} = MOV64rm ?", *LOADS), variants("{d} = MOV64rm ?", *CONSTANT_LOADS),
        STORES, STORES,
        ["{t} = COPY {b}; {t} = AND64ri32 {t}, 24, " + CLOBBER + ";"
         "MOV64mr {m}, 1, {t}, 0, $noreg, {a} :: (store (s64))",
         f"MOV32mr {address('4')}, {{a.e}} :: (store (s32) into %ir.m + 4)"],
        # Neighbouring accesses, which near copies describe differently or not at all.
        [f"{first}; {second}" for pair in NEIGHBOURS for first, second in (pair, pair[::-1])],
        variants(call("?") + "{d} = COPY $rax", "observe", "observe", "observe_other"),
        ['INLINEASM &"nop", 1', "MEMBARRIER", "MFENCE"],
    ]
    EXITS = COMMON_EXITS | {
        Exit.BRANCH: [branch(compare + between) for compare in COMPARES
                      for between in ("", "", ";" + KEEP_FLAGS[1])],
        Exit.SWITCH: ["{t} = COPY {a}; {t} = AND64ri32 {t}, 3, " + CLOBBER + ";"
                      "JMP64m $noreg, 8, {t}, %jump-table.{table}, $noreg"]}

    def registers(self, step: Step, template: str) -> Mapping[str, object]:
        return {"d": VARIABLES[step.result], "a": VARIABLES[step.left], "b": VARIABLES[step.right],
                "t": TEMPORARIES[step.temporary], "m": MEMORY}

    def blocks(self) -> list[tuple[Sequence[str], list[str]]]:
        blocks = self.sketch.blocks
        bodies = [self.block_lines(block) for block in blocks]
        bodies[0][:0] = ["$r15 = COPY $rdi", "$rbx = COPY $rsi", "$r12 = COPY $rdx",
                         "$r13 = MOV64rm " + load("0").format(m="$rdi")]
        live_in: list[frozenset[str]] = [frozenset()] * len(blocks)

        def live_out(index: int) -> frozenset[str]:
            return frozenset().union(*(live_in[each] for each in blocks[index].successors))

        previous = None
        while previous != live_in:
            previous = list(live_in)
            for index in reversed(range(len(blocks))):
                live = live_out(index)
                for line in reversed(bodies[index]):
                    live = live_before(line, live)
                live_in[index] = live
        # Rules must cope both with exact flags and with none.
        if self.sketch.seed % 3:
            bodies = [with_kills(body, live_out(index)) for index, body in enumerate(bodies)]
        if self.sketch.seed % 4:
            bodies = [list(map(renamable, body)) for body in bodies]
        return [(sorted(live), body) for live, body in zip(live_in, bodies)]
