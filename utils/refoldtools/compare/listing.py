# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The functions of an object or image, as text that does not depend on where code lies."""
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..process import run
from ..toolchain import Llvm

SYMBOL = re.compile(r"^(.*?) *\|([0-9a-f]+)\| +[tTwW] +\|(?! *OBJECT)[^|]*\| *([0-9a-f]*)\|", re.M)
SECTION = re.compile(r"Disassembly of section (.*):")
HEADING = re.compile(r"([0-9a-f]+) <(.*)>:")
INSTRUCTION = re.compile(r" *([0-9a-f]+):[0-9a-f ]*\t(.*?)(?:\s*[@#] imm = \S+)?")
RELOCATION = re.compile(r"\t+([0-9a-f]+): +(\S+)\s+(.*?) *")
REFERENCE = re.compile(r"(?P<head>.*?) (?P<comment>[#@] )?(?:0x(?P<address>[0-9a-f]+) )?"
                       r"<(?P<symbol>.*?)(?:\+0x(?P<offset>[0-9a-f]+))?>")
DISPLACEMENT = re.compile(r"(, )?#-?\w+(?=\]?$)|-?0x[0-9a-f]+(?=\((%rip|\w+)\))")
RISCV_BRANCH = re.compile(r"R_RISCV_(RVC_)?(BRANCH|JUMP|JAL)")
TABLE_BRANCH = re.compile(r"tb[bh] |(add|mov) pc, ")
THIN_LTO_SUFFIX = re.compile(r"\.llvm\.\d+")


@dataclass
class Function:
    symbol: str
    size: int = 0
    lines: list[str] = field(default_factory=list)


@dataclass
class Instruction:
    address: int
    text: str
    relocation: str = ""
    local_target: int | None = None
    """Where a relocation says that it branches to."""


@dataclass
class Body:
    symbol: str
    start: int
    size: int
    instructions: list[Instruction] = field(default_factory=list)


def riscv_branch_targets(llvm: Llvm, file: Path) -> dict[tuple[str, int], int]:
    """By section and address. The linker may shorten the code between, so each branch has a
    relocation, and their labels all have one name."""
    targets, section = {}, ""
    for line in run([llvm.tool("llvm-readelf"), "--relocations", file]).stdout.splitlines():
        match line.split():
            case ["Relocation", "section", name, *_]:
                section = name.strip("'").removeprefix(".rela")
            case [offset, _, kind, value, *_] if RISCV_BRANCH.fullmatch(kind):
                targets[section, int(offset, 16)] = int(value, 16)
    return targets


def read_bodies(llvm: Llvm, file: Path) -> list[Body]:
    """Of several aliases, only the one that the disassembler uses counts."""
    symbols = run([llvm.tool("llvm-nm"), "--defined-only", "--format=sysv", file]).stdout
    sizes = {(name, int(address, 16)): int(size or "0", 16)
             for name, address, size in SYMBOL.findall(symbols) if not name.startswith(".L")}
    text = run([llvm.tool("llvm-objdump"), "--disassemble", "--disassemble-zeroes", "--reloc",
                "--no-show-raw-insn", file]).stdout
    branches = riscv_branch_targets(llvm, file) if "R_RISCV_" in text else {}
    bodies: list[Body] = []
    section, body, last = "", None, None
    for line in text.splitlines():
        if found := INSTRUCTION.fullmatch(line):
            words = " ".join(found[2].split())
            if last and last.relocation and last.text.startswith("auipc"):
                # The second half of a call that is not yet relocated seems to go to the first.
                words = words.partition(" <")[0] if words.startswith(("jalr", "jr")) else words
            last = Instruction(int(found[1], 16), words)
            if body and (not body.size or last.address < body.start + body.size):
                body.instructions.append(last)
        elif (found := RELOCATION.fullmatch(line)) and last and found[3][:5] != "*ABS*":
            if found[3].startswith(".L") and RISCV_BRANCH.fullmatch(found[2]):
                last.local_target = branches.get((section, last.address))
            else:
                last.relocation = last.relocation or found[3]
        elif (found := HEADING.fullmatch(line)) and (key := (found[2], int(found[1], 16))) in sizes:
            bodies.append(body := Body(*key, sizes[key]))
        elif found := SECTION.fullmatch(line):
            section, body = found[1], None
    return bodies


def split_reference(instruction: Instruction, body: Body,
                    names: Mapping[tuple[str, int], str]) -> tuple[str, int | str]:
    """The text without any address, and what it refers to: a place in `body`, or some words."""
    relocation = f" [{instruction.relocation}]" if instruction.relocation else ""
    found = REFERENCE.fullmatch(instruction.text)
    if not found:
        return instruction.text, relocation
    head, symbol, offset = found["head"], found["symbol"], int(found["offset"] or "0", 16)
    if found["comment"] or not found["address"]:
        head = DISPLACEMENT.sub("", head)
    if instruction.local_target is not None:
        return head, instruction.local_target
    if relocation:
        return head, relocation
    address = (int(found["address"], 16) if found["address"] else
               body.start + offset if symbol == body.symbol else -1)
    if body.start < address < body.start + body.size:
        return head, address
    name = names.get((symbol, address), symbol)
    return head, f" <{name}+{offset:#x}>" if offset else f" <{name}>"


def lines_of(body: Body, names: Mapping[tuple[str, int], str]) -> Iterator[str]:
    parts = [split_reference(each, body, names) for each in body.instructions]
    targets = sorted({target for _, target in parts if isinstance(target, int)})
    labels = {address: f"<L{number}>" for number, address in enumerate(targets)}
    in_table = False
    for instruction, (head, target) in zip(body.instructions, parts):
        if instruction.address in labels:
            yield labels[instruction.address] + ":"
        # Thumb keeps its jump tables among the code, and they hold nothing but distances.
        if in_table and head.startswith((".", "nop", "mov r8, r8")):
            continue
        line = f"  {head} {labels[target]}" if isinstance(target, int) else f"  {head}{target}"
        in_table = bool(TABLE_BRANCH.match(head))
        yield THIN_LTO_SUFFIX.sub("", line)


def functions(llvm: Llvm, file: Path) -> dict[str, Function]:
    """By name. An image may hold several local functions of one name: f, f#2, f#3."""
    bodies = read_bodies(llvm, file)
    seen: Counter[str] = Counter()
    names = {}
    for body in bodies:
        name = THIN_LTO_SUFFIX.sub("", body.symbol)
        seen[name] += 1
        names[body.symbol, body.start] = f"{name}#{seen[name]}" if seen[name] > 1 else name
    return {names[body.symbol, body.start]: Function(body.symbol, body.size,
                                                     list(lines_of(body, names)))
            for body in bodies}
