# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sections that run the compiled programs, on x86-64 at -O2."""
import platform
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from ..cli import Workspace
from ..measure import count_instructions
from ..process import Command, ToolError, parallel, run
from ..table import Table, comparison, mean_ratio
from ..targets import CONFIGURATIONS, X86_64
from ..toolchain import Backend
from .corpus import Program
from .plan import Plan

CONFIGURATION = CONFIGURATIONS["x86_64-O2"]
TIMED_ROUNDS = 10
RUNS_PER_LAYOUT = 3


@dataclass(frozen=True)
class Workload:
    """A program linked by one side. Names and paths are the same length on both."""

    program: Program
    backend: Backend
    directory: Path

    def command(self, rounds: int) -> Command:
        return ["./program", *self.program.arguments(rounds * self.program.rounds)]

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
    module = program.bitcode(workspace, CONFIGURATION)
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


def shuffled(workspace: Workspace, like: Workload, seed: int) -> Workload:
    """The same program with its functions in a random order."""
    program, backend = like.program, like.backend.with_options("-function-sections")
    directory = like.directory.with_name(f"{like.directory.name}-{seed}")
    shutil.copytree(like.directory, directory, symlinks=True)
    program.link(backend, X86_64, program.bitcode(workspace, CONFIGURATION), directory / "program",
                 f"-B{workspace.llvm.bindir}", "-fuse-ld=lld",
                 f"-Wl,--shuffle-sections=.text*={seed}")
    return Workload(program, backend, directory)


def run_time(plan: Plan) -> list[Table]:
    # Where the functions happen to lie moves a run time by more than any rule does. So each side
    # is timed in several layouts, and stock against itself in others shows the noise that is left.
    def seconds(program: Program) -> list[float]:
        stock, refold = link_both(plan.workspace, program)
        layouts = []
        for seed in range(1, plan.repeats + 1):
            builds = [shuffled(plan.workspace, stock, seed), shuffled(plan.workspace, refold, seed),
                      shuffled(plan.workspace, stock, seed + plan.repeats)]
            runs = [[build.seconds() for build in builds] for _ in range(RUNS_PER_LAYOUT)]
            layouts.append([min(times) for times in zip(*runs)])
        return [geometric_mean(times) for times in zip(*layouts)]

    table = Table("Run time (s)", ["Workload", "Stock", "Refold", "Ratio", "Stock against itself"],
                  method=f"Wall time on x86-64 at -O2: the geometric mean over {plan.repeats} "
                         f"random orders of the functions, each the best of {RUNS_PER_LAYOUT} "
                         "alternating runs.")
    times = parallel(table.title, seconds, plan.programs, jobs=1)
    for program, (stock, refold, again) in zip(plan.programs, times):
        table.add(program.name, stock, refold, refold / stock, again / stock)
    table.add("geometric mean", "", "", mean_ratio(refold / stock for stock, refold, _ in times),
              mean_ratio(again / stock for stock, _, again in times))
    return [table]
