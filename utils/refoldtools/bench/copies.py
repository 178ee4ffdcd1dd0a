# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on register copies, counted in the disassembly of the finished objects."""
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..objects import disassemble
from ..table import Table, comparison
from ..targets import X86_64
from ..toolchain import Backend
from .plan import Plan, totals

# One pattern serves all three targets: none has an instruction that looks like another's copy.
COPY = re.compile(r"\s+(?:mov(?:[bwlq]|ap[sd]|dqa)\s+%(\w+), %(?!\1$)(\w+)"
                  r"|f?mov\s+(?:[wx]\d+, [wx]\d+|[sd]\d+, [sd]\d+|v\d+\.16b, v\d+\.16b)"
                  r"|[fv]?mr\s+\d+, \d+|xxlor\s+\d+, (\d+), \3)")

ENDS_BLOCK = re.compile(r"<|\s+(?:j|call|ret|ud2)")
# x86 instructions whose last operand is not both read and written.
UNTIED = re.compile(r"\s+(?:mov(?!l?hl?p[sd]|s[sd]\s+%)|lea|set|cvt|pop|push|cmp[bwlq]\s|test"
                    r"|u?comis|bt[wlq]|i?div[bwlq]|mul[bwlq]|imul.\s+(?:\$|%\w+$)|pshuf[dhl]"
                    r"|pextr|pmov|sqrt)")


def x86_family(register: str) -> str:
    """One name for all widths of a register."""
    match = re.fullmatch(r"(r\d+)[bwd]?|[re]?([abcd])[xlh]|[re]?([sd]i|[sb]p)l?", register)
    return "".join(match.groups("")) if match else register


def count_copies(listing: list[str]) -> int:
    return sum(1 for line in listing if COPY.fullmatch(line))


def count_tied_copies(listing: list[str]) -> int:
    """x86 copies whose result is overwritten in place later in the block."""
    count = 0
    copied: set[str] = set()
    for line in listing:
        instruction = line.partition("#")[0].rstrip()
        if ENDS_BLOCK.match(instruction):
            copied.clear()
        elif copy := COPY.fullmatch(instruction):
            copied.add(x86_family(copy[2]))
        elif last := re.search(r"\s%(\w+)$", instruction):
            family = x86_family(last[1])
            if family in copied and not re.match(r"\s+(?:cmp[bwlq]\s|test|u?comis|bt|push)", line):
                copied.remove(family)
                count += not UNTIED.match(instruction)
    return count


def tables(plan: Plan) -> list[Table]:
    def count(title: str, part: Plan, counter: Callable[[list[str]], int], method: str) -> Table:
        def probe(backend: Backend, module: Path) -> int:
            return counter(disassemble(backend.llvm, backend.object(module)))
        figures = part.measure(title, probe, plan.workspace.sides)
        return comparison(title, "Configuration", totals(figures), method)

    found = [count("Register copies", plan, count_copies,
                   "Register-to-register moves in the disassembly.")]
    if x86 := [each for each in plan.configurations if each.target == X86_64]:
        found.append(count("Copies that feed a tied operand", replace(plan, configurations=x86),
                           count_tied_copies,
                           "Moves whose result is overwritten in place later in the same block."))
    return found
