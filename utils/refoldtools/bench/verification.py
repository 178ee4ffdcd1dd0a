# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The sections on what -refold-verify costs, and how much it decides."""
from collections import Counter
from pathlib import Path

from ..execution import VERDICTS, VERIFY, verdicts
from ..measure import Cost, time_llc
from ..table import Table, ratio
from ..toolchain import Backend
from .growth import growth_table
from .plan import Plan


def on_programs(plan: Plan) -> list[Table]:
    def probe(backend: Backend, module: Path) -> Cost:
        return time_llc(backend.object_command(module, Path("/dev/null")), by_pass=False)

    refold = plan.workspace.refold
    title = "Cost and reach of -refold-verify"
    table = Table(title, ["Configuration", "llc (s)", "With the checker (s)", "Ratio",
                          *map(str.capitalize, VERDICTS), "Share decided"],
                  method="CPU time of the whole process. The counts are of runs of a pass on a "
                         "function; the share is of those that changed it.")
    costs = plan.time(title, probe, [refold, refold.with_options(*VERIFY)])
    for configuration, programs in costs.items():
        plain, checked = (sum(cost.cpu_seconds for cost in side)
                          for side in zip(*programs.values()))
        counts = sum((verdicts(cost.log) for _, cost in programs.values()), Counter[str]())
        table.add(configuration.name, plain, checked, ratio(checked, plain),
                  *(counts[name] for name in VERDICTS),
                  ratio(counts["proved"], counts["proved"] + counts["undecided"]))
    return [table]


def on_shapes(plan: Plan) -> list[Table]:
    return [growth_table(plan, "Growth on hard shapes with -refold-verify",
                         {"Refold, checked": plan.workspace.refold.with_options(*VERIFY)})]
