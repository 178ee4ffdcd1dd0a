# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on wall time, on x86-64 at -O2. Where the functions happen to lie moves a run time
by more than any rule does, so each sample is of another random order of them."""
import time
from statistics import geometric_mean

from ..cli import Workspace
from ..process import parallel, run
from ..table import Cell, Table
from .confidence import estimate
from .corpus import Program
from .plan import Plan
from .workloads import NATIVE, link

TIMED_RUNS = 10
TURNS = 3


def sample(workspace: Workspace, program: Program, seed: int) -> tuple[float, float]:
    """Stock's and Refold's seconds with one order of the functions."""
    builds = [link(workspace, side.with_options("-function-sections"), program, NATIVE,
                   program.bitcode(workspace, NATIVE), f"-B{workspace.llvm.bindir}", "-fuse-ld=lld",
                   f"-Wl,--shuffle-sections=.text*={seed}") for side in workspace.sides]
    seconds: list[list[float]] = [[], []]
    printed = ["", ""]
    # Each side goes first with half of the orders.
    for side in ((0, 1) if seed % 2 else (1, 0)) * TURNS:
        start = time.perf_counter()
        printed[side] = run(builds[side].command(TIMED_RUNS), cwd=builds[side].directory).stdout
        seconds[side].append(time.perf_counter() - start)
    program.require_same_output(NATIVE.target, *printed)
    return min(seconds[0]), min(seconds[1])


def judged(ratios: list[float]) -> list[Cell]:
    found = estimate(ratios)
    return [found.ratio, *(found.interval or (None, None)), found.verdict]


def tables(plan: Plan) -> list[Table]:
    table = Table("Run time (s)",
                  ["Workload", "Stock", "Refold", "Ratio", "95% from", "95% to", "Verdict"],
                  method=f"Wall time on x86-64 at -O2: the geometric mean over {plan.repeats} "
                         f"random orders of the functions, each the best of {TURNS} alternating "
                         "runs. The interval is Student's, over the logarithms of the orders' "
                         "ratios. A gain or a loss is one whose interval excludes 1; by chance, "
                         "one row in twenty does so without a real difference.")
    samples = parallel(table.title, lambda program: [sample(plan.workspace, program, seed + 1)
                                                     for seed in range(plan.repeats)],
                       plan.programs, jobs=1)
    ratios = [[refold / stock for stock, refold in pairs] for pairs in samples]
    for program, pairs, row in zip(plan.programs, samples, ratios):
        table.add(program.name, *map(geometric_mean, zip(*pairs)), *judged(row))
    table.add("geometric mean", "", "", *judged(list(map(geometric_mean, zip(*ratios)))))
    return [table]
