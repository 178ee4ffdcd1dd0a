# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What the two x86-64 machine IR dialects share."""
import textwrap
from collections.abc import Sequence

from .dialect import Writer
from .sketch import Block, Exit, Sketch

CLOBBER = "implicit-def dead $eflags"
STACK = f"implicit-def dead $rsp, {CLOBBER}, implicit-def dead $ssp, implicit $rsp, implicit $ssp"
CALL_OPERANDS = "csr_64, implicit $rsp, implicit $ssp, implicit $rdi"


def address(offset: str) -> str:
    return f"{{m}}, 1, $noreg, {offset}, $noreg"


def load(offset: str, kind: str = "load") -> str:
    return f"{address(offset)} :: ({kind} (s64) from %ir.m + {offset})"


def store(offset: str, value: str, kind: str = "store") -> str:
    return f"MOV64mr {address(offset)}, {value} :: ({kind} (s64) into %ir.m + {offset})"


def call(callee: str, argument: str = "COPY {a}") -> str:
    return (f"ADJCALLSTACKDOWN64 0, 0, 0, {STACK}; $rdi = {argument};"
            f"CALL64pcrel32 @{callee}, {CALL_OPERANDS}, implicit-def $rsp, implicit-def $ssp, "
            f"implicit-def $rax; ADJCALLSTACKUP64 0, 0, {STACK};")


def branch(compare: str, condition: str = "{cc}") -> str:
    return f"{compare}; JCC_1 {{x}}, {condition}, implicit $eflags; JMP_1 {{y}}"


LOADS = [load("{s}"), load("{s}"), load("{s}", "volatile load"), load("{s}", "load acquire")]
CONSTANT_LOADS = [load("{k}", kind) for kind in
                  ("dereferenceable invariant load", "load", "volatile load")]
STORES = [store("{s}", "{a}", kind)
          for kind in ("store", "store", "volatile store", "store release")]
COMPARES = ["CMP64rr {a}, {b}, implicit-def $eflags", "TEST64ri32 {a}, {i}, implicit-def $eflags"]

COMMON_EXITS = {
    Exit.RETURN: ["$rax = COPY {a}; RET 0, $rax"],
    Exit.TAIL_CALL: [f"$rdi = COPY {{a}}; TCRETURNdi64 @observe, 0, {CALL_OPERANDS}"],
    Exit.NO_RETURN: [call("leave"), call("leave", "MOV64ri32 {i}")],
    Exit.JUMP: ["JMP_1 {x}"],
    Exit.BRANCH: [branch(compare) for compare in COMPARES],
    Exit.LOOP: [branch(f"DEC64m {address('{fuel}')}, implicit-def $eflags", "15")],
    Exit.INVOKE: ["EH_LABEL <mcsymbol .Lbegin{unique}>;" + call("observe") +
                  "EH_LABEL <mcsymbol .Lend{unique}>; JMP_1 {x}"],
}


class MirWriter(Writer):
    SUFFIX = ".mir"
    CONDITIONS = ("2", "3", "4", "5", "12", "15")
    LOCATION = "DBG_VALUE {a}, $noreg, !{variable}, !DIExpression(), debug-location !{location}"
    PAD = "EH_LABEL <mcsymbol .Lpad{unique}>"

    def label(self, index: int) -> str:
        return f"%bb.{self.sketch.layout.index(index)}"

    def blocks(self) -> list[tuple[Sequence[str], list[str]]]:
        """The live-in registers and the lines of each block."""
        raise NotImplementedError

    def block_text(self, block: Block, live_in: Sequence[str], lines: list[str]) -> str:
        position = self.sketch.layout.index(block.index)
        if lines[-1] == f"JMP_1 %bb.{position + 1}" and block.exit_operands.constant % 4:
            lines = lines[:-1]
        weights = (1, 1 + block.exit_operands.family % 3 * 50, 1)
        successors = (f"{self.label(each)}({weight})"
                      for each, weight in zip(block.successors, weights))
        return "\n    ".join([f"  bb.{position}{' (landing-pad)' if block.is_pad else ''}:",
                              f"successors: {', '.join(successors)}",
                              f"liveins: {', '.join(live_in)}", *lines])

    def jump_tables(self) -> str:
        entries = [f"{{id: {block.index}, blocks: "
                   f"{[self.label(block.successors[case % 3]) for case in range(4)]}}}"
                   for block in self.sketch.blocks if block.exit == Exit.SWITCH]
        return f"jumpTable: {{kind: block-address, entries: [{', '.join(entries)}]}}"

    def function(self) -> str:
        blocks = self.blocks()
        return "\n".join([
            f"---\nname: {self.name}\ntracksRegLiveness: true",
            "frameInfo: {adjustsStack: true, hasCalls: true}", self.jump_tables(), "body: |",
            *(self.block_text(self.sketch.blocks[index], *blocks[index])
              for index in self.sketch.layout), "...\n"])

    @classmethod
    def module(cls, sketches: Sequence[Sketch], debug: bool = False) -> str:
        writers = [cls(sketch, number, debug) for number, sketch in enumerate(sketches)]
        ir = cls.ir_module([writer.definition("  unreachable") for writer in writers],
                           [writer.name for writer in writers], debug)
        return (f"--- |\n{textwrap.indent(ir, '  ')}...\n" +
                "".join(writer.function() for writer in writers))
