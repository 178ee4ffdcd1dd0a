# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sections on what llc spends: time, memory and instructions."""
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..measure import Cost, count_instructions, time_compilation, total_cost
from ..table import Table, comparison, ratio
from ..toolchain import Backend
from .corpus import PROGRAMS
from .plan import Plan, totals


def time_and_memory(plan: Plan) -> list[Table]:
    costs = plan.time("Compile time", time_compilation, plan.workspace.sides)
    sums = {configuration.name: [total_cost(list(side)) for side in zip(*programs.values())]
            for configuration, programs in costs.items()}

    def compare(title: str, figure: Callable[[Cost], float], method: str) -> Table:
        return comparison(title, "Configuration", [(name, figure(stock), figure(refold))
                                                   for name, (stock, refold) in sums.items()],
                          method)

    memory = Table("Peak memory of llc (KiB)",
                   ["Configuration", "Stock", "Refold", "Ratio", "Worst program's ratio"],
                   method="Largest resident set of any compilation.")
    for configuration, programs in costs.items():
        stock, refold = sums[configuration.name]
        memory.add(configuration.name, stock.peak_kib, refold.peak_kib,
                   ratio(refold.peak_kib, stock.peak_kib),
                   max(after.peak_kib / before.peak_kib for before, after in programs.values()))
    return [
        compare("Pass time (s)", lambda cost: cost.pass_seconds,
                "CPU time by `-time-passes`: stock's two passes against all of Refold's."),
        compare("Pass time with block placement (s)", lambda cost: cost.seconds_with_placement,
                "The same, with block placement added on both sides."),
        compare("Time of llc (s)", lambda cost: cost.cpu_seconds,
                "CPU time of the whole process, with the overhead of `-time-passes`."),
        by_pass(*(total_cost(list(side)) for side in zip(*sums.values()))),
        memory]


def by_pass(stock: Cost, refold: Cost) -> Table:
    """Shows where the time goes, and whether an analysis runs more often than it did."""
    table = Table("Time by pass (s)", ["Pass", "Stock", "Refold"],
                  method="All configurations together: the passes that only one side runs, and "
                         "the analyses that folding and placement use.")
    before, after = stock.seconds_by_pass, refold.seconds_by_pass
    watched = ("Block Placement", "Machine Block Freq", "MachineDominator", "Machine Natural Loop")
    for name in sorted(before | after):
        if (name in before) != (name in after) or any(part in name for part in watched):
            table.add(name, before.get(name), after.get(name))
    return table


def llc_instructions(backend: Backend, module: Path) -> int:
    def count() -> str:
        return str(count_instructions(backend.object_command(module, Path("/dev/null"))))
    return int(backend.cache.text(["llc instructions", *backend.key(module)], count))


def instructions(plan: Plan) -> list[Table]:
    # Under callgrind llc is about a hundred times slower, so one program has to do.
    program = plan.programs[0] if len(plan.programs) == 1 else PROGRAMS["stb_truetype"]
    fast = [each for each in plan.configurations if each.level == "O2"] or plan.configurations
    title = "Instructions that llc executes"
    counts = replace(plan, programs=[program], configurations=fast).measure(
        title, llc_instructions, plan.workspace.sides)
    return [comparison(title, "Configuration", totals(counts),
                       f"By callgrind, compiling {program.name}; start-up and loading included.")]
