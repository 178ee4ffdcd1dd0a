# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on the instructions and taken branches that the compiled programs execute."""
from collections.abc import Mapping

from ..packages import install
from ..process import parallel
from ..table import Table, comparison, mean_ratio
from ..targets import AARCH64, Configuration
from .corpus import Program
from .counters import Counts
from .plan import Plan
from .workloads import NATIVE, count_both

COUNTERS = {NATIVE: "callgrind", Configuration(AARCH64, "O2"): "a plugin for QEMU"}
# It gains several times what the others do, and would carry the mean.
OUTLIER = "eigen"


def summarised(title: str, rows: list[tuple[str, int, int]], method: str) -> Table:
    table = comparison(title, "Workload", rows, method)
    ratios = {name: refold / stock for name, stock, refold in rows}
    if len(ratios) > 1:
        if OUTLIER in ratios:
            table.add(f"geometric mean without {OUTLIER}", "", "",
                      mean_ratio(value for name, value in ratios.items() if name != OUTLIER))
        worst = max(ratios, key=ratios.__getitem__)
        table.add(f"worst: {worst}", "", "", ratios[worst])
    return table


def count_tables(label: str, counts: Mapping[Program, tuple[Counts, Counts]],
                 method: str) -> list[Table]:
    method += " The C and C++ libraries are included, and both builds printed the same."
    return [summarised(f"Instructions executed, {label}",
                       [(program.name, stock.instructions, refold.instructions)
                        for program, (stock, refold) in counts.items()], method),
            summarised(f"Taken branches, {label}",
                       [(program.name, stock.taken_branches, refold.taken_branches)
                        for program, (stock, refold) in counts.items()],
                       f"Jumps taken and calls, but not returns. {method}")]


def tables(plan: Plan) -> list[Table]:
    workspace = plan.workspace

    def measure(configuration: Configuration) -> list[Table]:
        def count(program: Program) -> tuple[Counts, Counts]:
            return count_both(workspace, program, configuration,
                              program.bitcode(workspace, configuration))

        install(configuration.target.name)
        counts = parallel(f"Counting on {configuration.name}", count, plan.programs, workspace.jobs)
        return count_tables(configuration.name, dict(zip(plan.programs, counts)),
                            f"Counted by {COUNTERS[configuration]}.")

    chosen = [each for each in plan.configurations if each in COUNTERS] or [NATIVE]
    return [table for configuration in chosen for table in measure(configuration)]
