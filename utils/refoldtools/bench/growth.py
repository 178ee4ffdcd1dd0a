# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on how pass time grows on inputs built to be hard."""
from ..measure import time_llc
from ..objects import code_bytes
from ..process import parallel, run
from ..table import Cell, Table, comparison, ratio
from ..targets import X86_64
from ..toolchain import Backend
from .plan import Plan
from .shapes import SHAPES, Shape

LLC_FLAGS = (f"-mtriple={X86_64.triple}", "-O2")


def pass_seconds(plan: Plan, backend: Backend, shape: Shape, size: int) -> float:
    with plan.workspace.directory() as directory:
        command = backend.command(*LLC_FLAGS, *shape.llc_flags, shape.write(size, directory),
                                  "-o", "/dev/null")
        return min(time_llc(command).pass_seconds for _ in range(plan.repeats))


def growth_table(plan: Plan, title: str, backends: dict[str, Backend]) -> Table:
    def row(job: tuple[str, str]) -> list[Cell]:
        shape, backend = SHAPES[job[0]], backends[job[1]]
        size = shape.size if backend.plugin else shape.stock_size
        small, large = (pass_seconds(plan, backend, shape, n) for n in (size, 10 * size))
        return [*job, size, small, large, ratio(large, small)]

    jobs = [(shape, label) for shape in SHAPES for label in backends]
    # One at a time: a neighbour would take the cache from the large inputs, and only from those.
    return Table(title, ["Shape", "Passes", "N", "Seconds at N", "Seconds at 10 N", "Growth"],
                 parallel(title, row, jobs, jobs=1),
                 f"Pass time without block placement, the best of {plan.repeats} runs.")


def paired_tails_bytes(plan: Plan, backend: Backend) -> int:
    shape = SHAPES["paired-tails"]
    with plan.workspace.directory() as directory:
        output = directory / "shape.o"
        run(backend.command(*LLC_FLAGS, *shape.llc_flags, shape.write(shape.size, directory),
                            "-o", output))
        return code_bytes(backend.llvm, output)


def tables(plan: Plan) -> list[Table]:
    stock, refold = (paired_tails_bytes(plan, side) for side in plan.workspace.sides)
    return [growth_table(plan, "Growth on hard shapes",
                         {side.name: side for side in plan.workspace.sides}),
            comparison("Code bytes of a hard shape", "Shape",
                       [("paired-tails 600", stock, refold)])]
