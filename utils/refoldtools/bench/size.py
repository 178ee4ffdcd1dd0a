# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Sections on code bytes."""
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..objects import code_bytes, function_sizes
from ..table import Table, comparison, ratio, ratio_grid
from ..toolchain import Backend
from .plan import Plan, totals

# The machine outliner numbers its functions, so the same name need not be the same code.
OUTLINED = "OUTLINED_FUNCTION_"

FunctionSizes = tuple[str, Mapping[str, int], Mapping[str, int]]
"""A program's name, and its functions' bytes with stock and with Refold."""


def compiled_bytes(backend: Backend, module: Path) -> int:
    return code_bytes(backend.llvm, backend.object(module))


def growing_functions(title: str, rows: Mapping[str, Iterable[FunctionSizes]],
                      method: str) -> Table:
    table = Table(title, ["Configuration", "Functions", "Shrink", "Grow", "Share that grows",
                          "Bytes grown", "Grows most"],
                  method=f"{method} The machine outliner's functions are left out.")
    for configuration, programs in rows.items():
        changes = [(refold[name] - size, f"{program}: {name}")
                   for program, stock, refold in programs for name, size in stock.items()
                   if name in refold and OUTLINED not in name]
        grown = [change for change, _ in changes if change > 0]
        table.add(configuration, len(changes), sum(change < 0 for change, _ in changes), len(grown),
                  ratio(len(grown), len(changes)), sum(grown),
                  "{1:.50} (+{0})".format(*max(changes)) if grown else None)
    return table


def size_tables(plan: Plan, title: str, backends: Sequence[Backend]) -> list[Table]:
    sizes = plan.measure(title, compiled_bytes, backends)
    ratios = {configuration.name: {program.name: ratio(refold, stock)
                                   for program, (stock, refold) in programs.items()}
              for configuration, programs in sizes.items()}
    method = "Bytes in the objects' executable sections, padding included"
    return [comparison(title, "Configuration", totals(sizes), f"{method}, summed over programs."),
            ratio_grid(f"{title}, by program", "Refold / stock", ratios, f"{method}.")]


def as_users_compile(plan: Plan) -> list[Table]:
    tables = size_tables(plan, "Code bytes", plan.workspace.sides)
    if small := [each for each in plan.configurations if each.level != "O2"]:
        title = "Size-optimised functions that grow"
        sizes = replace(plan, configurations=small).measure(
            title, lambda backend, module: function_sizes(backend.llvm, backend.object(module)),
            plan.workspace.sides)
        tables.append(growing_functions(
            title, {configuration.name: [(program.name, stock, refold)
                                         for program, (stock, refold) in programs.items()]
                    for configuration, programs in sizes.items()},
            "By the sizes of the functions' symbols in the objects."))
    return tables


def without_placement_folding(plan: Plan) -> list[Table]:
    return size_tables(plan, "Code bytes with -branch-fold-placement=0",
                       [side.with_options("-branch-fold-placement=0")
                        for side in plan.workspace.sides])
