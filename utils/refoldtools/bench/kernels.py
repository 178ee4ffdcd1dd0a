# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on PowerPC floating-point kernels, in cycles modelled by llvm-mca."""
import re
from dataclasses import dataclass
from pathlib import Path

from ..cache import digest
from ..process import ToolError, parallel, run
from ..table import Table, comparison
from ..targets import PPC64LE
from ..toolchain import Backend
from .plan import Plan

SOURCES = Path(__file__).parent / "kernel_sources"
EIGEN = Path("/usr/include/eigen3")
PROCESSORS = ("pwr9", "pwr10")
LOOP_ITERATIONS = 100

FUNCTION = re.compile(r"^(\w+):.*?\n(.*?)^\.Lfunc_end", re.MULTILINE | re.DOTALL)
MULTIPLY = re.compile(r"(xv|xs|f)(mul|n?madd|n?msub)")


@dataclass(frozen=True)
class Source:
    file: str
    loops: bool
    """Whether each function is a loop. Repeating other code would invent a dependence."""
    headers: Path | None = None


KERNELS = (Source("loops.c", loops=True), Source("straight.c", loops=False),
           Source("eigen.cpp", loops=False, headers=EIGEN))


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
        module = workspace.llvm.bitcode(workspace.cache, SOURCES / source.file, flags,
                                        digest([source.headers or ""]))
        stock, refold = (modelled_cycles(side, module, processor, source.loops)
                         for side in workspace.sides)
        return [(f"{name}, {processor}", cycles, refold[name]) for name, cycles in stock.items()]

    title = "Modelled cycles of PowerPC floating-point kernels"
    cells = [(processor, source) for processor in PROCESSORS for source in KERNELS]
    rows = [row for group in parallel(title, measure, cells, workspace.jobs) for row in group]
    return [comparison(title, "Kernel", rows,
                       "llvm-mca's total cycles at -O3 -ffast-math: for a loop, "
                       f"{LOOP_ITERATIONS} iterations of the one that multiplies most; "
                       "for straight-line code, one pass.")]
