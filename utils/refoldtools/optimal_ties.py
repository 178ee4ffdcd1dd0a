# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Compares two-address lowering with an exhaustive search, on small random x86-64 blocks.

The search tries every order, commute and conversion, with as many registers as it likes.
Stock and Refold are charged for the moves in their final assembly.
"""
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import inf

from .cli import new_parser, open_workspace, positive
from .process import ToolError, run
from .table import Table
from .toolchain import Backend

ARGUMENTS = ("rdi", "rsi", "rdx", "rcx")


@dataclass(frozen=True)
class Opcode:
    name: str
    inputs: int
    commutes: bool = False
    converts: bool = False


OPCODES = (Opcode("ADD64rr", 2, commutes=True, converts=True), Opcode("XOR64rr", 2, commutes=True),
           Opcode("IMUL64rr", 2, commutes=True), Opcode("SUB64rr", 2), Opcode("NEG64r", 1))

# Values are numbered: the arguments, then one for each operation. The last one is returned.
Operation = tuple[Opcode, tuple[int, ...]]
Block = tuple[Operation, ...]


def random_block(chance: random.Random, size: int) -> Block:
    """A block of `size` operations that all contribute to the result."""
    block: list[Operation] = []
    unread: list[int] = []
    while len(block) < size:
        opcode = chance.choice(OPCODES)
        value = len(ARGUMENTS) + len(block)
        inputs = tuple(chance.sample(range(value), opcode.inputs))
        left = [each for each in unread if each not in inputs]
        if len(left) < size - len(block):
            block.append((opcode, inputs))
            unread = [*left, value]
    return tuple(block)


def fewest_copies(block: Block) -> int:
    """Only the return register is special, so a state is: what is done, and what rax holds."""
    operations = dict(enumerate(block, len(ARGUMENTS)))
    result = max(operations)

    def placements(value: int, done: frozenset[int],
                   in_rax: int | None) -> Iterator[tuple[int, int | None]]:
        """Each way to compute `value` next, as its copies and what rax holds afterwards."""
        opcode, inputs = operations[value]
        live = {each for other, (_, reads) in operations.items()
                if other not in done and other != value for each in reads}
        kept = in_rax if in_rax in live else None
        if opcode.converts:
            yield 0, kept
            yield kept is not None, value
        for source in inputs if opcode.commutes else inputs[:1]:
            needed = source in live
            if source == in_rax:
                yield needed, value
                yield 1, kept
                continue
            yield needed, kept
            if kept is None and in_rax not in inputs:
                yield 1, value
                yield 1, source if needed else None

    @cache
    def search(done: frozenset[int], in_rax: int | None) -> float:
        if result in done:
            return in_rax != result
        ready = [value for value, (_, inputs) in operations.items() if value not in done
                 and all(each in done or each not in operations for each in inputs)]
        return min((copies + search(done | {value}, holder) for value in ready
                    for copies, holder in placements(value, done, in_rax)), default=inf)

    return int(search(frozenset(), None))


def as_mir(name: str, block: Block) -> str:
    lines = [f"liveins: {', '.join(f'${register}' for register in ARGUMENTS)}"]
    lines += [f"%{value}:gr64 = COPY ${register}" for value, register in enumerate(ARGUMENTS)]
    for value, (opcode, inputs) in enumerate(block, len(ARGUMENTS)):
        reads = "".join(f"%{each}, " for each in inputs)
        lines.append(f"%{value}:gr64 = {opcode.name} {reads}implicit-def dead $eflags")
    lines += [f"$rax = COPY %{len(ARGUMENTS) + len(block) - 1}", "RET 0, $rax"]
    body = "".join(f"    {line}\n" for line in lines)
    return f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{body}...\n"


def copies_emitted(backend: Backend, blocks: list[Block]) -> list[int]:
    source = "".join(as_mir(f"block{index}", block) for index, block in enumerate(blocks))
    listing = run(backend.command("-mtriple=x86_64-linux-gnu", "-O2", "-x=mir",
                                  "-start-before=livevars"), stdin=source.encode()).stdout
    return [len(re.findall(r"\tmovq\t%\w+, %", function))
            for function in re.split(r"^block\d+:", listing, flags=re.MULTILINE)[1:]]


def main() -> int:
    parser = new_parser(__doc__, cached=False)
    parser.add_argument("--blocks", type=positive, default=500, metavar="N",
                        help="blocks of each size (default: %(default)s)")
    parser.add_argument("--sizes", type=positive, nargs="+", default=[4, 6, 8, 10], metavar="N",
                        help="operations in a block (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    table = Table("Two-address lowering against exhaustive search",
                  ["Operations", "Fewest copies", "Stock", "Refold",
                   "Optimal, stock", "Optimal, Refold"],
                  method=f"{arguments.blocks} blocks of each size, seed {arguments.seed}.")
    with open_workspace(arguments) as workspace:
        for size in arguments.sizes:
            chance = random.Random(f"{arguments.seed} {size}")
            blocks = [random_block(chance, size) for _ in range(arguments.blocks)]
            best = [fewest_copies(block) for block in blocks]
            found = [copies_emitted(backend, blocks) for backend in workspace.sides]
            shares = []
            for counts in found:
                for block, count, least in zip(blocks, counts, best, strict=True):
                    if count < least:
                        raise ToolError(f"llc beats the search on\n{as_mir('block', block)}")
                shares.append(sum(a == b for a, b in zip(counts, best)) / len(blocks))
            totals = [sum(counts) for counts in found]
            table.add(size, sum(best), *totals, *shares)
    print(table.markdown())
    return 0
