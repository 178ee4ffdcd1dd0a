# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on PowerPC floating-point kernels, in cycles modelled by llvm-mca."""
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from ..cache import digest
from ..process import ToolError, parallel, run
from ..table import Table, comparison, mean_ratio
from ..targets import PPC64LE
from ..toolchain import Backend
from . import random_kernels
from .plan import Plan

SOURCES = Path(__file__).parent / "kernel_sources"
EIGEN = Path("/usr/include/eigen3")
PROCESSORS = ("pwr9", "pwr10")
LOOP_ITERATIONS = 100
RANDOM_KERNELS = 50
"""Of each shape."""

FUNCTION = re.compile(r"^(\w+):.*?\n(.*?)^\.Lfunc_end", re.MULTILINE | re.DOTALL)
MULTIPLY = re.compile(r"(xv|xs|f)(mul|n?madd|n?msub)")


@dataclass(frozen=True)
class Source:
    file: Path
    loops: bool
    """Whether each function is a loop. Repeating other code would invent a dependence."""
    headers: Path | None = None


KERNELS = (Source(SOURCES / "loops.c", loops=True), Source(SOURCES / "straight.c", loops=False),
           Source(SOURCES / "eigen.cpp", loops=False, headers=EIGEN))


def blocks(function: str) -> dict[str, list[str]]:
    """The instructions after each block's label, up to the next; the entry's label is empty."""
    found: dict[str, list[str]] = {"": []}
    current = found[""]
    for line in function.splitlines():
        text = line.partition("#")[0].strip()
        if text.startswith(".LBB"):
            current = found.setdefault(text.rstrip(":"), [])
        elif text and not text.startswith("."):
            current.append(text)
    return found


def multiplies(code: list[str]) -> int:
    """A vector instruction counts twice, so that a vector loop outranks its scalar remainder."""
    return sum(2 if line.startswith("xv") else 1 for line in code if MULTIPLY.match(line))


def hot_loop(name: str, function: str) -> list[str]:
    loops = [code[:index + 1] for label, code in blocks(function).items()
             for index, line in enumerate(code) if label and line.endswith(label)]
    if not loops:
        raise ToolError(f"kernel {name} has no loop of one block")
    return max(loops, key=multiplies)


def straight_line(name: str, function: str) -> list[str]:
    entry, *others = blocks(function).values()
    if others or any(line.startswith("b") for line in entry[:-1]):
        raise ToolError(f"kernel {name} is not straight-line code")
    return entry


def modelled_cycles(backend: Backend, module: Path, processor: str, loops: bool) -> dict[str, int]:
    assembly = run(backend.command("-O3", module, "-o", "-")).stdout
    select = hot_loop if loops else straight_line
    kernels = {name: select(name, text) for name, text in FUNCTION.findall(assembly)}
    regions = "".join("\n".join(["# LLVM-MCA-BEGIN", *code, "# LLVM-MCA-END\n"])
                      for code in kernels.values())
    report = run([backend.llvm.tool("llvm-mca"), f"-mtriple={PPC64LE.triple}",
                  f"-mcpu={processor}", f"-iterations={LOOP_ITERATIONS if loops else 1}",
                  "-all-views=false", "-summary-view"], stdin=regions.encode()).stdout
    return dict(zip(kernels, map(int, re.findall(r"Total Cycles: +(\d+)", report)), strict=True))


def tables(plan: Plan) -> list[Table]:
    workspace = plan.workspace

    def measure(cell: tuple[str, Source]) -> list[tuple[str, int, int]]:
        processor, source = cell
        flags = [f"--target={PPC64LE.triple}", f"-mcpu={processor}", "-O3", "-ffast-math",
                 "-DNDEBUG", f"-I{EIGEN}"]
        module = workspace.llvm.bitcode(workspace.cache, source.file, flags,
                                        digest([source.headers or ""]))
        stock, refold = (modelled_cycles(side, module, processor, source.loops)
                         for side in workspace.sides)
        return [(f"{name}, {processor}", cycles, refold[name]) for name, cycles in stock.items()]

    def rows(title: str, sources: Iterable[Source]) -> list[tuple[str, int, int]]:
        cells = list(product(PROCESSORS, sources))
        return [row for group in parallel(title, measure, cells, workspace.jobs) for row in group]

    def generated(loops: bool) -> Source:
        text = random_kernels.source(loops, RANDOM_KERNELS)
        return Source(workspace.cache.file([text], ".c", lambda path: path.write_text(text)), loops)

    title = "Modelled cycles of PowerPC floating-point kernels"
    chosen = comparison(title, "Kernel", rows(title, KERNELS),
                        "llvm-mca's total cycles at -O3 -ffast-math: for a loop, "
                        f"{LOOP_ITERATIONS} iterations of the one that multiplies most; "
                        "for straight-line code, one pass.")
    spread = Table("Modelled cycles of random PowerPC kernels",
                   ["Shape", "Kernels", "Mean ratio", "Over 1.01", "Worst ratio", "Worst kernel"],
                   method="Measured in the same way, each kernel on each processor.")
    for shape, loops in (("loops", True), ("straight-line", False)):
        ratios = {name: refold / stock
                  for name, stock, refold in rows(spread.title, [generated(loops)])}
        worst = max(ratios, key=ratios.__getitem__)
        spread.add(shape, len(ratios), mean_ratio(ratios.values()),
                   sum(ratio > 1.01 for ratio in ratios.values()), ratios[worst], worst)
    return [chosen, spread]
