# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sections that run the compiled programs, on x86-64 at -O2."""
import platform
import time
from dataclasses import dataclass
from pathlib import Path

from ..cli import Workspace
from ..measure import count_instructions
from ..process import Command, ToolError, parallel, run
from ..table import Table, comparison
from ..toolchain import CONFIGURATIONS, X86_64, Backend
from .corpus import Program
from .plan import Plan

TIMED_ROUNDS = 10


@dataclass(frozen=True)
class Workload:
    """A program linked by one side. Names and paths are the same length on both."""

    program: Program
    backend: Backend
    directory: Path

    def command(self, rounds: int) -> Command:
        return ["./program", str(rounds), *(path.name for path in self.program.inputs)]

    def output(self, rounds: int = 1) -> str:
        return run(self.command(rounds), cwd=self.directory).stdout

    def seconds(self) -> float:
        start = time.perf_counter()
        self.output(TIMED_ROUNDS)
        return time.perf_counter() - start

    def instructions(self) -> int:
        key: list[str | Path] = ["instructions", self.directory / "program", *self.program.inputs]
        return int(self.backend.cache.text(
            key, lambda: str(count_instructions(self.command(1), self.directory))))


def link_both(workspace: Workspace, program: Program) -> list[Workload]:
    """Links stock's and Refold's build, and requires that they print the same."""
    if platform.machine() != X86_64.name:
        raise ToolError("the workloads need an x86-64 machine")
    module = program.bitcode(workspace, CONFIGURATIONS["x86_64-O2"])
    workloads = []
    for index, backend in enumerate(workspace.sides):
        directory = workspace.scratch / f"{program.name}-{index}"
        if not directory.exists():
            directory.mkdir()
            for path in program.inputs:
                (directory / path.name).symlink_to(path)
            program.link(backend, X86_64, module, directory / "program")
        workloads.append(Workload(program, backend, directory))
    stock, refold = (workload.output() for workload in workloads)
    if stock != refold:
        raise ToolError(f"{program.name} prints {refold!r} with Refold, but {stock!r} with stock")
    return workloads


def instructions(plan: Plan) -> list[Table]:
    def count(program: Program) -> tuple[str, int, int]:
        stock, refold = link_both(plan.workspace, program)
        return program.name, stock.instructions(), refold.instructions()

    title = "Instructions executed"
    counts = parallel(title, count, plan.programs, plan.workspace.jobs)
    return [comparison(title, "Workload", counts,
                       "By callgrind, on x86-64 at -O2; the C and C++ libraries included.")]


def run_time(plan: Plan) -> list[Table]:
    def best(program: Program) -> tuple[str, float, float]:
        stock, refold = link_both(plan.workspace, program)
        before, after = zip(*((stock.seconds(), refold.seconds()) for _ in range(plan.repeats)))
        return program.name, min(before), min(after)

    title = "Run time (s)"
    return [comparison(title, "Workload", parallel(title, best, plan.programs, jobs=1),
                       f"Wall time on x86-64 at -O2, the best of {plan.repeats} alternating runs.")]
