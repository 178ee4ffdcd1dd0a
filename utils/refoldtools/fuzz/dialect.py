# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What the three ways of writing a sketch share.

A function is `i64 f(ptr m, i64, i64)`; driver.cpp describes the memory at m and defines
what it calls. Templates separate lines with ';' and have these fields:

  d         the variable written       a, b     variables read
  t to w    temporaries                m        the pointer to memory
  i         a small number             s, k     offsets of a writable and a constant slot
  cc        a condition                x, y, z  successors
"""
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import ClassVar, TypeVar

from .sketch import VARIABLES, Block, Exit, Sketch, Step

Entry = TypeVar("Entry")

FUEL, JUNK = 48, 56
"""Offsets in memory. Nothing observes what is stored in the junk slot, so it may be undefined."""

DECLARATIONS = """\
declare i64 @observe(i64)
declare i64 @observe_other(i64)
declare i64 @observe_many(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64)
declare void @maybe_throw(i64)
declare void @caught(ptr)
declare void @leave(i64) noreturn
declare i32 @__gxx_personality_v0(...)"""

DEBUG_UNIT = """\
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "fuzz.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)"""


def pick(table: Sequence[Entry], choice: int) -> Entry:
    return table[choice % len(table)]


def variants(template: str, *fillings: str) -> list[str]:
    """The template with '?' replaced by each of the fillings."""
    return [template.replace("?", filling) for filling in fillings]


@dataclass
class Writer:
    """Writes one function. Subclasses give the tables, and the text around the blocks."""

    sketch: Sketch
    number: int
    debug: bool

    SUFFIX: ClassVar[str]
    FAMILIES: ClassVar[Sequence[Sequence[str]]]
    FLAG_READERS: ClassVar[Sequence[str]]
    EXITS: ClassVar[Mapping[Exit, Sequence[str]]]
    PAD: ClassVar[str]
    CONDITIONS: ClassVar[Sequence[str]]
    LOCATION: ClassVar[str]
    """Says that the source variable is now in `a`."""
    UNWINDING: ClassVar[str] = "uwtable personality ptr @__gxx_personality_v0"

    @property
    def name(self) -> str:
        return f"f{self.sketch.seed}"

    @property
    def metadata(self) -> int:
        """The function's subprogram. Its variable and its location have the next numbers."""
        return 5 + 3 * self.number

    def label(self, index: int) -> str:
        raise NotImplementedError

    def registers(self, step: Step, template: str) -> Mapping[str, object]:
        raise NotImplementedError

    def expand(self, template: str, step: Step, block: Block) -> list[str]:
        text = template.format(
            **self.registers(step, template), **dict(zip("xyz", map(self.label, block.successors))),
            i=step.constant % 5 + 1, s=step.constant % 4 * 8, k=32 + step.constant % 2 * 8,
            cc=self.CONDITIONS[step.constant % len(self.CONDITIONS)], fuel=FUEL, junk=JUNK,
            variable=self.metadata + 1, location=self.metadata + 2,
            unique=f"{self.name}_{block.index}", table=block.index)
        return [line.strip() for line in text.split(";") if line]

    def block_lines(self, block: Block) -> list[str]:
        lines = self.expand(self.PAD, block.exit_operands, block) if block.is_pad else []
        if step := block.flag_reader:
            lines += self.expand(pick(self.FLAG_READERS, step.member), step, block)
        for step in block.steps:
            lines += self.expand(pick(pick(self.FAMILIES, step.family), step.member), step, block)
            if self.debug and (len(lines) + step.constant) % 3 == 0:
                lines += self.expand(self.LOCATION, step, block)
        if self.debug and not block.steps:
            lines += self.expand(self.LOCATION, block.exit_operands, block)
        last = block.exit_operands
        return lines + self.expand(pick(self.EXITS[block.exit], last.member), last, block)

    def definition(self, body: str) -> str:
        """The IR function, with its debug information."""
        scope = self.metadata
        text = (f"define i64 @{self.name}(ptr %m, i64 %p, i64 %q) {self.sketch.attribute} "
                f"{self.UNWINDING} {f'!dbg !{scope} ' if self.debug else ''}"
                f"{{\n{body}\n}}")
        return text if not self.debug else f"""{text}
!{scope} = distinct !DISubprogram(name: "f", file: !1, type: !3, unit: !0,
                                  spFlags: DISPFlagDefinition)
!{scope + 1} = !DILocalVariable(name: "v", scope: !{scope}, type: !4)
!{scope + 2} = !DILocation(line: 1, scope: !{scope})"""

    @classmethod
    def ir_module(cls, definitions: Sequence[str], names: Sequence[str], debug: bool) -> str:
        table = "".join(f"ptr @{name}, " for name in names)
        return "\n".join([DECLARATIONS, *definitions, DEBUG_UNIT if debug else "",
                          f"@Functions = constant [{len(names) + 1} x ptr] [{table}ptr null]\n"])

    @classmethod
    def module(cls, sketches: Sequence[Sketch], debug: bool = False) -> str:
        raise NotImplementedError


@dataclass
class SsaWriter(Writer):
    """Gives each value a name of its own, and each variable a phi wherever paths join."""

    values: list[str] = field(default_factory=list)
    names: Iterator[int] = field(default_factory=lambda: count(10))

    PREFIX: ClassVar[str]
    MEMORY: ClassVar[str]
    ENTRY_VALUES: ClassVar[Sequence[str]]

    def fresh(self) -> str:
        return f"{self.PREFIX}{next(self.names)}"

    def phi(self, result: str, inputs: Sequence[tuple[str, str]]) -> str:
        raise NotImplementedError

    def registers(self, step: Step, template: str) -> Mapping[str, object]:
        names = {"a": self.values[step.left], "b": self.values[step.right], "m": self.MEMORY}
        names |= {name: self.fresh() for name in "dtuvw" if f"{{{name}}}" in template}
        if "d" in names:
            self.values[step.result] = names["d"]
        return names

    def bodies(self) -> list[list[str]]:
        """The lines of each block. A block's only predecessor always has a lower number."""
        blocks = self.sketch.blocks
        predecessors = [self.sketch.predecessors(index) for index in range(len(blocks))]
        at_start: list[list[str]] = []
        at_end: list[list[str]] = []
        bodies = []
        for block, sources in zip(blocks, predecessors):
            if len(sources) > 1:
                at_start.append([self.fresh() for _ in range(VARIABLES)])
            else:
                at_start.append(at_end[sources[0]] if sources else list(self.ENTRY_VALUES))
            self.values = list(at_start[-1])
            bodies.append(self.block_lines(block))
            at_end.append(self.values)
        for body, results, sources in zip(bodies, at_start, predecessors):
            if len(sources) > 1:
                body[:0] = [self.phi(result, [(at_end[source][variable], self.label(source))
                                              for source in sources])
                            for variable, result in enumerate(results)]
        return bodies
