# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The section on how much of the variables' scopes a debugger can show."""
import json
from dataclasses import replace
from pathlib import Path

from ..process import run
from ..table import Table, comparison
from ..toolchain import Backend
from .plan import Plan

SCOPE = "sum_all_variables(#bytes in parent scope)"
COVERED = "sum_all_variables(#bytes in parent scope covered by DW_AT_location)"


def covered_and_scope(backend: Backend, module: Path) -> tuple[int, int]:
    statistics = json.loads(run([backend.llvm.tool("llvm-dwarfdump"), "--statistics",
                                 backend.object(module)]).stdout)
    return statistics[COVERED], statistics[SCOPE]


def coverage(plan: Plan) -> list[Table]:
    fast = [each for each in plan.configurations if each.level == "O2"] or plan.configurations
    title = "Variable coverage"
    figures = replace(plan, configurations=fast).measure(
        title, covered_and_scope, plan.workspace.sides, ["-g", "-fdebug-compilation-dir=."])
    rows = []
    for configuration, programs in figures.items():
        stock, refold = (sum(covered for covered, _ in side) / sum(scope for _, scope in side)
                         for side in zip(*programs.values()))
        rows.append((configuration.name, stock, refold))
    return [comparison(title, "Configuration", rows,
                       "Share of the bytes in variables' scopes that have a location, by "
                       "`llvm-dwarfdump --statistics`.")]
