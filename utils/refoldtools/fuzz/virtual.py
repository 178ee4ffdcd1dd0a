# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sketches as x86-64 machine IR in SSA form: input for two-address lowering."""
import re
from collections.abc import Sequence

from .dialect import SsaWriter, variants
from .mir import (CLOBBER, COMMON_EXITS, COMPARES, CONSTANT_LOADS, LOADS, STORES, MirWriter,
                  address, call, load, store)
from .sketch import Exit

ARITHMETIC = variants("{d}:gr64 = ?64rr {a}, {b}, " + CLOBBER,
                      "ADD", "ADD", "SUB", "XOR", "OR", "IMUL")
READ_FLAGS = ["{d}:gr64 = CMOV64rr {a}, {b}, {cc}, implicit $eflags",
              "{d}:gr64 = ADC64rr {a}, {b}, " + CLOBBER + ", implicit $eflags"]
# Inline assembly's operand kinds. A tied use holds the number of its definition in bits 16 and up.
USE, DEF, EARLY_DEF, TIED = 9, 10, 11, 0x80000009


class VirtualWriter(SsaWriter, MirWriter):
    PREFIX = "%"
    MEMORY = "%0"
    ENTRY_VALUES = ("%1", "%2", "%3")
    FLAG_READERS = READ_FLAGS
    FAMILIES = [
        ARITHMETIC, ARITHMETIC, ARITHMETIC,
        variants("{d}:gr64 = ?, " + CLOBBER, "ADD64ri32 {a}, {i}", "SHL64ri {a}, {i}",
                 "SAR64ri {a}, {i}", "INC64r {a}", "NEG64r {a}", "SHLD64rri8 {a}, {b}, {i}"),
        variants("{d}:gr64 = ?", "COPY {a}", "MOV64ri32 {i}", "NOT64r {a}",
                 "LEA64r {a}, 1, $noreg, {i}, $noreg"),
        [f"{compare}; {{t}}:gr64 = NOT64r {{a}}; {reader.replace('{a}', '{t}')}"
         for compare in COMPARES for reader in READ_FLAGS],
        ["{t}:gr64 = ADD64rr {a}, {b}, implicit-def $eflags;"
         "{d}:gr64 = ADC64rr {t}, {a}, " + CLOBBER + ", implicit $eflags"],
        # Sub-registers: as tied sources, inserted, and gathered into a sequence.
        variants("{t}:gr32 = ?32rr {a}.sub_32bit, {b}.sub_32bit, " + CLOBBER +
                 "; {d}:gr64 = MOVSX64rr32 {t}", "ADD", "SUB", "AND"),
        variants("{t}:gr? = COPY {a}.sub_?bit; {u}:gr? = ADD?ri {t}, {i}, " + CLOBBER +
                 "; {d}:gr64 = INSERT_SUBREG {b}, {u}, %subreg.sub_?bit", "8", "16"),
        variants("{t}:gr16 = COPY {a}.sub_16bit; {v}:gr64 = IMPLICIT_DEF; {u}:gr64 = ?;"
                 "{d}:gr64 = MOVZX64rr16 {u}.sub_16bit",
                 "INSERT_SUBREG {v}, {t}, %subreg.sub_16bit", "REG_SEQUENCE {t}, %subreg.sub_16bit",
                 "INSERT_SUBREG undef {v}, {t}, %subreg.sub_16bit"),
        # Undefined tied sources. The fast allocator mishandles `undef` ones, so it is left to
        # the optimising pipeline to mark them.
        ["{t}:gr64 = IMPLICIT_DEF; {d}:gr64 = AND64ri32 {t}, 0, " + CLOBBER,
         "{t}:gr64 = IMPLICIT_DEF; {u}:gr64 = ADD64rr {t}, {a}, " + CLOBBER + ";" +
         store("{junk}", "{u}")],
        # Several ties, and early clobbers.
        ["{d}:gr64, {t}:gr64 = XADD64rr {a}, {b}, " + CLOBBER + ";" + store("{s}", "{t}"),
         f'INLINEASM &"incq $0\\0Aaddq $2, $0", 0, {EARLY_DEF}, def early-clobber {{d}}:gr64, '
         f'{TIED}, {{a}}(tied-def 3), {USE}, {{b}}, 12, implicit-def dead early-clobber $eflags',
         f'INLINEASM &"notq $1\\0Aleaq ($0,$1,2), $0", 0, {DEF}, def {{d}}:gr64, {DEF}, '
         f'def {{t}}:gr64, {TIED}, {{a}}(tied-def 3), {TIED + (1 << 16)}, {{b}}(tied-def 5)'],
        variants("{t}:fr64 = CVTSI642SDrr {a}, implicit $mxcsr;"
                 "{u}:fr64 = ? ADDSDrr {t}, {t}, implicit $mxcsr;"
                 "{v}:fr64 = ? SUBSDrr {u}, {t}, implicit $mxcsr;"
                 "{d}:gr64 = CVTTSD2SI64rr {v}, implicit $mxcsr",
                 "", "nofpexcept", "nnan nofpexcept"),
        variants("{d}:gr64 = MOV64rm ?", *LOADS, *CONSTANT_LOADS),
        [f"{{d}}:gr64 = {operation}64rm {{a}}, " + source.replace(" ::", f", {CLOBBER} ::")
         for operation in ("ADD", "XOR", "SUB") for source in LOADS[1:]],
        STORES, STORES,
        ["{t}:gr64_nosp = AND64ri32 {b}, 24, " + CLOBBER + ";"
         "MOV64mr {m}, 1, {t}, 0, $noreg, {a} :: (store (s64))",
         f"MOV32mr {address('4')}, {{a}}.sub_32bit :: (store (s32) into %ir.m + 4)"],
        variants(call("?") + "{d}:gr64 = COPY $rax", "observe", "observe", "observe_other"),
    ]
    EXITS = COMMON_EXITS | {
        Exit.SWITCH: ["{t}:gr64_nosp = AND64ri32 {a}, 3, " + CLOBBER + ";"
                      "JMP64m $noreg, 8, {t}, %jump-table.{table}, $noreg"]}

    def function(self) -> str:
        # The same registers, in the class that the verifier wants for reading sub-registers.
        return re.sub(r":gr64\b", ":gr64_with_sub_8bit", super().function())

    def phi(self, result: str, inputs: Sequence[tuple[str, str]]) -> str:
        return f"{result}:gr64 = PHI " + ", ".join(f"{value}, {block}" for value, block in inputs)

    def blocks(self) -> list[tuple[Sequence[str], list[str]]]:
        entry, *rest = self.bodies()
        arguments = ["%0:gr64 = COPY $rdi", "%1:gr64 = COPY $rsi", "%2:gr64 = COPY $rdx",
                     "%3:gr64 = MOV64rm " + load("0").format(m="%0")]
        return [(("$rdi", "$rsi", "$rdx"), arguments + entry),
                *((["$eflags"] if block.flag_reader else [], body)
                  for block, body in zip(self.sketch.blocks[1:], rest))]
