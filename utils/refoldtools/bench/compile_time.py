# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sections on what llc spends: time, memory and instructions."""
import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from ..measure import Cost, is_compared, time_compilation, total_cost
from ..table import Table, comparison, ratio
from ..toolchain import Backend
from . import counters
from .corpus import PROGRAMS
from .plan import Plan

COMPARED = ("Every pass whose name begins with \"Refold\", and those of stock's two-address "
            "lowering, branch folding and block placement that still run.")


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
                "CPU time by `-time-passes`: stock's two passes against all of Refold's, without "
                "block placement and the folding inside it."),
        compare("Pass time with block placement (s)", lambda cost: cost.seconds_with_placement,
                f"CPU time by `-time-passes`. {COMPARED}"),
        compare("Time of llc (s)", lambda cost: cost.cpu_seconds,
                "CPU time of the whole process, with the overhead of `-time-passes`."),
        by_pass("Time by pass (s)",
                *(total_cost(list(side)).seconds_by_pass for side in zip(*sums.values()))),
        memory]


def by_pass(title: str, before: Mapping[str, float], after: Mapping[str, float]) -> Table:
    """Shows where the cost is, and whether an analysis runs more often than it did."""
    table = Table(title, ["Pass", "Stock", "Refold"],
                  method="All configurations together: the passes compared, others that only one "
                         "side runs, and the analyses that folding and placement use.")
    watched = ("Block Placement", "Machine Block Freq", "MachineDominator", "Machine Natural Loop")
    for name in sorted({*before, *after}):
        if (name in before) != (name in after) or is_compared(name) or \
                any(part in name for part in watched):
            table.add(name, before.get(name), after.get(name))
    return table


def instructions(plan: Plan) -> list[Table]:
    def probe(backend: Backend, module: Path) -> Counter[str]:
        def count() -> str:
            return json.dumps(counters.pass_instructions(
                plan.workspace.cache, backend.object_command(module, Path("/dev/null"))))
        key = [Path(counters.__file__), counters.COUNTER_SOURCE, *backend.key(module)]
        return Counter(json.loads(backend.cache.text(key, count)))

    # Counted, llc is many times slower, so one program has to do.
    program = plan.programs[0] if len(plan.programs) == 1 else PROGRAMS["stb_truetype"]
    figures = replace(plan, programs=[program]).measure(
        "Instructions that llc executes", probe,
        [*plan.workspace.sides, plan.workspace.refold.with_options("-refold-verify")])
    counts = {configuration.name: programs[program][:2]
              for configuration, programs in figures.items()}
    method = (f"Compiling {program.name} under QEMU, whose plugin counts from one line of "
              "`-debug-pass=Executions` to the next.")

    def compare(title: str, included: Callable[[str], bool], scope: str) -> Table:
        rows = []
        for configuration, sides in counts.items():
            stock, refold = (sum(count for name, count in side.items() if included(name))
                             for side in sides)
            rows.append((configuration, stock, refold))
        return comparison(title, "Configuration", rows, f"{scope} {method}")

    checker = Table("Instructions that -refold-verify adds",
                    ["Configuration", "Refold", "With the checker", "Ratio"],
                    method=f"The whole process. {method}")
    for configuration, programs in figures.items():
        plain, checked = (side.total() for side in programs[program][1:])
        checker.add(configuration.name, plain, checked, ratio(checked, plain))

    return [compare("Instructions that llc executes", lambda name: True,
                    "The whole process, with start-up and loading."),
            compare("Instructions in the passes, with block placement", is_compared, COMPARED),
            by_pass("Instructions by pass",
                    *(sum(side, Counter[str]()) for side in zip(*counts.values()))),
            checker]
